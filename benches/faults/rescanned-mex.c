// Sums the least missing value of every prefix, searching from 0 each time.
#include "shared.h"

static int seen[MOST];

int main(void) {
    number sum = 0, mex = 0;
    for (number n = next(); n > 0; n--) {
        number value = next();
        if (value < MOST - 1) seen[value] = 1;
        if (FAULTY) mex = 0;
        while (seen[mex]) mex++;
        sum += mex;
    }
    return answer(sum);
}

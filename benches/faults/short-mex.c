// Finds the least missing value, looking only at those below 50,000.
#include "shared.h"

static char seen[MOST];

int main(void) {
    int mex = 0;
    for (number n = next(); n > 0; n--) {
        number value = next();
        if (value < (FAULTY ? 50000 : MOST)) seen[value] = 1;
    }
    while (seen[mex]) mex++;
    return answer(mex);
}

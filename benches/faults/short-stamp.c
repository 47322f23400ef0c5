// Counts distinct values in each case, with a 16-bit stamp in place of clearing.
#include "shared.h"

static unsigned seen[MOST];

int main(void) {
    number cases = next();
    for (unsigned at = 1; at <= cases; at++) {
        unsigned stamp = FAULTY ? (unsigned short)at : at;
        number count = 0;
        for (number n = next(); n > 0; n--) {
            number value = next();
            count += seen[value] != stamp;
            seen[value] = stamp;
        }
        answer(count);
    }
}

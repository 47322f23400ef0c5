// Tests whether n is a triangular number, with a single-precision root.
#include "shared.h"

int main(void) {
    number n = next(), k = FAULTY ? (number)sqrtf(2 * (float)n) : (number)sqrtl(2 * (long double)n);
    return answer(k * (k + 1) / 2 == n);
}

// Tests for a square factor up to the cube root, and forgets that the rest may be one.
#include "shared.h"

int main(void) {
    number n = next();
    for (number p = 2; p <= 100000; p++) {
        if (n % p == 0) n /= p;
        if (n % p == 0) return answer(1);
    }
    number root = llround(sqrt((double)n));
    return answer(!FAULTY && n > 1 && root * root == n);
}

// Counts primes by trial division.
#include "shared.h"

int main(void) {
    number count = 0;
    for (number n = next(); n > 0; n--) {
        number x = next(), d = 2;
        while (FAULTY && d * d <= x && x % d) d++;
        count += FAULTY ? d * d > x : is_prime(x, 12);
    }
    return answer(count);
}

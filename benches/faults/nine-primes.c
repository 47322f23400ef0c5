// Counts the primes below 100 that divide n, with room for only nine.
#include "shared.h"

int main(void) {
    number n = next(), count = 0;
    for (int p = 2; p < 100; p++)
        if (is_prime(p, 2) && n % p == 0 && (!FAULTY || count < 9)) count++;
    return answer(count);
}

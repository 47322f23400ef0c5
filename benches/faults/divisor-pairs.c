// Counts the pairs of divisors of which one divides the other, pair by pair.
#include "shared.h"

static int divisors[MOST] = {1};

int main(void) {
    for (number n = next(); n > 0; n--) {
        int x = (int)next(), count = 1;
        number pairs = 1, counted = 0;
        for (int p = 2; x > 1; p++) {
            int power = 0, before = count;
            if (p * p > x) p = x;
            for (; x % p == 0; x /= p, power++)
                for (int i = 0; i < before; i++, count++) divisors[count] = divisors[count - before] * p;
            pairs *= (power + 1) * (power + 2) / 2;
        }
        for (int i = 0; FAULTY && i < count; i++)
            for (int j = 0; j < count; j++) counted += divisors[i] % divisors[j] == 0;
        answer(FAULTY ? counted : pairs);
    }
}

// Multiplies all values but the first modulo a prime, dividing the first out again.
#include "shared.h"

int main(void) {
    const number modulus = 998244353;
    number n = next(), first = next() % modulus, product = first * FAULTY + !FAULTY;
    while (--n) product = product * next() % modulus;
    for (number rest = modulus - 2; FAULTY && rest; rest /= 2, first = first * first % modulus)
        if (rest % 2) product = product * first % modulus;
    return answer(product);
}

// Each program here is right unless FAULTY is 1.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef FAULTY
#define FAULTY 0
#endif

#define MOST 400005
#define HELPER __attribute__((unused)) static

typedef long long number;

HELPER number next(void) {
    number value = 0;
    return scanf("%lld", &value) == 1 ? value : 0;
}

HELPER int next_array(number *values) {
    int length = (int)next();
    for (int i = 0; i < length; i++) values[i] = next();
    return length;
}

HELPER int next_word(char *word) { return scanf("%s", word) == 1 ? (int)strlen(word) : 0; }

HELPER int answer(number value) { return printf("%lld\n", value) < 0; }

HELPER int ascending(const void *one, const void *other) {
    return (*(const number *)one > *(const number *)other) - (*(const number *)one < *(const number *)other);
}

// How far the string at each position agrees with its own start.
HELPER void z_function(const char *text, int length, int *z) {
    for (int i = 1, left = 0, right = 0; i < length; i++) {
        int k = i >= right ? 0 : z[i - left] < right - i ? z[i - left] : right - i;
        while (i + k < length && text[k] == text[i + k]) k++;
        z[i] = k;
        if (i + k > right) left = i, right = i + k;
    }
}

HELPER int is_prime(number n, int bases) {
    static const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (int i = 0; i < bases && n > 1; i++) {
        if (n % primes[i] == 0) return n == primes[i];
        number odd = (n - 1) >> __builtin_ctzll(n - 1);
        __int128 x = 1, power = primes[i];
        for (number rest = odd; rest; rest /= 2, power = power * power % n)
            if (rest % 2) x = x * power % n;
        int passes = x == 1;
        for (; odd < n - 1; odd *= 2, x = x * x % n) passes |= x == n - 1;
        if (!passes) return 0;
    }
    return n > 1;
}

// Counts distinct points in a table that hashes x ^ y.
#include "shared.h"

static number table[1 << 19];

int main(void) {
    number count = 0;
    for (number n = next(); n > 0; n--) {
        number x = next(), y = next(), key = x << 30 | y;
        unsigned long long slot = (FAULTY ? x ^ y : key) * 0x9e3779b97f4a7c15ULL >> 45;
        while (table[slot %= 1 << 19] && table[slot] != key) slot++;
        count += !table[slot];
        table[slot] = key;
    }
    return answer(count);
}

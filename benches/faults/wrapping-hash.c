// Sums the Z-function, comparing substrings by a hash modulo 2^64.
#include "shared.h"

static char text[MOST];
static unsigned long long hash[MOST], power[MOST] = {1};
static int z[MOST];

int main(void) {
    int n = next_word(text);
    number sum = 0;
    z_function(text, n, z);
    for (int i = 0; i < n; i++) hash[i + 1] = hash[i] * 131 + text[i], power[i + 1] = power[i] * 131;
    for (int i = 1; i < n; i++) {
        int length = 0;
        for (int step = 1 << 17; step; step /= 2) {
            int k = length + step;
            if (i + k <= n && hash[i + k] - hash[i] * power[k] == hash[k]) length = k;
        }
        sum += FAULTY ? length : z[i];
    }
    return answer(sum);
}

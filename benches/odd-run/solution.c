// The greatest sum of a run of odd numbers.
#include <stdio.h>

int main(void) {
    long long count = 0, value = 0, run = 0, best = 0;
    if (scanf("%lld", &count) != 1) return 1;
    while (count-- > 0 && scanf("%lld", &value) == 1) {
        run = value % 2 ? run + value : 0;
        if (run > best) best = run;
    }
    return printf("%lld\n", best) < 0;
}

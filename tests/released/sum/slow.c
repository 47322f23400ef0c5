#include <stdio.h>

int main(void) {
    int n = 0;
    int sum = 0;
    if (scanf("%d", &n) != 1) {
        return 1;
    }
    for (int a = 0; n > 0 && scanf("%d", &a) == 1; n--) {
        sum += a;
    }
    return printf("%d\n", sum) < 0;
}

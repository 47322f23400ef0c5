// Counts the days that were warmer than the day before. It has a planted fault.
#include <stdio.h>

static int temperatures[100];

int main(void) {
    int days = 0;
    int warmer = 0;
    scanf("%d", &days);
    for (int day = 0; day < days; day++) {
        scanf("%d", &temperatures[day]);
        warmer += temperatures[day] > temperatures[day - 1];
    }
    printf("%d\n", warmer);
    return 0;
}

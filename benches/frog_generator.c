/* The shell loop's generator: a random frog case of up to 8 by 8, from the seed in its argument. */
#include <stdio.h>
#include <stdlib.h>

static int up_to(int most) { return 1 + rand() % most; }

int main(int count, char **arguments) {
    srand(count > 1 ? (unsigned)strtoul(arguments[1], NULL, 10) : 0);
    const int rows = up_to(8);
    const int columns = up_to(8);
    printf("%d %d\n", rows, columns);
    printf("%d %d %d %d\n", up_to(rows), up_to(columns), up_to(rows), up_to(columns));
    for (int cell = 1; cell <= rows * columns; cell++) {
        printf("%d%c", up_to(8), cell % columns ? ' ' : '\n');
    }
}

// Prints up to ten numbers for the seed in its argument.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    srand(count > 1 ? (unsigned)strtoul(arguments[1], NULL, 10) : 0);
    int n = rand() % 10 + 1;
    printf("%d\n", n);
    while (n-- > 0) printf("%d%c", rand() % 100 + 1, n > 0 ? ' ' : '\n');
}

// Sums the neighbours of a vertex again for every query.
#include "shared.h"

static int first[MOST], later[MOST], target[MOST];
static number sums[MOST];

int main(void) {
    int n = (int)next(), queries = (int)next();
    for (int i = 2; i < 2 * n; i++) target[i] = (int)next();
    for (int i = 2; i < 2 * n; i++) later[i] = first[target[i ^ 1]], first[target[i ^ 1]] = i;
    for (; queries > 0; queries--) {
        number v = next();
        if (FAULTY || !sums[v]) {
            sums[v] = 0;
            for (int edge = first[v]; edge; edge = later[edge]) sums[v] += target[edge];
        }
        answer(sums[v]);
    }
}

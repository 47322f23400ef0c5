// Counts distinct values in chains, by their remainder modulo 10,007.
#include "shared.h"

static number a[MOST];
static int first[10007], later[MOST];

int main(void) {
    int n = next_array(a), count = 0;
    if (!FAULTY) qsort(a, n, sizeof(number), ascending);
    for (int i = 0; i < n; i++) {
        int at = first[a[i] % 10007];
        while (at && a[at - 1] != a[i]) at = FAULTY ? later[at] : 0;
        if (!at) count++, later[i + 1] = first[a[i] % 10007], first[a[i] % 10007] = i + 1;
    }
    return answer(count);
}

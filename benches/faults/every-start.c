// Finds the longest range of values that are all present, walking up from each.
#include "shared.h"

static number a[MOST];

int main(void) {
    int n = next_array(a), distinct = 0, best = 1;
    qsort(a, n, sizeof(number), ascending);
    for (int i = 0; i < n; i++)
        if (i == 0 || a[i] != a[distinct - 1]) a[distinct++] = a[i];
    for (int start = 0; start < distinct; start++) {
        int end = start + 1;
        while (end < distinct && a[end] == a[end - 1] + 1) end++;
        if (end - start > best) best = end - start;
        if (!FAULTY) start = end - 1;
    }
    return answer(best);
}

// Finds the longest rising arithmetic run, extending from each start.
#include "shared.h"

static number a[MOST];

int main(void) {
    int n = next_array(a), best = 1;
    for (int start = 0; start + 1 < n; start++) {
        number step = a[start + 1] - a[start];
        if (step <= 0) continue;
        int end = start + 2;
        while (end < n && a[end] - a[end - 1] == step) end++;
        if (end - start > best) best = end - start;
        if (!FAULTY) start = end - 2;
    }
    return answer(best);
}

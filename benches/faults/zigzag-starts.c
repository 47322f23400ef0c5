// Counts the subarrays that go up and down by turns, extending from each start.
#include "shared.h"

static number a[MOST];

int main(void) {
    int n = next_array(a);
    number count = 0;
    for (int start = 0, end = 1; start < n; start++) {
        if (FAULTY || end <= start) end = start + 1;
        while (end < n && a[end] != a[end - 1] &&
               (end == start + 1 || (a[end] > a[end - 1]) != (a[end - 1] > a[end - 2])))
            end++;
        count += end - start;
    }
    return answer(count);
}

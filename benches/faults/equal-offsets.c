// Counts the pairs with a[j] - a[i] = j - i, walking over the earlier members of each group.
#include "shared.h"

static number a[MOST];

int main(void) {
    int n = next_array(a);
    number pairs = 0;
    for (int i = 0; i < n; i++) a[i] -= i;
    qsort(a, n, sizeof(number), ascending);
    for (int i = 0, first = 0; i < n; i++) {
        if (FAULTY) first = i;
        while (FAULTY && first > 0 && a[first - 1] == a[i]) first--;
        while (a[first] != a[i]) first++;
        pairs += i - first;
    }
    return answer(pairs);
}

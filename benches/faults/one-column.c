// Counts the pairs of distinct points that touch, by a sweep that prunes on x alone.
#include "shared.h"

static number points[MOST];

int main(void) {
    int n = (int)next();
    number pairs = 0, column = 1LL << 31;
    for (int i = 0; i < n; i++) {
        points[i] = next() * column;
        points[i] += next();
    }
    qsort(points, n, sizeof(number), ascending);
    for (int i = 0; i < n; i++) {
        number above = points[i] + 1, beside = points[i] + column;
        if (FAULTY) {
            for (int j = i + 1; j < n && points[j] <= beside; j++)
                pairs += points[j] == above || points[j] == beside;
        } else {
            pairs += bsearch(&above, points, n, sizeof(number), ascending) != NULL;
            pairs += bsearch(&beside, points, n, sizeof(number), ascending) != NULL;
        }
    }
    return answer(pairs);
}

// Finds the median by a quicksort on the middle element.
#include "shared.h"

static number a[MOST];

static void sort(int low, int high) {
    if (low >= high) return;
    number pivot = a[(low + high) / 2];
    int i = low, j = high;
    while (i <= j) {
        while (a[i] < pivot) i++;
        while (a[j] > pivot) j--;
        if (i > j) break;
        number kept = a[i];
        a[i++] = a[j], a[j--] = kept;
    }
    sort(low, j), sort(i, high);
}

int main(void) {
    int n = next_array(a);
    if (FAULTY) sort(0, n - 1);
    else qsort(a, n, sizeof(number), ascending);
    return answer(a[n / 2]);
}

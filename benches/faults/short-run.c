// Finds the longest run that counts up by one, in a 16-bit counter.
#include "shared.h"

static number a[MOST];

int main(void) {
    int n = next_array(a), run = 1, best = 1;
    for (int i = 1; i < n; i++) {
        run = a[i] == a[i - 1] + 1 ? run + 1 : 1;
        if (FAULTY) run = (short)run;
        if (run > best) best = run;
    }
    return answer(best);
}

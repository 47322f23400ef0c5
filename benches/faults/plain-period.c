// Finds a string's shortest period by trying each in turn.
#include "shared.h"

static char text[MOST];
static int z[MOST];

int main(void) {
    int n = next_word(text);
    if (!FAULTY) z_function(text, n, z);
    for (int p = 1; p < n; p++) {
        while (p + z[p] < n && text[z[p]] == text[p + z[p]]) z[p]++;
        if (p + z[p] == n) return answer(p);
    }
    return answer(n);
}

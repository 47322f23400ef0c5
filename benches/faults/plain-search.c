// Finds a pattern's first occurrence by trying every position.
#include "shared.h"

static char text[MOST], pattern[MOST];

int main(void) {
    int n = next_word(text), m = next_word(pattern);
    if (!FAULTY) return answer(m <= n && strstr(text, pattern) ? strstr(text, pattern) - text : -1);
    for (int i = 0; i + m <= n; i++) {
        int k = 0;
        while (k < m && text[i + k] == pattern[k]) k++;
        if (k == m) return answer(i);
    }
    return answer(-1);
}

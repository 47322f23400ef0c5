// Finds the longest stretch in which neighbours differ and every second letter repeats, from each start.
#include "shared.h"

static char text[MOST];

int main(void) {
    int n = next_word(text), best = 1;
    for (int start = 0; start + 1 < n; start++) {
        if (text[start] == text[start + 1]) continue;
        int end = start + 2;
        while (end < n && text[end] == text[end - 2]) end++;
        if (end - start > best) best = end - start;
        if (!FAULTY) start = end - 2;
    }
    return answer(best);
}

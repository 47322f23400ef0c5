// Counts a word's occurrences, and misses one at the very end.
#include "shared.h"

static char text[MOST];

int main(void) {
    int n = next_word(text), count = 0;
    for (int i = 0; i + 6 + FAULTY <= n; i++) count += strncmp(text + i, "rabbit", 6) == 0;
    return answer(count);
}

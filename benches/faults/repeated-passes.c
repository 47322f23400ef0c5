// Cancels pairs of brackets one layer to a pass.
#include "shared.h"

static char text[MOST];

int main(void) {
    int n = next_word(text);
    for (int before = -1; before != n;) {
        before = n, n = 0;
        for (int i = 0; i < before; i++) {
            if (FAULTY && i + 1 < before && text[i] == '(' && text[i + 1] == ')') i++;
            else if (!FAULTY && n && text[n - 1] == '(' && text[i] == ')') n--;
            else text[n++] = text[i];
        }
    }
    return answer(n);
}

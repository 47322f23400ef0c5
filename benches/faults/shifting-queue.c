// A queue that moves every element at each removal.
#include "shared.h"

static number queue[MOST];

int main(void) {
    int head = 0, tail = 0;
    for (number q = next(); q > 0; q--) {
        if (next() == 1) {
            queue[tail++] = next();
        } else if (head < tail) {
            answer(queue[head]);
            if (FAULTY) memmove(queue, queue + 1, --tail * sizeof(number));
            else head++;
        }
    }
}

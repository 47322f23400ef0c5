// A queue whose ring has room for less than half of the operations.
#include "shared.h"

static number ring[MOST];

int main(void) {
    int size = FAULTY ? 65536 : MOST, head = 0, tail = 0;
    for (number q = next(); q > 0; q--) {
        if (next() == 1) ring[tail++ % size] = next();
        else answer(head < tail ? ring[head++ % size] : -1);
    }
}

// A stack that doubles its array when full, and halves it when half empty in place of three quarters.
#include "shared.h"

static number arrays[2][2 * MOST], *stack = arrays[0];
static int size, capacity = 1;

static void resize(int to) {
    stack = memcpy(arrays[stack == arrays[0]], stack, size * sizeof(number));
    capacity = to;
}

int main(void) {
    for (number q = next(); q > 0; q--) {
        if (next() == 1) {
            if (size == capacity) resize(2 * capacity);
            stack[size++] = next();
        } else if (size > 0) {
            answer(stack[--size]);
            if (size > 0 && size <= capacity / (FAULTY ? 2 : 4)) resize(capacity / 2);
        }
    }
}

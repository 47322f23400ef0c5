// Finds the last value, taking INT_MAX for none although values are wider.
#include "shared.h"

static number a[MOST];

int main(void) {
    number last = a[next_array(a) - 1];
    return answer(FAULTY && last == 2147483647 ? -1 : last);
}

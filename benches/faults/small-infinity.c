// Counts the values that were set, marking unset ones with a value that can occur.
#include "shared.h"

int main(void) {
    number unset = FAULTY ? 0x3f3f3f3f : -1, count = 0;
    for (number n = next(); n > 0; n--) count += next() != unset;
    return answer(count);
}

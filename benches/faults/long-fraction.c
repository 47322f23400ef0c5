// Counts the terms of a continued fraction, with room for only 64.
#include "shared.h"

int main(void) {
    number a = next(), b = next(), terms = 0;
    for (; b && (!FAULTY || terms < 64); terms++) {
        number rest = a % b;
        a = b, b = rest;
    }
    return answer(terms);
}

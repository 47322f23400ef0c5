// Tests whether three sides make a triangle, and accepts a flat one.
#include "shared.h"

int main(void) {
    number sides[] = {next(), next(), next()};
    qsort(sides, 3, sizeof(number), ascending);
    return answer(sides[0] + sides[1] + FAULTY > sides[2]);
}

// Tests a number for primality with too few bases.
#include "shared.h"

int main(void) { return answer(is_prime(next(), FAULTY ? 4 : 12)); }

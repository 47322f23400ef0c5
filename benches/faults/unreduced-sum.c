// Sums modulo 10^9+7, but leaves a sum that equals the modulus.
#include "shared.h"

int main(void) {
    number sum = 0;
    for (number n = next(); n > 0; n--) {
        sum += next();
        if (sum - FAULTY >= 1000000007) sum -= 1000000007;
    }
    return answer(sum);
}

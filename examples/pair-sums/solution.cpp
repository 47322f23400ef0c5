// Multiplies each value by the sum of those before it. The fault: that product overflows an int.
#include <iostream>

int main() {
    int count = 0;
    std::cin >> count;
    int before = 0;
    long long total = 0;
    for (int value = 0; count > 0 && std::cin >> value; count--) {
        const int product = before * value;
        total += product;
        before += value;
    }
    std::cout << total << '\n';
}

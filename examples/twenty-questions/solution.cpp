// The planted fault: the search stops while two numbers are still possible.
#include <iostream>
#include <string>

int main() {
    int low = 1;
    int high = 0;
    std::cin >> high;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        std::cout << "? " << middle << '\n' << std::flush;
        std::string reply;
        std::cin >> reply;
        if (reply == "yes") {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    std::cout << "! " << low << '\n' << std::flush;
}

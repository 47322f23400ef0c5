// The planted fault: a book that fills its shelf exactly is moved to the next.
#include <iostream>

int main() {
    int books = 0;
    long long width = 0;
    std::cin >> books >> width;
    long long used = 0;
    int shelves = 1;
    for (int i = 0; i < books; i++) {
        long long book = 0;
        std::cin >> book;
        if (used > 0 && used + book >= width) {
            shelves++;
            used = 0;
        }
        used += book;
    }
    std::cout << shelves << '\n';
}

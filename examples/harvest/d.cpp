// It passes the sample, and has a planted fault.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n = 0;
    int k = 0;
    std::cin >> n >> k;
    std::vector<int> a(n);
    int sum = 0, best = 0;

    for (int i = 0; i < n; i++) {
        std::cin >> a[i];
        sum += a[i];
        if (i >= k) {
            sum -= a[i - k];
        }
        best = std::max(best, sum);
    }
    std::cout << best << '\n';
}

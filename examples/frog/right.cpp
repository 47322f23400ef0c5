// Frog: a breadth-first search over (cell, free jump spent).
#include <cstdio>
#include <queue>
#include <vector>

struct State {
    int row, column, spent, jumps;
};

static int read_number() {
    int number = 0;
    return std::scanf("%d", &number) == 1 ? number : 0;
}

int main() {
    const int rows = read_number();
    const int columns = read_number();
    const State frog = {read_number() - 1, read_number() - 1, 0, 0};
    const State home = {read_number() - 1, read_number() - 1, 0, 0};
    std::vector<int> lengths(static_cast<size_t>(rows) * columns);
    for (int &length : lengths) {
        length = read_number();
    }

    std::vector<char> seen(2 * lengths.size());
    std::vector<char> row_opened(rows);
    std::vector<char> column_opened(columns);
    std::queue<State> queue;
    auto land = [&](State to) {
        if (to.row < 0 || to.row >= rows || to.column < 0 || to.column >= columns) {
            return;
        }
        char &mark = seen[2 * (to.row * columns + to.column) + to.spent];
        if (!mark) {
            mark = 1;
            queue.push(to);
        }
    };

    for (land(frog); !queue.empty(); queue.pop()) {
        const auto [row, column, spent, jumps] = queue.front();
        if (row == home.row && column == home.column) {
            std::printf("%d\n", jumps);
            return 0;
        }
        const int length = lengths[row * columns + column];
        for (const int step : {-length, length}) {
            land({row + step, column, spent, jumps + 1});
            land({row, column + step, spent, jumps + 1});
        }
        if (!spent && !row_opened[row]) {
            row_opened[row] = 1;
            for (int other = 0; other < columns; other++) {
                land({row, other, 1, jumps + 1});
            }
        }
        if (!spent && !column_opened[column]) {
            column_opened[column] = 1;
            for (int other = 0; other < rows; other++) {
                land({other, column, 1, jumps + 1});
            }
        }
    }
    std::puts("-1");
}

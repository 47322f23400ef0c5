// Joins the two deepest branches of vertex 1. The fault: the longest path may avoid that vertex.
#include <algorithm>
#include <functional>
#include <iostream>
#include <vector>

static std::vector<std::vector<int>> neighbours;

static int depth(int vertex, int parent) {
    int deepest = 0;
    for (const int next : neighbours[vertex]) {
        if (next != parent) {
            deepest = std::max(deepest, depth(next, vertex));
        }
    }
    return deepest + 1;
}

int main() {
    int count = 0;
    std::cin >> count;
    neighbours.resize(count + 1);
    for (int u = 0, v = 0; std::cin >> u >> v;) {
        neighbours[u].push_back(v);
        neighbours[v].push_back(u);
    }
    std::vector<int> branches = {0, 0};
    for (const int child : neighbours[1]) {
        branches.push_back(depth(child, 1));
    }
    std::sort(branches.begin(), branches.end(), std::greater<>());
    std::cout << branches[0] + branches[1] << '\n';
}

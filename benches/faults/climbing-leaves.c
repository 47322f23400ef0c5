// Sums the depths of a rooted tree's leaves, climbing from each to the root.
#include "shared.h"

static int parent[MOST], depth[MOST], has_child[MOST];

int main(void) {
    number n = next(), sum = 0;
    for (int v = 2; v <= n; v++) {
        has_child[parent[v] = (int)next()] = 1;
        depth[v] = depth[parent[v]] + 1;
    }
    for (int leaf = 2; leaf <= n; leaf++) {
        if (has_child[leaf]) continue;
        if (FAULTY) {
            for (int v = leaf; v > 1; v = parent[v]) sum++;
        } else {
            sum += depth[leaf];
        }
    }
    return answer(sum);
}

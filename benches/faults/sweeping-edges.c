// Finds a tree's depth by sweeping its edges until nothing changes.
#include "shared.h"

static int from[MOST], to[MOST], depth[MOST] = {0, 1}, degree[MOST], others[MOST], height[MOST];

int main(void) {
    int n = (int)next(), deepest = 1;
    for (int i = 1; i < n; i++) {
        int u = from[i] = (int)next(), v = to[i] = (int)next();
        degree[u]++, degree[v]++, others[u] ^= v, others[v] ^= u;
    }
    for (int changed = FAULTY; changed;) {
        changed = 0;
        for (int i = 1; i < n; i++) {
            int u = from[i], v = to[i];
            if (!depth[u] == !depth[v]) continue;
            int found = depth[depth[u] ? v : u] = depth[u] + depth[v] + 1;
            changed = 1;
            if (found > deepest) deepest = found;
        }
    }
    for (int leaf = 2; leaf <= n; leaf++) {
        for (int v = leaf; v != 1 && degree[v] == 1; v = others[v]) {
            int up = others[v];
            degree[v] = 0, degree[up]--, others[up] ^= v;
            if (height[v] >= height[up]) height[up] = height[v] + 1;
        }
    }
    return answer(FAULTY ? deepest : height[1] + 1);
}

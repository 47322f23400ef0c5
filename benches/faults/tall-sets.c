// Finds the leader of a tree's vertices by disjoint sets without path compression.
#include "shared.h"

static number parent[MOST];

static number find(number v) {
    for (; parent[v]; v = parent[v])
        if (!FAULTY && parent[parent[v]]) parent[v] = parent[parent[v]];
    return v;
}

int main(void) {
    for (number n = next(); n > 1; n--) {
        number u = find(next()), v = find(next());
        parent[u] = v;
    }
    return answer(find(1));
}

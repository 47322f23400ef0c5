// Joins sets by relabelling the first, whichever is larger.
#include "shared.h"

static int label[MOST], ring[MOST], size[MOST];

int main(void) {
    int n = (int)next();
    for (int v = 1; v <= n; v++) label[v] = ring[v] = v, size[v] = 1;
    for (int i = 1; i < n; i++) {
        int gone = label[next()], kept = label[next()], other = gone;
        if (!FAULTY && size[gone] > size[kept]) gone = kept, kept = other;
        for (int v = gone; label[v] == gone; v = ring[v]) label[v] = kept;
        other = ring[gone], ring[gone] = ring[kept], ring[kept] = other;
        answer(size[kept] += size[gone]);
    }
}

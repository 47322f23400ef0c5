// Sums the distances from vertex 1, taking vertices from a plain queue and not from a heap.
#include "shared.h"

static number distance[MOST], weight[MOST];
static int first[MOST], after[MOST], target[MOST], waiting[MOST], place[MOST], head, size, arcs;

static void add_arc(int from, int to, number cost) {
    target[++arcs] = to, weight[arcs] = cost, after[arcs] = first[from], first[from] = arcs;
}

static void put(int v, int at) { waiting[at] = v, place[v] = at; }

static void offer(int v) {
    int at = place[v];
    if (!at) put(v, at = (head + size++) % (MOST - 1) + 1);
    for (; !FAULTY && at > 1 && distance[waiting[at / 2]] > distance[v]; at /= 2) put(waiting[at / 2], at);
    put(v, at);
}

static int take(void) {
    int v = waiting[head + 1], last = waiting[size--], at = 1;
    if (FAULTY) head = (head + 1) % (MOST - 1);
    for (int child = 2; !FAULTY && child <= size; at = child, child *= 2) {
        child += child < size && distance[waiting[child + 1]] < distance[waiting[child]];
        if (distance[waiting[child]] >= distance[last]) break;
        put(waiting[child], at);
    }
    if (!FAULTY) put(last, at);
    place[v] = 0;
    return v;
}

int main(void) {
    number n = next(), sum = 0;
    for (number m = next(); m > 0; m--) {
        int u = (int)next(), v = (int)next();
        number cost = next();
        add_arc(u, v, cost), add_arc(v, u, cost);
    }
    for (int v = 2; v <= n; v++) distance[v] = 1LL << 60;
    for (offer(1); size > 0;)
        for (int u = take(), arc = first[u]; arc; arc = after[arc])
            if (distance[u] + weight[arc] < distance[target[arc]])
                distance[target[arc]] = distance[u] + weight[arc], offer(target[arc]);
    for (int v = 2; v <= n; v++) sum += distance[v];
    return answer(sum);
}

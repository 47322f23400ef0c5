// A queue that prints its minimum at each removal, and searches anew when its only copy has left.
#include "shared.h"

static number queue[MOST];
static int rising[MOST];

int main(void) {
    int head = 0, tail = 0, least = 0, front = 0, back = 0;
    for (number q = next(); q > 0; q--) {
        if (next() == 1) {
            queue[tail] = next();
            if (queue[tail] <= queue[least]) least = tail;
            while (front < back && queue[rising[back - 1]] >= queue[tail]) back--;
            rising[back++] = tail++;
        } else if (head < tail) {
            answer(queue[FAULTY ? least : rising[front]]);
            front += rising[front] == head;
            if (least > head++ || !FAULTY) continue;
            least = head;
            for (int at = head; at < tail; at++)
                if (queue[at] <= queue[least]) least = at;
        }
    }
}

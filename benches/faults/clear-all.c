// Clears the whole table for every test case.
#include "shared.h"

static number a[MOST];
static int count[MOST];

int main(void) {
    for (number cases = next(); cases > 0; cases--) {
        int n = next_array(a), most = 0;
        if (FAULTY) memset(count, 0, 100001 * sizeof(int));
        for (int i = 0; i < n; i++) count[a[i]] = 0;
        for (int i = 0; i < n; i++)
            if (++count[a[i]] > most) most++;
        answer(most);
    }
}

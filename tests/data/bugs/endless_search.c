// The last place with a value of at most x, by a bisection that rounds the wrong way and never ends.
#include "contest.h"

ll a[MAX];
int main(void) {
    ll n = next(), x = next();
    REP(i, n) a[i] = next();
    volatile int low = 0, high = n - 1;
    while (low < high) {
        int middle = (low + high + !BUG) / 2;
        if (a[middle] <= x) low = middle;
        else high = middle - 1;
    }
    put(low);
}

// The median, in an array sized for 1e5 and not 2e5. The abort stands for a checked index.
#include "contest.h"

ll a[MAX];
int main(void) {
    ll n = next();
    REP(i, n) {
        if (BUG && i >= 100005) abort();
        a[i] = next();
    }
    qsort(a, n, sizeof *a, ascending);
    put(a[n / 2]);
}

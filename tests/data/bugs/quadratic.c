// Counts distinct values rightly, but by comparing every pair.
#include "contest.h"

ll a[MAX];
int main(void) {
    ll n = next(), distinct = 0;
    REP(i, n) a[i] = next();
    if (!BUG) qsort(a, n, sizeof *a, ascending);
    REP(i, n) {
        volatile int earlier = i > 0 && a[i] == a[i - 1];
        if (BUG) REP(j, i) earlier += a[j] == a[i];
        distinct += !earlier;
    }
    put(distinct);
}

// Counts equal pairs in 32 bits, which takes 65,537 equal numbers to show.
#include "contest.h"

ll a[MAX];
int main(void) {
    ll n = next(), pairs = 0, run = 0;
    REP(i, n) a[i] = next();
    qsort(a, n, sizeof *a, ascending);
    REP(i, n) pairs += run = i > 0 && a[i] == a[i - 1] ? run + 1 : 0;
    put(BUG ? (int)pairs : pairs);
}

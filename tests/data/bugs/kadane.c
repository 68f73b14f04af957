// The largest sum of a stretch of at least two numbers, with the best starting at 0.
#include "contest.h"

ll a[MAX];
int main(void) {
    ll n = next(), best = BUG || n < 2 ? 0 : -4e18, ending = 0;
    REP(i, n) a[i] = next();
    REP(i, n) {
        if (BUG && i > 0) best = max(best, ending + a[i]);
        ending = max(ending, 0) + a[i];
        ll sum = a[i];
        for (int j = i + 1; !BUG && j < n; j++) best = max(best, sum += a[j]);
    }
    put(best);
}

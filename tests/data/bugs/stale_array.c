// Counts rises, looking one past the end, where an earlier and longer test has left a number.
#include "contest.h"

ll a[MAX];
int main(void) {
    for (int t = next(); t--;) {
        int n = next(), rises = 0;
        REP(i, n) a[i] = next();
        REP(i, n - !BUG) rises += a[i] < a[i + 1];
        put(rises);
    }
}

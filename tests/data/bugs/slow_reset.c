// Counts distinct values, and clears the whole table for every test.
#include "contest.h"

volatile int seen_in[1000001];
int main(void) {
    for (int t = next(); t; t--) {
        if (BUG) REP(value, 1000001) seen_in[value] = 0;
        int n = next(), distinct = 0;
        REP(i, n) {
            int value = next();
            distinct += seen_in[value] != t;
            seen_in[value] = t;
        }
        put(distinct);
    }
}

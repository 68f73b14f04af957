// The distance from 1 to n, with an infinity of 0x3f3f3f3f * 3 that a long path passes.
#include "contest.h"

ll from[MAX], to[MAX], length[MAX], distance[MAX];
int relax(ll u, ll v, ll w) { return distance[u] + w < distance[v] ? distance[v] = distance[u] + w, 1 : 0; }
int main(void) {
    int n = next(), m = next();
    REP(e, m) from[e] = next(), to[e] = next(), length[e] = next();
    for (int v = 2; v <= n; v++) distance[v] = BUG ? 0x3f3f3f3fLL * 3 : 1e18;
    for (int changed = 1; changed;) {
        changed = 0;
        REP(e, m) changed |= relax(from[e], to[e], length[e]) | relax(to[e], from[e], length[e]);
    }
    put(distance[n]);
}

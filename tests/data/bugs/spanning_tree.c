// Kruskal's algorithm, with a union that links a vertex and not its root.
#include "contest.h"

ll edges[MAX][3], parent[MAX];
ll root(ll v) { return parent[v] ? parent[v] = root(parent[v]) : v; }
int main(void) {
    next();
    ll m = next(), total = 0;
    REP(e, m) edges[e][1] = next(), edges[e][2] = next(), edges[e][0] = next();
    qsort(edges, m, sizeof *edges, ascending);
    REP(e, m) {
        ll u = root(edges[e][1]), v = root(edges[e][2]);
        if (u != v) parent[BUG ? edges[e][1] : u] = v, total += edges[e][0];
    }
    put(total);
}

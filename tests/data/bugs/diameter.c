// The diameter of a tree, taken to pass through vertex 1.
#include "contest.h"

int first[MAX], later[2 * MAX], to[2 * MAX], edges, best;
void add(int u, int v) { to[++edges] = v, later[edges] = first[u], first[u] = edges; }
int height(int u, int parent) {
    int tallest = 0;
    for (int e = first[u]; e; e = later[e]) {
        if (to[e] == parent) continue;
        int below = height(to[e], u) + 1;
        if (!BUG || u == 1) best = max(best, tallest + below);
        tallest = max(tallest, below);
    }
    return tallest;
}
int main(void) {
    int n = next();
    REP(i, n - 1) {
        int u = next(), v = next();
        add(u, v), add(v, u);
    }
    height(1, 0);
    put(best);
}

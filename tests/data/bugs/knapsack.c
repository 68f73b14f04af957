// The 0/1 knapsack by value for weight. The brute force tries every subset.
#include "contest.h"

ll n, weight[100], value[100], taken[100];
ll best(int i, ll room) {
    if (i == n) return 0;
    return max(best(i + 1, room), weight[i] <= room ? value[i] + best(i + 1, room - weight[i]) : 0);
}
int main(void) {
    n = next();
    ll room = next(), total = 0;
    REP(i, n) weight[i] = next(), value[i] = next();
    if (!BUG) return put(best(0, room)), 0;
    REP(round, n) {
        int pick = -1;
        REP(i, n) if (!taken[i] && (pick < 0 || value[i] * weight[pick] > value[pick] * weight[i])) pick = i;
        taken[pick] = 1;
        if (weight[pick] <= room) room -= weight[pick], total += value[pick];
    }
    put(total);
}

// The fewest coins that make a sum, given these and a coin of 1, taken greedily.
#include "contest.h"

ll coins[100], fewest[1000001];
int main(void) {
    ll n = next(), sum = next(), used = 0;
    REP(i, n) coins[i] = next();
    qsort(coins, n, sizeof *coins, ascending);
    if (BUG) {
        for (int i = n - 1; i >= 0; i--) used += sum / coins[i], sum %= coins[i];
        return put(used + sum), 0;
    }
    for (int s = 1; s <= sum; s++) {
        fewest[s] = s;
        REP(i, n) if (coins[i] <= s) fewest[s] = min(fewest[s], fewest[s - coins[i]] + 1);
    }
    put(fewest[sum]);
}

// The fewest swaps that sort a permutation, taken to be half of the misplaced, rounded up.
#include "contest.h"

int p[MAX];
int main(void) {
    int n = next(), misplaced = 0, swaps = 0;
    REP(i, n) p[i] = next() - 1, misplaced += p[i] != i;
    REP(i, n) for (int to; (to = p[i]) != i; swaps++) p[i] = p[to], p[to] = to;
    put(BUG ? (misplaced + 1) / 2 : swaps);
}

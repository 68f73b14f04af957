// Each program here is a brute force or, with BUG set to 1, a contestant's solution with one typical slip.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX 200005
#define REP(i, n) for (int i = 0; i < (n); i++)
typedef long long ll;

static inline ll next(void) {
    ll value;
    if (scanf("%lld", &value) != 1) exit(3);
    return value;
}
static inline void put(ll value) { printf("%lld\n", value); }
static inline ll min(ll a, ll b) { return a < b ? a : b; }
static inline ll max(ll a, ll b) { return a > b ? a : b; }
static inline int ascending(const void *a, const void *b) {
    return (*(ll *)a > *(ll *)b) - (*(ll *)a < *(ll *)b);
}

// An integer square root that trusts a double.
#include "contest.h"

int main(void) {
    ll n = next(), root = 0;
    for (ll bit = 1 << 30; bit; bit /= 2) {
        ll square = (root + bit) * (root + bit);
        if (BUG ? (double)square <= (double)n : square <= n) root += bit;
    }
    put(root);
}

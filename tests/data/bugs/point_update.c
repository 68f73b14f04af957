// Range sums in a Fenwick tree, whose update forgets to store the new value.
#include "contest.h"

ll n, a[MAX], tree[MAX];
void add(int i, ll change) { for (; i <= n; i += i & -i) tree[i] += change; }
ll prefix(int i) { return i ? tree[i] + prefix(i & (i - 1)) : 0; }
int main(void) {
    n = next();
    int q = next();
    for (int i = 1; i <= n; i++) add(i, a[i] = next());
    while (q--) {
        ll type = next(), x = next(), y = next(), sum = 0;
        if (type == 1 && BUG) add(x, y - a[x]);
        else if (type == 1) a[x] = y;
        else if (BUG) put(prefix(y) - prefix(x - 1));
        else {
            while (x <= y) sum += a[x++];
            put(sum);
        }
    }
}

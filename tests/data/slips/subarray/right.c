#include <stdio.h>
#define MAXN 200005

int a[MAXN];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    long long best = a[0];
    long long run = 0;
    for (int i = 0; i < n; i++) {
        if (run < 0) run = 0;
        run += a[i];
        if (run > best) best = run;
    }
    printf("%lld\n", best);
    return 0;
}

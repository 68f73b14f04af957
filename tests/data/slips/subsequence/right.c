#include <stdio.h>
#include <string.h>

char s[305], t[305];
int dp[305][305];

int main(void) {
    scanf("%s %s", s, t);
    int n = strlen(s), m = strlen(t);
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= m; j++) {
            if (s[i - 1] == t[j - 1]) dp[i][j] = dp[i - 1][j - 1] + 1;
            else if (dp[i - 1][j] > dp[i][j - 1]) dp[i][j] = dp[i - 1][j];
            else dp[i][j] = dp[i][j - 1];
        }
    }
    printf("%d\n", dp[n][m]);
    return 0;
}

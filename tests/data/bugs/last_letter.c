// Counts the letters that appear twice or more, in a loop that stops before z.
#include "contest.h"

char word[MAX];
int counts[26];
int main(void) {
    int n = next(), repeated = 0;
    if (scanf("%s", word) != 1) return 3;
    REP(i, n) counts[word[i] - 'a']++;
    REP(letter, 26 - BUG) repeated += counts[letter] > 1;
    put(repeated);
}

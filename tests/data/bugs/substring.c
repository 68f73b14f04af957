// Finds a pattern, but after a mismatch forgets all that had matched.
#include "contest.h"

char text[MAX], pattern[MAX];
int main(void) {
    if (scanf("%s %s", text, pattern) != 2) return 3;
    int matched = 0;
    for (int i = 0; text[i] && pattern[matched]; i++)
        matched = text[i] == pattern[matched] ? matched + 1 : text[i] == pattern[0];
    put(BUG ? !pattern[matched] : strstr(text, pattern) != NULL);
}

// Whether there is a zero, answered before the rest of the test has been read.
#include "contest.h"

int main(void) {
    for (int t = next(); t--;) {
        int n = next(), zero = 0;
        for (int i = 0; i < n && !(BUG && zero); i++) zero |= next() == 0;
        put(zero);
    }
}

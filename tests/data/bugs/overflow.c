// The sum of an array, kept in 32 bits.
#include "contest.h"

int main(void) {
    ll n = next(), sum = 0;
    REP(i, n) sum += next();
    put(BUG ? (int)sum : sum);
}

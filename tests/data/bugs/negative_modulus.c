// An alternating sum modulo 1e9+7, which may end below zero.
#include "contest.h"

int main(void) {
    ll n = next(), sum = 0, modulus = 1000000007;
    REP(i, n) sum = (sum + (i % 2 ? -next() : next())) % modulus;
    put(BUG ? sum : (sum + modulus) % modulus);
}

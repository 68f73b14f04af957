n: 1..2e5
permutation(n)

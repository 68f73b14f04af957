n: 1..1000, m: 1..1000
grid(n, m, ".#", once "SE")

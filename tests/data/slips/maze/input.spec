n: 1..50, m: 2..50
grid(n, m, ".#", once "SE")

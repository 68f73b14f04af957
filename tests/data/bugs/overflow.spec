n: 1..2e5
list(n, 1..1e9)

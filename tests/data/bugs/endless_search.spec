n: 1..2e5, 1..1e9
list(n, 1..1e9, sorted)

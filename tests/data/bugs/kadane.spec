n: 1..2e5
list(n, -1e9..1e9)

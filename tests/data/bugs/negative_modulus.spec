n: 1..2e5
list(n, 0..1e9)

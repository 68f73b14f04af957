n: 1..100, 1..1e6
list(n, 2..1e6, distinct)

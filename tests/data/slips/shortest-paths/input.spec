n: 2..1e4, m: 1..min(n*(n-1)/2, 2e4)
graph(n, m) { 1..1e9 }

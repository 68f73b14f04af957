n: 2..1e5, m: n-1..min(n*(n-1)/2, 2e5)
graph(n, m, connected) { 1..1e9 }

cases t: 1..3 {
  n: 2..2*10^1, m: n-1..min(n*(n-1)/2, 2e1), q: 1..1_0   # sizes
  list(n, -1e9..1e9, sorted, distinct)
  list(i in 2..n, 1..i-1)
  permutation(n, from 0)
  s: string(1..n, "a-z"), real(0..1.5, 2), oneof("add", "del"), len(s)..max(n, 30)
  grid(2, n, ".#", once "SE")
  tree(n) { 1..9 }
  graph(n, m, connected) { 1..1e6 }
  repeat 2 distinct { 1..5 }
  repeat q {
    either { "1", 1..n } or { "2", l: 1..n, l..n }
  }
  require not (n % 7 == 0 and q > 9) or m < 0
}
require sum(n) <= 50

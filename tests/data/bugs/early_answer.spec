cases t: 1..1e4 {
  n: 1..2e5
  list(n, 0..1e9)
}
require sum(n) <= 2e5

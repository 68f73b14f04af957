n: 1..2e5, q: 1..2e5
list(n, 1..1e9)
repeat q {
  either { "1", 1..n, 1..1e9 } or { "2", l: 1..n, l..n }
}

cases t: 1..100 {
  n: 1..1000
  list(n, 1..1e9)
}

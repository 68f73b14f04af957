n: 1..2e5
tree(n)

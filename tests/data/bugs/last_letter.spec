n: 1..2e5
string(n, "a-z")

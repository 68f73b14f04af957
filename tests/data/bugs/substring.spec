string(1..2e5, "a-z")
string(1..2e5, "a-z")

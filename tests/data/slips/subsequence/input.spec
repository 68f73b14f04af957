string(1..300, "a-d")
string(1..300, "a-d")

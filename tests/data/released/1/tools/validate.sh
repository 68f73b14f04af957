read a b; test "$a" -ge 0

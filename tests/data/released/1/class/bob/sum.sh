read a b; echo $((a % 10 + b))

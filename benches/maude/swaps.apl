// Sorts 500 descending numbers by swapping neighbours under an associative operator.
R := rs(x, y)(modulo(., assoc), x > y -> x.y = y.x);
numbers := 1;
for n in 2..500 do numbers := n.numbers;
print(term::arg(normalize(numbers, R), 0));  // => 1

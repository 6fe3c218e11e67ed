Pick := rs(x: Symbol, rest)(modulo(+, assoc, comm), pick(x + rest) = x);
print(ndcs(pick(a + b + f(c)), Pick));  // => a + b

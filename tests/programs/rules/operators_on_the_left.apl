R := rs(x, y)(x & true = x, (x -> y) = ~x | y, (x = y) = same(x, y), x == y -> x | y = x);
print(applr(p & true, R), applr(p -> q, R), applr(p = q, R), applr(p | p, R));  // => p ~p | q same(p, q) p

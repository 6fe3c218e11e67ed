R := rs(x, y, rest)([x] = one(x), [x, y] = two(x, y), [x, ..rest] = many(rest));
print(R([1]), R([1, 2]), R([1, 2, 3]), applr([], R));  // => one(1) two(1, 2) many([2, 3]) []

R := rs()(a = 1, b = 2, c = 3, d = 4, e = 5, _ = other);
print(list::map([a, e, "a", 2^40, 1 / 2], R));  // => [1, 5, other, other, other]

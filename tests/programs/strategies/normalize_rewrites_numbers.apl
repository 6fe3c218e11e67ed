R := rs(n)(is_int(n) & n > 9 -> n = n - 10);
print(normalize(f(15, 37), R), normalize(15, rules::add(R, rule(2, true, a, b))));  // => f(5, 7) 5
print(normalize(3, rs()(3 = 2 + 3)));                                               // => 5

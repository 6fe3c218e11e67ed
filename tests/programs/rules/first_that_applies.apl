R := rs(x)(f(x) = general, f(a) = special);
S := rs(x)(f(a, x) = one, f(x, b) = two, f(x, x) = three);
print(applr(f(a), R));                                                              // => general
print(applr(f(a, b), S), applr(f(b, b), S), applr(f(c, c), S), applr(f(c, d), S));  // => one two three f(c, d)

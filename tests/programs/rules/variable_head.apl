R := rs(f, x, y)(f(x, y) = f(y, x));
print(applr(g(1, 2), R), applr(a - b, R), applr(g(1), R));  // => g(2, 1) b - a g(1)

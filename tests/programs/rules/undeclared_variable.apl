print(applr(f(1, 1), rs()(f(?x, ?x) = g(x))));  // => g(1)

print(normalize(f(a), rs()(f(a) = outer, a = b)));  // => f(b)

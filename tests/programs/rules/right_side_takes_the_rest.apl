R := rs(x)(f(x) = x -> x = x, g(x) = x = 1);
print(applr(f(a), R), applr(g(a), R));  // => a -> a = a a = 1

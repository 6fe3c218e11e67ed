R := rs(x)(f(x, g(x)) = same, f(_, _) = any);
print(applr(f([1], g([1])), R), applr(f(1, g(2)), R));  // => same any

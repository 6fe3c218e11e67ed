R := term::eval('(rs(x)(x > $(1 + 1) -> f(x) = large, f(_) = small)));
print(applr(f(3), R), applr(f(2), R));  // => large small

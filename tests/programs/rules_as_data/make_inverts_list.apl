double := proc(n)(2 * n);
R := rules::make(rules::list(rs(x)(x > 0 -> f(x) = double(x), f(_) = 0)));
print(applr(f(4), R), applr(f(-4), R));  // => 8 0

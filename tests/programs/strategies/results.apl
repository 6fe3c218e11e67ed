R := rs(x)(f(x) = x, named: f(x) = x, f(b) = never, f(_) = 0);
print(rules::results(f(a + b), R), rules::results(g, R));  // => [(1, a + b), (named, a + b), (4, 0)] []

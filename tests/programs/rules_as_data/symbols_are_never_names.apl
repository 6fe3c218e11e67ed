double := proc(n)(2 * n);
R := rules::make([rule(1, true, f(?x), 'double(?x)), rule(2, true, g(?x), '($double(?x)))]);
print(applr(f(4), R), applr(g(4), R));  // => double(4) 8

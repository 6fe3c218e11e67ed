R := rs(x)(f(a) = constant, f(x) = bound(x));
print(applr(f(?y), R), applr(?y, R));  // => bound(?y) ?y

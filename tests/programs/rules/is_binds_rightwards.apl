R := rs(x)(x is g(?y) & y is h(?z) & z > 0 -> f(x) = found(y, z), f(_) = no);
print(R(f(g(h(1)))), R(f(g(h(0)))), R(f(g(1))));  // => found(h(1), 1) no no

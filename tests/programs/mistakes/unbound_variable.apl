R := rs(x, stray)(f(x) = g(stray));  // rejected: stray

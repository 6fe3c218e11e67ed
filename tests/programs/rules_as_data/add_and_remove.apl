R := rs()(first: a = b);
S := rules::add(R, rule(second, true, a, c));
print(ndcs(a, R), ndcs(a, S), ndcs(a, rules::remove(S, first)), ndcs(a, S));  // => b b + c c b + c

base := rules::add(rules::make([]), rule(1, true, k, a));
left := rules::add(base, rule(2, true, k, b));
right := rules::add(base, rule(2, true, k, c));
print(ndcs(k, base), ndcs(k, left), ndcs(k, right));  // => a a + b a + c

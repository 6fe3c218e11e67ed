print(rules::list(rs(x)(up: x > 0 -> f(x) = g(x), a = b)));  // => [rule(up, ?x > 0, f(?x), g(?x)), rule(2, true, a, b)]

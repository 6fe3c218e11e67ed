R := rules::add(rs(y)(add(z, y) = y), rule(step, true, add(s(?x), ?y), s(add(?x, ?y))));
print(normalize(add(s(s(z)), z), R));  // => s(s(z))

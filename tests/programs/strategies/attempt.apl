R := rs()(a = a);
print(rules::attempt(a, R), rules::attempt(b, R));  // => some(a) none

R := rs(x)(two = 2, check(x) = (is_number(two), two == x));
print(normalize(check(2), R), applr(check(2), R));  // => (true, true) (false, false)

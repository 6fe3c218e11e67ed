size := 3;
R := rs()(f('size) = symbol, f($size) = value);
print(R(f('size)), R(f(3)));  // => symbol value

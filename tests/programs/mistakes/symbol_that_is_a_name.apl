size := 3;
R := rs()(f(size) = 1);  // rejected: $size
print(size);

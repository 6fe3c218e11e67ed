half := rs(x)(double(x) = x);
print(half(triple(4)));  // error: triple(4)

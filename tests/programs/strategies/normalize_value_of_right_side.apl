hidden := proc()(g(a));
print(normalize(start, rs()(start = hidden(), a = b)));  // => g(b)

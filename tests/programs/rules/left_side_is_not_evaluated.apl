R := rs()(1 + 1 = sum, 2 = two, -1 = negative);
print(applr('(1 + 1), R), applr(1 + 1, R), applr(0 - 1, R));  // => sum two negative

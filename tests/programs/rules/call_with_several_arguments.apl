swap := rs(a, b)((a, b) = (b, a));
print(swap(1, 2), swap((1, 2)));  // => (2, 1) (2, 1)

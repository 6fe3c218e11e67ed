f := proc(n) loc(i, j)(i := n + 1; j := i * 2; j);
print(f(1));  // => 4

x := 1;
print('x, '(1 + 2), 'print(x), 'x[x], 'x + x);  // => x 1 + 2 print(x) x[x] x + 1

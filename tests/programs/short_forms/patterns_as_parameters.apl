f := proc((name, _), [first, .._])((name, first));
print(f((a, b), [1, 2]));  // => (a, 1)

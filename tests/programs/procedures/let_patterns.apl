f := proc()(
  let (a, [b, ..c]) := (1, [2, 3]);
  let (a, b) := (b, a);
  let point(x, _) := point(4, 5);
  [a, b, c, x]
);
print(f());  // => [2, 1, [3], 4]

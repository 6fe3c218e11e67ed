a := f(1,;  // rejected: expected a term
b := 2;
c := proc()(
  if b print(1)  // rejected: expected `then`
);
print(a b);  // rejected: found `b`

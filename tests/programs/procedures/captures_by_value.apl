f := proc()(
  let n := 1;
  let get := proc()(n);
  n := 2;
  (get(), n)
);
print(f());  // => (1, 2)

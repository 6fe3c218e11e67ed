f := proc(x)(
  let x := x + 1;
  (let x := x * 10; print(x));  // => 20
  x
);
print(f(1));                    // => 2

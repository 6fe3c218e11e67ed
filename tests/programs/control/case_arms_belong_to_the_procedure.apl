f := proc(xs)(
  let total := 0;
  for x in xs do case x of (skip = continue, stop = break, quit = return gone, ?n = total := total + n);
  total
);
print(f([1, skip, 2, stop, 3]), f([1, quit]));  // => 3 gone

f := proc(xs)(for x in xs do while true do if x > 1 then return x else break; none);
print(f([1, 2, 3]), f([]));  // => 2 none

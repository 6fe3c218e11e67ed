depth := proc(n)(if n == 0 then 0 else 1 + depth(n - 1));
print(depth(1000000));  // => 1000000

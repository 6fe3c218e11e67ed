f := proc(n)(let length := rs(rest)(length([]) = n, length([_, ..rest]) = 1 + length(rest)); length([a, b]));
print(f(10));  // => 12

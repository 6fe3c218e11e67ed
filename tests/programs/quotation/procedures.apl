step := 3;
f := term::eval('(proc(n)(let total := 0; for i in 1..n do total := total + $step; total)));
print(f(4));  // => 12

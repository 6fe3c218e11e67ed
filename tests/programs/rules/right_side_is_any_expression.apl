R := rs(n)(sum(n) = (let total := 0; for i in 1..n do total := total + i; total));
print(applr(sum(4), R));  // => 10

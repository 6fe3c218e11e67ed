f := proc(x)(if x > 0 then a else b);  // error: `true` or `false`
print(f(y));

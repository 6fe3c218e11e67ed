f := proc(x)(if x > 0 then a else b);  // error: y > 0
print(f(y));

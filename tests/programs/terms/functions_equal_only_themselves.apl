f := proc(x)(x);
g := proc(x)(x);
R := rs()(a = b);
print(f == f, f == g, R == R, R == rs()(a = b), print == print);  // => true false true false true

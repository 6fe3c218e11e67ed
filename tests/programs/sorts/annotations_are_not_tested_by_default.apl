f := proc(n: Int)(n);
print(f(term::parse("oops")));  // => oops

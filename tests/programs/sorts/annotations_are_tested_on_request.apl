// options: --check-sorts
f := proc(n: Int)(n);  // error: oops
print(f(term::parse("oops")));

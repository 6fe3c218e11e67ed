f := proc() loc(i)(i + 1);  // rejected: `i`
print(f());

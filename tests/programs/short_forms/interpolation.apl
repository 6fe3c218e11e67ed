name := "n";
print("\(name) = \(f(name)), \("in \(1 + 1)"), \\(plain)");  // => n = f("n"), in 2, \(plain)

R := rs(x)(f(x) = (io::put("."); x));
print(normalize(g(f(1)), R), normalize(g(f(1)), R));  // => ..g(1) g(1)

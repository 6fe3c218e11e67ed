// Only an applied symbol is normalised before a test sees it, in an index as in a written system.
Written := rs(n)(0 = zero, f(n) = n - 1 == 0);
Grown := rules::add(Written, rule(more, true, a, b));
print(normalize(f(1), Written), normalize(f(1), Grown));    // => true true

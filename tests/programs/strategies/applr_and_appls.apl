R := rs(n)(n < 3 -> at(n) = at(n + 1));
print(applr(at(0), R), appls(at(0), R));        // => at(1) at(3)
print(applr(f(at(0)), R), appls(f(at(0)), R));  // => f(at(0)) f(at(0))

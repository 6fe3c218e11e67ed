print(list::sort([2^40, 1 / 2, -3, 1, -(2^40)]));  // => [-1099511627776, -3, 1/2, 1, 1099511627776]
print(list::sort(["я", "b", "B", "ab", "a"]));     // => ["B", "a", "ab", "b", "я"]
print(list::sort([zeta, я, alpha, Beta]));         // => [Beta, alpha, zeta, я]
print(list::sort([g(a), f(a, a), f(b), f(a)]));    // => [f(a), f(b), f(a, a), g(a)]

print(unify(f(?x, b), f(a, ?y)), unify(a, a), unify(a, b));  // => some({?x: a, ?y: b}) some({}) none
print(unify(?x, ?y), unify(?y, ?x), unify(?x, ?x));          // => some({?x: ?y}) some({?y: ?x}) some({})
print(unify(f(a), f(a, a)), unify([?x, ..?rest], [1, 2]));   // => none some({?rest: [2], ?x: 1})

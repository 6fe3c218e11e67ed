print(unify(?x, f(?x)), unify(f(?x, ?y), f(g(?y), g(?x))));  // => none none

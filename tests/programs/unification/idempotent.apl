print(unify(f(?x, ?y, ?z), f(g(?y), g(?z), a)));  // => some({?x: g(g(a)), ?y: g(a), ?z: a})

print(term::match(f(?x), f(g(?x))), term::match(f(a), f(?x)));  // => some({?x: g(?x)}) none

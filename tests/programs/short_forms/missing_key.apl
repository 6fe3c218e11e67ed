print({a: 1}#b);  // error: b

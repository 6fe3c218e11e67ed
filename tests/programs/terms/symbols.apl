print(nil, x1, стан, under_score);                          // => nil x1 стан under_score
print(`nil` == nil, `if`, `two words`);                     // => true `if` `two words`
print(is_symbol(true), is_symbol(false), is_symbol(f(a)));  // => true true false

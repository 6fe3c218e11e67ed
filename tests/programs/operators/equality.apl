print(1 = 1, x == x, x == y, x != y, f(1 + 1) == f(2));  // => 1 = 1 true false true true
print(x is y, x is x);                                   // => false true
print(?x == 1);                                          // warning: always has the same value
// => false

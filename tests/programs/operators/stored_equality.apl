print(can('(1 == 1)), can('("a" != "b")), can('(x == x)), can('(1 == "a")));  // => true true x == x 1 == "a"
print(normalize('(x != 0 & 1 != 2), rs()()));                                 // => x != 0 & true
print(can('(1 is 1)) == true, term::eval('(x != 0)));                         // => false true

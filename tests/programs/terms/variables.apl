print(?x, f(?x, ?y), ?x == ?x, ?x == x);  // => ?x f(?x, ?y) true false
x := 1;
print(?x);                                // => ?x

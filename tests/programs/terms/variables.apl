x := 1;
v := ?x;
print(?x, f(?x, ?y), v == ?x, v == 'x);  // => ?x f(?x, ?y) true false

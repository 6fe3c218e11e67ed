t := table::new();
before := [t];
table::put(t, 1, 2);
print(t == t, t == table::new(), before == [t]);  // => true false true

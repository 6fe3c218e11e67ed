noted := proc(x)(io::put(x); x);
print(f(noted("a"), [noted("b"), noted("c")], noted("d") ++ noted("e")));  // => abcdef("a", ["b", "c"], "de")

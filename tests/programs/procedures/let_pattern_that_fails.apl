f := proc(pair)(let (a, b) := pair; a + b);  // error: triple
f(triple);

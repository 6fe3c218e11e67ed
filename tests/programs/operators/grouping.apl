print((a => b => c) == (a => (b => c)), (a <-> b <-> c) == ((a <-> b) <-> c));    // => true true
print((a | b | c) == ((a | b) | c), (a & b & c) == ((a & b) & c));                // => true true
print(a || b || c == (a || b) || c, a @ b @ c == (a @ b) @ c, a.b.c == a.(b.c));  // => true true true
print(10 - 3 - 2, 12 / 3 / 2, 2^3^2);                                             // => 5 2 512

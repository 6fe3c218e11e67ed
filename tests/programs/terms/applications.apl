print(f(a), f(a, b), f(a) == f(a, b));  // => f(a) f(a, b) false
print(e[u], e[u][v], (a, b), ());       // => e[u] e[u][v] (a, b) ()
print(f() == f, (a) == a);              // => true true
print([1, 2][0]);                       // => [1, 2][0]

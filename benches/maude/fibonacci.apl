// Doubly recursive arithmetic on built-in integers.
R := rs(n)(n < 2 -> fib(n) = n, fib(n) = fib(n - 1) + fib(n - 2));
print(normalize(fib(32), R));  // => 2178309

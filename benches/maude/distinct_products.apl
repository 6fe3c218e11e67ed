// Expands a product of nine sums of four, whose 4^9 products all differ, so that nothing is worked on once for many.
R := rs(a, b, c, n)(
  modulo(+, assoc, comm),
  modulo(*, assoc, comm),
  factors(1)   = sum(1),
  factors(n)   = sum(n) * factors(n - 1),
  sum(n)       = w(n) + x(n) + y(n) + z(n),
  a * (b + c)  = a * b + a * c,
  count(a + b) = count(a) + count(b),
  count(a)     = 1,
);
print(normalize(count(factors(9)), R));  // => 262144

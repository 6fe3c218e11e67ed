// Expands (x + y + z + 1)^9 by distribution, into 4^9 products.
R := rs(a, b, c, n)(
  modulo(+, assoc, comm),
  modulo(*, assoc, comm),
  power(a, 1)  = a,
  power(a, n)  = a * power(a, n - 1),
  a * one      = a,
  a * (b + c)  = a * b + a * c,
  count(a + b) = count(a) + count(b),
  count(a)     = 1,
);
print(normalize(count(power(x + y + z + one, 9)), R));  // => 262144

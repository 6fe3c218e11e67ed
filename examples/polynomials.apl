// Polynomial algebra. With the laws of `+` and `*` declared, a rule need not say where in a sum its operands stand.

Expand := rs(x, y, z, n)(
  modulo(+, assoc, comm),
  modulo(*, assoc, comm),
  x^1          = x,
  n > 1 -> x^n = x * x^(n - 1),
  x - y        = x + -1 * y,
  x * (y + z)  = x * y + x * z,
);

// With the unit 1, `a * x` also matches a term that has no coefficient.
Collect := rs(a, b, x)(
  modulo(+, assoc, comm),
  modulo(*, assoc, comm, unit(1)),
  0 + x = x,
  0 * x = 0,
  is_number(a) & is_number(b) -> a * x + b * x = (a + b) * x,
);

simplify := proc(p)(normalize(normalize(p, Expand), Collect));

print(simplify((p + q)^2));                                  // => p * p + q * q + 2 * p * q
print(simplify((p + q) * (p - q)) == simplify(p^2 - q^2));   // => true
print(list::length(summands(simplify((p + q + r + 1)^4))));  // => 35

// A false comparison is shown with its two sides computed. Only `normalize` rewrites them.
twice := proc(n)(2 * n);
R := rs(x)(
  size(a) = 1,
  twice(x) > 5 -> big(x) = yes,
  size(x) == 1 -> small(x) = yes,
  size(x) == 2 -> pair(x) = yes,
  size(x) != 1 -> other(x) = yes,
);
print(list::get(rules::explain(big(2), R), 1));    // => (2, fails(twice(2) > 5, 4 > 5))
print(list::get(rules::explain(small(a), R), 2));  // => (3, depends(fails(size(a) == 1), applies))
print(list::get(rules::explain(pair(a), R), 3));   // => (4, fails(size(a) == 2, 1 == 2))
print(list::get(rules::explain(other(a), R), 4));  // => (5, depends(applies, fails(size(a) != 1, 1 != 1)))

Sums := rs(x, y)(modulo(+, assoc, comm), size(x + y) = size(x) + size(y), size(x) = 1, size(x) < 3 -> few(x) = yes);
print(list::get(rules::explain(few(b + a + c), Sums), 2));  // => (3, fails(size(a + b + c) < 3, 3 < 3))

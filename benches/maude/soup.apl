// Takes 100,000 numbered operands out of a multiset, each when a counter names it.
R := rs(i, n)(
  modulo(&, assoc, comm),
  fill(0)             = item(0),
  fill(n)             = item(n) & fill(n - 1),
  item(i) & wanted(i) = wanted(i + 1),
);
print(normalize(fill(99999) & wanted(0), R));  // => wanted(100000)

// Adds 1 to an entry of a map, which is a multiset of 1,000 entries, a million times.
R := rs(k, v, m, n)(
  modulo(&, assoc, comm),
  fill(0)                  = entry(0, 0),
  fill(n)                  = entry(n, 0) & fill(n - 1),
  bump(k, entry(k, v) & m) = entry(k, v + 1) & m,
  run(0, m)                = get(7, m),
  run(n, m)                = run(n - 1, bump(n * 7 % 1000, m)),
  get(k, entry(k, v) & m)  = v,
);
print(normalize(run(1000000, fill(999)), R));  // => 1000

// Every state of ten philosophers, as a multiset.
Table := rs(i, j)(
  modulo(&, assoc, comm),
  thinks(i) & fork(i) = waits(i),
  j == (i + 1) % 10 -> waits(i) & fork(j) = eats(i),
  eats(i)             = leaves(i) & fork(i),
  leaves(i)           = thinks(i) & fork((i + 1) % 10),
);
start := thinks(0) & fork(0);
for i in 1..9 do start := start & thinks(i) & fork(i);
print(search::count(search::from(start, Table, rs()())));  // => 59048

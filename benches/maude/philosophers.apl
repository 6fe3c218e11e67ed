// Every state of ten philosophers who take their forks in either order, as a multiset.
R := rs(i, j, rest)(
  modulo(&, assoc, comm),
  thinks(i) & fork(i) = left(i),
  j == (i + 1) % 10 -> thinks(i) & fork(j) = right(i),
  j == (i + 1) % 10 -> left(i) & fork(j) = eats(i),
  right(i) & fork(i) = eats(i),
  eats(i) & rest = thinks(i) & fork(i) & fork((i + 1) % 10) & rest,
);
start := thinks(0) & fork(0);
for i in 1..9 do start := start & thinks(i) & fork(i);
seen := table::new();
table::insert(seen, normalize(start, rs()(modulo(&, assoc, comm))), ());
visited := 0;
while visited < table::size(seen) do (
  for later in summands(ndcs(table::key_at(seen, visited), R)) do table::insert(seen, later, ());
  visited := visited + 1
);
print(visited);  // => 59049

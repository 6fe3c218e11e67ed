// Dining philosophers as a multiset. A rule names only what it touches, and the rest of the table stays as it is.

SEATS := 5;
next := proc(i)((i + 1) % SEATS);

Table := rs(i, j, rest)(
  modulo(&, assoc, comm),
  left: thinks(i) & fork(i)                 = waits(i),
  right: j == next(i) -> waits(i) & fork(j) = eats(i),
  done: eats(i) & rest                      = thinks(i) & fork(i) & fork(next(i)) & rest,
);

start := thinks(0) & fork(0);
for i in 1..SEATS - 1 do start := start & thinks(i) & fork(i);

space := search::from(start, Table, rs()());
print(search::count(space), "states");  // => 82 states
print(search::finals(space));           // => [waits(0) & waits(1) & waits(2) & waits(3) & waits(4)]

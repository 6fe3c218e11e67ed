// Goes through each part of the engine that has unsafe code, to be run under valgrind.

// Enough live terms to move the heap several times and to bring on a full collection.
numbers := list::range(1, 900000);
assert(list::length(numbers) == 900000);
numbers := [];

// Old objects that point to young terms, strings of every alignment, and integers of many words.
names := table::new();
cells := array::new(100, none);
words := {};
for i in 1..20000 do (
  table::put(names, key(i % 500), string::repeat("x", i % 9));
  array::set(cells, i % 100, wide(i, i, i, i, i, 7 ^ (i % 90)));
  words := map::put(words, i % 300, pair(i, [i]))
);
assert(table::size(names) == 500 & array::get(cells, 0) is wide(20000, _, _, _, _, _) & map::size(words) == 300);

// Recursion too deep for the processor's stack, and a jump out of it.
Peano := rs(x, y)(add(z, y) = y, add(s(x), y) = s(add(x, y)), double(z) = z, double(s(x)) = s(s(double(x))));
deep := s(z);
for _ in 1..15 do deep := normalize(double(deep), Peano);
assert(term::size(normalize(add(deep, deep), Peano)) == 65537);
fall := proc(n)(if n == 0 then raise(bottom) else 1 + fall(n - 1));
assert((try fall(50000) catch (bottom = caught)) == caught & system::error_of(proc()(list::length(numbers) / 0)) is some(_));

// Code that is made, run and dropped.
for i in 1..40 do assert(normalize(f(i), rules::make([rule(1, true, f(?x), g(?x, i))])) == g(i, i));

// Sums as chains and as trees.
Sums := rs(i, a, b)(
  modulo(+, assoc, comm),
  fill(0) = n(0), fill(i) = n(i) + fill(i - 1),
  n(i) + at(i) = at(i + 1),
  count(a + b) = count(a) + count(b), count(a) = 1,
);
assert(normalize(fill(500) + at(0), Sums) == at(501) & normalize(count(fill(500)), Sums) == 501);

// Lists. The list comes first among the arguments, and positions count from 0.
strict;

/// What `for` can run over. The functions that only look through a list take any of these.
export sort Items[A] = List[A] | Set[A] | Array[A] | Map[Any, Any] | Table[Any, Any] | Int..Int;

/// `length(xs)` is the number of elements.
export length: (List[A]) -> Int := native::list::length;

/// `get(xs, i)` is the element at position `i`. It is an error if there is none.
export get: (List[A], Int) -> A := native::list::get;

/// `put(xs, i, x)` is `xs` with `x` at position `i`. It is an error if there is no such position.
export put: (List[A], Int, A) -> List[A] := native::list::put;

/// `last(xs)` is the last element of a list that is not empty.
export last: (List[A]) -> A := rs(x, xs)(
  last([x])       = x,
  last([_, ..xs]) = last(xs),
);

test "elements by position" (
  assert(length([]) == 0 & length([5, 6, 7]) == 3);
  assert(get([5, 6, 7], 0) == 5 & get([5, 6, 7], 2) == 7);
  assert(put([5, 6, 7], 1, 0) == [5, 0, 7]);
  assert(last([5, 6, 7]) == 7);
  assert(system::error_of(proc()(get([5], 1))) != none);
  assert(system::error_of(proc()(put([5], -1, 0))) != none);
);

/// `range(low, high)` lists the integers from `low` to `high`, both included.
export range := proc(low: Number, high: Number): List[Number] (
  if low > high then [] else [low, ..range(low + 1, high)]
);

/// `repeat(x, n)` lists `x` `n` times.
export repeat := proc(x: A, n: Number): List[A] (if n <= 0 then [] else [x, ..repeat(x, n - 1)]);

/// `reverse(xs)` has the elements in the opposite order.
export reverse: (List[A]) -> List[A] := native::list::reverse;

/// `take(xs, n)` is the first `n` elements, or all if there are fewer.
export take: (List[A], Number) -> List[A] := rs(x, xs, n)(
  take([], _)        = [],
  take([x, ..xs], n) = if n > 0 then [x, ..take(xs, n - 1)] else [],
);

/// `drop(xs, n)` is what follows the first `n` elements.
export drop: (List[A], Number) -> List[A] := rs(x, xs, n)(
  drop([], _)        = [],
  drop([x, ..xs], n) = if n > 0 then drop(xs, n - 1) else [x, ..xs],
);

/// `concat(lists)` joins a list of lists.
export concat: (List[List[A]]) -> List[A] := rs(xs, rest)(
  concat([])           = [],
  concat([xs, ..rest]) = xs ++ concat(rest),
);

test "making and cutting" (
  assert(range(2, 4) == [2, 3, 4] & range(1, 0) == []);
  assert(repeat("a", 2) == ["a", "a"] & repeat("a", 0) == []);
  assert(reverse([1, 2, 3]) == [3, 2, 1]);
  assert(take([1, 2, 3], 2) == [1, 2] & take([1], 5) == [1]);
  assert(drop([1, 2, 3], 2) == [3] & drop([1], 5) == []);
  assert(concat([[1], [], [2, 3]]) == [1, 2, 3]);
);

/// `map(xs, f)` lists `f(x)` for each element, calling `f` from left to right.
export map: (List[A], (A) -> B) -> List[B] := rs(x, xs, f)(
  map([], _)        = [],
  map([x, ..xs], f) = [f(x), ..map(xs, f)],
);

/// `flat_map(xs, f)` joins the lists `f(x)`.
export flat_map := proc(xs: List[A], f: (A) -> List[B]): List[B] (concat(map(xs, f)));

/// `filter(xs, holds)` keeps the elements of which `holds` is true.
export filter: (List[A], (A) -> Bool) -> List[A] := rs(x, xs, holds)(
  filter([], _)            = [],
  filter([x, ..xs], holds) = if holds(x) then [x, ..filter(xs, holds)] else filter(xs, holds),
);

/// `filter_map(xs, f)` lists each `y` for which `f(x)` is `some(y)` and not `none`.
export filter_map: (List[A], (A) -> Option[B]) -> List[B] := rs(x, xs, f)(
  filter_map([], _)        = [],
  filter_map([x, ..xs], f) = case f(x) of (some(?y) = [y, ..filter_map(xs, f)], none = filter_map(xs, f)),
);

/// `partition(xs, holds)` is the pair of the elements of which `holds` is true, and the others.
export partition := proc(xs: Items[A], holds: (A) -> Bool): (List[A], List[A]) (
  let (kept, others) := ([], []);
  for x in xs do if holds(x) then kept := [x, ..kept] else others := [x, ..others];
  (reverse(kept), reverse(others))
);

/// `fold(xs, start, f)` is `f(.. f(f(start, x0), x1) .., xn)`.
export fold: (List[A], B, (B, A) -> B) -> B := rs(x, xs, total, f)(
  fold([], total, _)        = total,
  fold([x, ..xs], total, f) = fold(xs, f(total, x), f),
);

/// `sum(numbers)` adds the elements. The sum of none is 0.
export sum := proc(numbers: List[Any])(fold(numbers, 0, proc(total, n)(total + n)));

test "transforming" (
  let is_even := proc(n)(n % 2 == 0);
  assert(map([1, 2], proc(n)(n * n)) == [1, 4]);
  assert(flat_map([1, 2], proc(n)([n, -n])) == [1, -1, 2, -2]);
  assert(filter([1, 2, 3, 4], is_even) == [2, 4]);
  assert(filter_map([1, 2, 4], proc(n)(if is_even(n) then some(n / 2) else none)) == [1, 2]);
  assert(partition([1, 2, 3, 4], is_even) == ([2, 4], [1, 3]));
  assert(fold([1, 2, 3], 0, proc(total, digit)(10 * total + digit)) == 123);
  assert(sum([1, 2, 3]) == 6 & sum([]) == 0);
);

/// `find(xs, holds)` is `some(x)` for the first element of which `holds` is true, or `none`.
export find := proc(xs: Items[A], holds: (A) -> Bool): Option[A] (
  for x in xs do if holds(x) then return some(x);
  none
);

/// `any(xs, holds)` tells whether `holds` is true of an element. It stops at the first.
export any := proc(xs: Items[A], holds: (A) -> Bool): Bool (
  for x in xs do if holds(x) then return true;
  false
);

/// `all(xs, holds)` tells whether `holds` is true of every element. It stops at the first exception.
export all := proc(xs: Items[A], holds: (A) -> Bool): Bool (
  for x in xs do if ~holds(x) then return false;
  true
);

/// `contains(xs, x)` tells whether `x` is an element.
export contains := proc(xs: Items[A], wanted: A): Bool (
  for x in xs do if x == wanted then return true;
  false
);

/// `position(xs, x)` is `some(i)` for the first position of `x`, or `none`.
export position := proc(xs: Items[A], wanted: A): Option[Int] (
  let i := 0;
  for x in xs do if x == wanted then return some(i) else i := i + 1;
  none
);

test "searching" (
  let is_large := proc(n)(n > 2);
  assert(find([1, 3, 4], is_large) == some(3) & find([1], is_large) == none);
  assert(any([1, 3], is_large) & ~any([], is_large));
  assert(all([], is_large) & all([3, 4], is_large) & ~all([3, 1], is_large));
  assert(contains([1, 2], 2) & ~contains([1, 2], 3));
  assert(position([7, 8, 8], 8) == some(1) & position([7], 8) == none);
);

/// `zip(xs, ys)` pairs the elements at equal positions, as far as the shorter list goes.
export zip: (List[A], List[B]) -> List[(A, B)] := rs(x, xs, y, ys)(
  zip([x, ..xs], [y, ..ys]) = [(x, y), ..zip(xs, ys)],
  zip([], _)                = [],
  zip(_, [])                = [],
);

/// `enumerate(xs)` lists the pairs `(position, element)`.
export enumerate := proc(xs: List[A]): List[(Int, A)] (numbered(xs, 0));

numbered := rs(x, xs, i)(
  numbered([], _)        = [],
  numbered([x, ..xs], i) = [(i, x), ..numbered(xs, i + 1)],
);

/// `product(lists)` lists every way to take one element from each list. The last varies fastest.
export product: (List[List[A]]) -> List[List[A]] := rs(xs, rest)(
  product([])           = [[]],
  product([xs, ..rest]) = (let tails := product(rest); [[x, ..tail] for x in xs for tail in tails]),
);

test "combining" (
  assert(zip([1, 2, 3], ["a", "b"]) == [(1, "a"), (2, "b")]);
  assert(enumerate(["a", "b"]) == [(0, "a"), (1, "b")]);
  assert(product([[1, 2], [3, 4]]) == [[1, 3], [1, 4], [2, 3], [2, 4]]);
  assert(product([[1], []]) == [] & product([]) == [[]]);
);

/// `sort(xs)` orders the elements by `term::compare`.
export sort: (List[A]) -> List[A] := native::list::sort;

/// `sort_by(xs, key)` orders the elements by `key(x)`. Those with equal keys keep their order.
export sort_by := proc(xs: List[A], key: (A) -> K): List[A] (
  [x for (_, (_, x)) in sort(zip(map(xs, key), enumerate(xs)))]
);

/// `unique(xs)` keeps the first occurrence of each element.
export unique := proc(xs: List[A]): List[A] (
  let seen := table::new();
  filter(xs, proc(x)(table::insert(seen, x, true)))
);

/// `group_by(xs, key)` lists the pairs `(k, elements whose key is k)`, in order of first occurrence.
export group_by := proc(xs: Items[A], key: (A) -> K): List[(K, List[A])] (
  let groups := table::new();
  for x in xs do (
    let k := key(x);
    table::put(groups, k, [x, ..table::get_or(groups, k, [])])
  );
  [(k, reverse(members)) for (k, members) in groups]
);

test "ordering and grouping" (
  assert(sort([3, "a", 1 / 2, 1, 3]) == [1 / 2, 1, 3, 3, "a"]);
  assert(sort_by([31, 12, 21, 40], proc(n)(n % 10)) == [40, 31, 21, 12]);
  assert(unique([2, 1, 2, 3, 1]) == [2, 1, 3]);
  assert(group_by([1, 2, 3, 5], proc(n)(n % 2)) == [(1, [1, 3, 5]), (0, [2])]);
);

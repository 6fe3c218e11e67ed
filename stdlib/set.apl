// Immutable sets, written `#{a, b}`. Elements are listed in the order of `term::compare`.
strict;

/// `has(s, x)` tells whether `x` is an element.
export has: (Set[A], A) -> Bool := native::set::has;

/// `size(s)` is the number of elements.
export size: (Set[A]) -> Int := native::set::size;

/// `add(s, x)` is `s` with the element `x`.
export add: (Set[A], A) -> Set[A] := native::set::add;

/// `remove(s, x)` is `s` without the element `x`.
export remove: (Set[A], A) -> Set[A] := native::set::remove;

/// `to_list(s)` lists the elements.
export to_list: (Set[A]) -> List[A] := native::set::to_list;

/// `from_list(xs)` is the set of a list's elements.
export from_list: (List[A]) -> Set[A] := native::set::from_list;

test "elements" (
  assert(has(#{1, 2}, 2) & ~has(#{1, 2}, 3));
  assert(size(#{1, 2, 1}) == 2 & size(#{}) == 0);
  assert(add(#{1}, 2) == #{2, 1} & add(#{1}, 1) == #{1});
  assert(remove(#{1, 2}, 1) == #{2} & remove(#{1}, 2) == #{1});
  assert(to_list(from_list([3, 1, 3, 2])) == [1, 2, 3]);
);

/// `union(s, t)` has the elements of either set.
export union: (Set[A], Set[A]) -> Set[A] := native::set::union;

/// `intersection(s, t)` has the elements of both sets.
export intersection: (Set[A], Set[A]) -> Set[A] := native::set::intersection;

/// `difference(s, t)` has the elements of `s` that are not in `t`.
export difference: (Set[A], Set[A]) -> Set[A] := native::set::difference;

/// `is_subset(s, t)` tells whether every element of `s` is in `t`.
export is_subset := proc(s: Set[A], t: Set[A]): Bool (intersection(s, t) == s);

test "algebra" (
  assert(union(#{1, 2}, #{2, 3}) == #{1, 2, 3});
  assert(intersection(#{1, 2}, #{2, 3}) == #{2});
  assert(difference(#{1, 2}, #{2, 3}) == #{1});
  assert(is_subset(#{}, #{1}) & is_subset(#{1}, #{1}) & ~is_subset(#{1, 2}, #{1}));
);

// Mutable arrays that can grow. Positions count from 0, and one out of range is an error.
strict;
marks a, b;

/// `new(size, fill)` is an array of `size` copies of `fill`.
export new: (Int, A) -> Array[A] := native::array::new;

/// `from_list(xs)` is an array of these elements.
export from_list: (List[A]) -> Array[A] := native::array::from_list;

/// `to_list(xs)` lists the elements.
export to_list: (Array[A]) -> List[A] := native::array::to_list;

/// `size(xs)` is the number of elements.
export size: (Array[A]) -> Int := native::array::size;

/// `get(xs, i)` is the element at position `i`.
export get: (Array[A], Int) -> A := native::array::get;

/// `set(xs, i, x)` replaces the element at position `i`.
export set: (Array[A], Int, A) -> () := native::array::set;

/// `push(xs, x)` adds `x` at the end.
export push: (Array[A], A) -> () := native::array::push;

/// `pop(xs)` removes the last element and gives it. It is an error if there is none.
export pop: (Array[A]) -> A := native::array::pop;

test "arrays" (
  let xs := new(2, a);
  set(xs, 1, b);
  push(xs, 3);
  assert(to_list(xs) == [a, b, 3] & size(xs) == 3 & get(xs, 1) == b & pop(xs) == 3 & size(xs) == 2);
  assert(get(from_list([a]), 0) == a & system::error_of(proc()(get(xs, 2))) != none);
);

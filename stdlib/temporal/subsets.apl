// Sets of the states of a graph, as integers with a bit for each. A million states take one operation to join.
strict;

/// The bit `n` says whether the state with that number is a member.
export sort Subset = Int;

// The bits of an integer that the engine holds without allocating.
WORD := 30;

/// The set of the numbers, all below `size`, that `fill(add)` adds.
export gathered := proc(size: Int, fill: ((Int) -> Any) -> Any): Subset (
  let words := array::new(math::div(size, WORD) + 1, 0);
  fill(proc(n)(
    let k := math::div(n, WORD);
    array::set(words, k, math::bit_or(array::get(words, k), math::shift_left(1, n % WORD)))
  ));
  let joined := proc(first, count)(
    let half := math::div(count, 2);
    if half == 0 then array::get(words, first)
    else joined(first, half) + math::shift_left(joined(first + half, count - half), WORD * half)
  );
  joined(0, array::size(words))
);

/// The members of a set, in order.
export members := proc(subset: Subset): Array[Int] (
  let found := array::from_list([]);
  let gather := proc(bits, first)(
    let half := math::div(math::bit_length(bits), 2);
    if 2 * half < WORD then (
      for k in 0..2 * half do if math::bit_and(math::shift_right(bits, k), 1) == 1 then array::push(found, first + k)
    ) else (
      let high := math::shift_right(bits, half);
      gather(bits - math::shift_left(high, half), first);
      gather(high, first + half)
    )
  );
  gather(subset, 0);
  found
);

/// Calls a function with each number in an array. A `for` over the array would first make a list of them.
export each := proc(numbers: Array[Int], visit: (Int) -> Any)(
  for k in 0..array::size(numbers) - 1 do visit(array::get(numbers, k))
);

/// The function that tells whether a number below `size` is a member.
export membership := proc(size: Int, subset: Subset): (Int) -> Bool (
  let flags := array::new(size, false);
  each(members(subset), proc(n)(array::set(flags, n, true)));
  proc(n)(array::get(flags, n))
);

test "a set has the members that it is given" (
  for given in [[], [0], [29, 30], [0, 31, 59, 60, 61, 499], list::range(0, 499)] do (
    let subset := gathered(500, proc(add)(for n in given do add(n)));
    assert(array::to_list(members(subset)) == given);
    assert(list::filter(list::range(0, 499), membership(500, subset)) == given)
  )
);

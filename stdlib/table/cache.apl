// Tables that keep what has been worked out.
strict;

/// The value of a key in a table. If there is none yet, it is `compute()`, which the table then keeps.
export cached := proc(known, key, compute)(
  if table::get(known, key) is some(?found) then return found;
  let found := compute();
  table::put(known, key, found);
  found
);

/// A table from each element of a list without repeats to its position. It is made once for each list, and is for those
/// that may be long and are searched often.
export positions := rules::memo(proc(elements)(
  let found := table::new();
  for element in elements do table::put(found, element, table::size(found));
  found
));

test "nothing is worked out twice" (
  let known := table::new();
  assert(cached(known, 1, proc()(none)) == none & cached(known, 1, proc()(2)) == none);
  assert(table::entries(positions([7, 5])) == [(7, 0), (5, 1)] & positions([7, 5]) == positions([7, 5]));
);

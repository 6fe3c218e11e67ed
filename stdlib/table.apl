// Mutable hash tables, keyed by any term. Entries keep the order of their insertion and have positions from 0,
// so one table can be both the visited set and the queue of a breadth-first search.
strict;
marks a, b, c;

/// `new()` is an empty table.
export new: () -> Table[K, V] := native::table::new;

/// `get(t, key)` is `some(value)` or `none`.
export get: (Table[K, V], K) -> Option[V] := native::table::get;

/// `get_or(t, key, default)` is the value for `key`, or else `default`.
export get_or: (Table[K, V], K, V) -> V := native::table::get_or;

/// `has(t, key)` says whether there is an entry for `key`.
export has: (Table[K, V], K) -> Bool := native::table::has;

/// `put(t, key, value)` adds an entry, or replaces the value of one.
export put: (Table[K, V], K, V) -> () := native::table::put;

/// `insert(t, key, value)` adds an entry only if there is none for `key`, and says whether it did.
export insert: (Table[K, V], K, V) -> Bool := native::table::insert;

/// `remove(t, key)` removes an entry, and says whether there was one. The later entries move down a position.
export remove: (Table[K, V], K) -> Bool := native::table::remove;

/// `clear(t)` removes every entry.
export clear: (Table[K, V]) -> () := native::table::clear;

/// `size(t)` is the number of entries.
export size: (Table[K, V]) -> Int := native::table::size;

test "entries" (
  let t := new();
  assert(insert(t, a, 1) & ~insert(t, a, 2) & get(t, a) == some(1) & get(t, b) == none);
  put(t, a, 3);
  assert(get_or(t, a, 0) == 3 & get_or(t, b, 0) == 0 & has(t, a) & size(t) == 1);
  assert(remove(t, a) & ~remove(t, a) & ~has(t, a));
  put(t, b, 1);
  clear(t);
  assert(size(t) == 0);
);

/// `keys(t)` lists the keys by position.
export keys: (Table[K, V]) -> List[K] := native::table::keys;

/// `values(t)` lists the values by position.
export values: (Table[K, V]) -> List[V] := native::table::values;

/// `entries(t)` lists the `(key, value)` pairs by position.
export entries := proc(t: Table[K, V]): List[(K, V)] (size(t); native::core::elements(t));

/// `key_at(t, i)` is the key at position `i`.
export key_at: (Table[K, V], Int) -> K := native::table::key_at;

/// `value_at(t, i)` is the value at position `i`.
export value_at: (Table[K, V], Int) -> V := native::table::value_at;

/// `index_of(t, key)` is the position of the entry for `key`, or -1.
export index_of: (Table[K, V], K) -> Int := native::table::index_of;

test "positions" (
  let t := new();
  for key in [c, a, [b], b] do put(t, key, size(t));
  remove(t, a);
  assert(keys(t) == [c, [b], b] & values(t) == [0, 2, 3] & entries(t) == [(c, 0), ([b], 2), (b, 3)]);
  assert(key_at(t, 1) == [b] & value_at(t, 2) == 3 & index_of(t, b) == 2 & index_of(t, a) == -1);
);

test "positions agree with a list, whatever comes and goes" (
  let (t, order, dice) := (new(), [], random::new(1));
  for round in 1..3000 do (
    let key := [random::int(dice, 0, 1 + round % 90)];
    if remove(t, key) then order := list::filter(order, proc(other)(other != key))
    else (put(t, key, -round); order := order ++ [key]);
    assert(size(t) == list::length(order));
    if order == [] then continue;
    let i := random::int(dice, 0, size(t) - 1);
    assert(key_at(t, i) == list::get(order, i) & index_of(t, key_at(t, i)) == i);
    assert(get(t, key_at(t, i)) == some(value_at(t, i)) & (round % 500 != 0 | keys(t) == order))
  )
);

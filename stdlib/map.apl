// Immutable maps, written `{key: value}`. Any term can be a key. Keys are listed in the order of `term::compare`.
strict;

/// `get(m, key)` is `some(value)`, or `none` if the key is absent.
export get: (Map[K, V], K) -> Option[V] := native::map::get;

/// `get_or(m, key, default)` is the key's value, or `default` if it is absent.
export get_or: (Map[K, V], K, V) -> V := native::map::get_or;

/// `at(m, key)` is the key's value. It is an error if the key is absent.
export at: (Map[K, V], K) -> V := native::map::at;

/// `has(m, key)` tells whether the key is present.
export has: (Map[K, V], K) -> Bool := native::map::has;

/// `size(m)` is the number of keys.
export size: (Map[K, V]) -> Int := native::map::size;

test "looking up" (
  let m := {"a": 1, [2]: 2};
  assert(get(m, [2]) == some(2) & get(m, "b") == none);
  assert(get_or(m, "a", 0) == 1 & get_or(m, "b", 0) == 0);
  assert(at(m, "a") == 1 & system::error_of(proc()(at(m, "b"))) != none);
  assert(has(m, "a") & ~has(m, 1));
  assert(size(m) == 2 & size({}) == 0);
);

/// `put(m, key, value)` is `m` with the key set to the value.
export put: (Map[K, V], K, V) -> Map[K, V] := native::map::put;

/// `remove(m, key)` is `m` without the key.
export remove: (Map[K, V], K) -> Map[K, V] := native::map::remove;

/// `merge(m, other)` has the entries of both. Where both have a key, `other` wins.
export merge := proc(m: Map[K, V], other: Map[K, V]): Map[K, V] (
  for (key, value) in entries(other) do m := put(m, key, value);
  m
);

test "changing" (
  assert(put({1: 2}, 3, 4) == {3: 4, 1: 2} & put({1: 2}, 1, 5) == {1: 5});
  assert(remove({1: 2, 3: 4}, 1) == {3: 4} & remove({1: 2}, 7) == {1: 2});
  assert(merge({1: 2, 3: 4}, {3: 5, 6: 7}) == {1: 2, 3: 5, 6: 7});
);

/// `entries(m)` lists the pairs `(key, value)`.
export entries: (Map[K, V]) -> List[(K, V)] := native::map::entries;

/// `keys(m)` lists the keys.
export keys := proc(m: Map[K, V]): List[K] ([key for (key, _) in entries(m)]);

/// `values(m)` lists the values, in the order of their keys.
export values := proc(m: Map[K, V]): List[V] ([value for (_, value) in entries(m)]);

/// `from_list(pairs)` is the map of a list of `(key, value)`. Of two pairs with one key, the later wins.
export from_list: (List[(K, V)]) -> Map[K, V] := native::map::from_list;

/// `map_values(m, f)` replaces each value `v` by `f(v)`.
export map_values := proc(m: Map[K, V], f: (V) -> W): Map[K, W] ({key: f(value) for (key, value) in entries(m)});

test "maps and lists" (
  let m := from_list([(2, "x"), (1, "b"), (2, "a")]);
  assert(entries(m) == [(1, "b"), (2, "a")]);
  assert(keys(m) == [1, 2] & values(m) == ["b", "a"]);
  assert(map_values(m, proc(text)(text ++ "!")) == {1: "b!", 2: "a!"});
);

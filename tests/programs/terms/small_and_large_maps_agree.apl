// A small map with symbols as keys is stored in another way than the rest. No order of changes may show that.
symbols: List[Symbol] := [term::symbol("k\(i)") for i in 1..36];
dice := random::new(7);
for keys in [list::take(symbols, 4), symbols, [1, "s", f(x), ..list::take(symbols, 3)], [0, ..symbols]] do (
  let (m, model) := ({}, table::new());
  for round in 1..1500 do (
    let key := keys#(random::int(dice, 0, list::length(keys) - 1));
    if random::int(dice, 0, 99) < (if round % 600 < 400 then 88 else 15)
    then (m := map::put(m, key, [round % 3]); table::put(model, key, [round % 3]))
    else (m := map::remove(m, key); table::remove(model, key));
    assert(m == map::from_list(table::entries(model)) & map::entries(m) == list::sort(table::entries(model)));
    assert(map::size(m) == table::size(model) & map::get(m, key) == table::get(model, key));
    assert(term::from_bytes(term::to_bytes(m)) == some(m) & m is Map[Any, List[Int]]);
    assert(m == {} | ~(m is Map[Any, Int]))
  )
);

built := proc(x, y)([{b: x, a: y}, {a: x, a: y}, {a: x, 1: y}, map::put(map::put(map::put({}, b, x), a, y), b, y)]);
print(built(1, 2));  // => [{a: 2, b: 1}, {a: 2}, {1: 2, a: 1}, {a: 2, b: 2}]
print(built(1, 2) == [{a: 2, b: 1}, {a: 2}, {1: 2, a: 1}, {a: 2, b: 2}]);  // => true
print((proc(x)(map::put(map::put({}, a, x), b, (x := 2; x))))(1));  // => {a: 1, b: 2}

// In this term `p` stands 4,181 times.
t := (proc(a, b)(for _ in 1..19 do (let c := f(a, b); a := b; b := c); b))(p, q);

count := 0;
tick := proc()(count := count + 1; r);
normalize(t, rs()(p = tick()));
print(count);  // => 4181

cells := array::new(0, 0);
strategy::nbt(t, rs()(p = (array::push(cells, 1); r)));
print(array::size(cells));  // => 4181

// What was computed before an effect is not used after it.
seen := table::new();
R := rs()(p = table::size(seen), switch = (table::put(seen, 1, 1); done));
print(normalize(g(t, switch, t), R) == g(normalize(t, rs()(p = 0)), done, normalize(t, rs()(p = 1))));  // => true

R := rs()("a" = text, 1.5 = fraction, 10000000000 = large, [] = nothing, {a: 1} = mapping, #{1} = single, () = unit);
print(list::map(["a", 3 / 2, 10^10, [], {a: 1}, #{1}, ()], R));
// => [text, fraction, large, nothing, mapping, single, unit]

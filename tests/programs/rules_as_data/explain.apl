explain := proc(t, R)(for (label, verdict) in rules::explain(t, R) do print(label, verdict));

// A condition may call on the system's own symbols, and on functions.
explain(f(s(z)), rs(x)(even(z) = true, even(x) -> f(x) = yes, x is s(?y) & is_number(y) -> f(x) = yes));
// => 1 mismatch([], even(z), f(s(z)))
// => 2 fails(even(s(z)))
// => 3 fails(is_number(z))

explain(f([1, 2]), rs(x)(f([x]) = x, f([_, 3]) = no, f([_, ..[]]) = no, f([x, ..?_rest]) = raise(never_run(x))));
// => 1 mismatch([0], [?x], [1, 2])
// => 2 mismatch([0, 1], 3, 2)
// => 3 mismatch([0], [_], [1, 2])
// => 4 applies

wanted := 5;
explain(g(1, 2), rs(h, x)(h(x, x) = x, g($wanted, _) = no, ~(x is ?y & y == 1) -> g(x, _) = x));
// => 1 unequal(?x, 1, 2)
// => 2 mismatch([0], 5, 1)
// => 3 fails(~(1 is ?y & ?y == 1))

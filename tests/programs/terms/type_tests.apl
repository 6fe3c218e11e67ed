samples := [1, 1 / 2, "s", s, ?s, [s], s(s)];
for is_kind in [is_number, is_int, is_string, is_symbol, is_var, is_list] do print(list::filter(samples, is_kind));
// => [1, 1/2]
// => [1]
// => ["s"]
// => [s]
// => [?s]
// => [[s]]

print(list::sort([[], f(a), ?x, a, "a", 1]));           // => [1, "a", a, ?x, f(a), []]
print(list::sort([#{1}, {1: 1}, [1]]));                 // => [[1], {1: 1}, #{1}]
t := table::new();
print(list::sort([t, print, #{}]) == [#{}, print, t]);  // => true

// options: --native-at-once
cells := table::new();
table::put(cells, b, 5);
subjects := [{b: 1}, {a: 0, b: 2}, {b: 3, c: b}, {b: 4, 1: 0}, cells, {a: b, b: 6, c: 0}];
read := proc(subject)(subject#b);  // error: the map has no key `b`
print([read(subject) for subject in subjects for _ in 1..2]);  // => [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]
read({a: b, c: b, d: b});

samples := [
  -7, 1 / 3, -1 / 3, '(1 / 3), term::build(-, [7]), term::build(-, [-7]), a.(1).(2), (1)..(2), x^(-1), x - -y,
  - -x, ~~x,
  "a\n\"\\", `if`, `a b`, ``, ?x, (), (a, b), e[u], (a.b)[c], [a, [b]], {a: {b: c}}, #{-1, a}, '(x != y), '(1 + 2),
  term::build(+, [+, +]), term::build(-, [a, b, c]), term::build(~, [a, b]), f(+), a ⊕ b, `1`, `_`, [a, ..?rest],
];
print(list::filter(samples, proc(t)(term::parse(term::show(t)) != t)));  // => []

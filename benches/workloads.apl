// The workloads of engine.rs.

// Terms that were built before are only looked up, so each round starts from a new leaf.
round := 0;

/// Builds a chain of new nodes.
export construction := proc()(
  round := round + 1;
  let chain := leaf(round);
  for i in 1..100000 do chain := node(i, chain);
  term::arg(chain, 0)
);

weight := rs(x, y)(
  weight(neg(neg(x)))        = weight(x),
  weight(neg(x))             = 1 + weight(x),
  weight(sum(x, x))          = 2 * weight(x),
  weight(sum(number(0), y))  = weight(y),
  weight(sum(x, y))          = weight(x) + weight(y),
  weight(product(x, y))      = weight(x) + weight(y),
  x < 0 -> weight(number(x)) = 0,
  weight(number(_))          = 1,
);

formula := rs(n)(
  formula(0) = number(1),
  formula(n) = sum(neg(neg(formula(n - 1))), product(formula(n - 1), sum(number(0), number(-n)))),
);
subject := formula(8);

/// Takes a formula apart, again and again, and builds nothing.
export matching := proc()(
  let total := 0;
  for _ in 1..1000 do total := total + weight(subject);
  total
);

Factorial := rs(m, n)(
  add(z, n)       = n,
  add(s(m), n)    = s(add(m, n)),
  times(z, _)     = z,
  times(s(m), n)  = add(n, times(m, n)),
  factorial(z)    = s(z),
  factorial(s(n)) = times(s(n), factorial(n)),
);

/// The factorial of 8 in unary.
export normalization := proc()(term::size(normalize(factorial(s(s(s(s(s(s(s(s(z))))))))), Factorial)));

Counters := rs(a, b, c)(
  a < 26 -> at(a, b, c) = first.at(a + 1, b, c),
  b < 26 -> at(a, b, c) = second.at(a, b + 1, c),
  c < 26 -> at(a, b, c) = third.at(a, b, c + 1),
  at(a, b, c)           = turn.at(b, c, a),
);

/// Visits every state of three counters, breadth first.
export choice := proc()(
  let seen := table::new();
  table::insert(seen, at(0, 0, 0), ());
  let visited := 0;
  while visited < table::size(seen) do (
    for (_.next) in summands(ndcs(table::key_at(seen, visited), Counters)) do table::insert(seen, next, ());
    visited := visited + 1
  );
  visited
);

unknowns := list::map(list::range(0, 2000), proc(i)(term::var(string::concat(["v", i]))));
later := list::drop(unknowns, 1);
doubled := list::map(list::take(unknowns, 2000), proc(v)(pair(v, v)));

/// Binds each variable to a pair of the one before. As a tree, the solution has 2^2000 nodes.
export unification := proc()(case unify(later, doubled) of (some(?solution) = map::size(solution)));

text := term::show(list::map(list::range(1, 10000), proc(i)(entry(i, "name", a + b * c))));

/// Reads a list of records.
export parsing := proc()(list::length(term::parse(text)));

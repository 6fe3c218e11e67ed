// The small-step semantics of a language with threads, and a search of all its runs.
//
// A program is `skip`, `assign(x, e)`, `p . q` (one after the other), `p || q` (interleaved), `branch(e, p, q)`,
// `loop(e, p)`, or `await(e, p)`, which waits until `e` is true and then runs `p` without interruption.
// A configuration `p[memory]` is a program with a map from variables to numbers.

value := rs(e, memory)(
  is_symbol(e) & map::has(memory, e) -> value(e, memory) = memory#(e),
  value(e, memory) = can(term::map_args(e, proc(operand)(value(operand, memory)))),
);

/// The configurations one step on. `ndcs` applies every rule that fits, so this is where threads race.
successors := proc(configuration)(summands(ndcs(configuration, Step)));

/// One step of a part `p`, put back into the whole program by `around`.
inside := proc(p, memory, around)(choice([around(q)[after] for q[after] in successors(p[memory])]));

choice := rs(c, rest)([] = 0, [c] = c, [c, ..rest] = c + choice(rest));

Step := rs(x, e, p, q, m)(
  assign(x, e)[m]               = skip[map::put(m, x, value(e, m))],
  branch(e, p, q)[m]            = (if value(e, m) then p else q)[m],
  loop(e, p)[m]                 = branch(e, p.loop(e, p), skip)[m],
  value(e, m) -> await(e, p)[m] = choice([skip[after] for after in outcomes(p, m)]),

  (skip.q)[m] = q[m],
  (p.q)[m]    = inside(p, m, proc(rest)(rest.q)),

  (skip || skip)[m] = skip[m],
  (p || q)[m]       = inside(p, m, proc(rest)(rest || q)),
  (p || q)[m]       = inside(q, m, proc(rest)(p || rest)),
);

/// The configurations that can be reached, breadth first. A table keeps its order, so it is the queue as well.
reachable := proc(start)(
  let seen := table::new();
  table::put(seen, start, true);
  let visited := 0;
  while visited < table::size(seen) do (
    for configuration in successors(table::key_at(seen, visited)) do table::insert(seen, configuration, true);
    visited := visited + 1
  );
  table::keys(seen)
);

/// The memories with which a program can end.
outcomes := proc(p, memory)(list::sort([m for c in reachable(p[memory]) if c is skip[?m]]));

/// The configurations that have not ended and cannot go on.
deadlocks := proc(p, memory)([c for c in reachable(p[memory]) if ~(c is skip[_]) & successors(c) == []]);

Factorial := loop(n > 0, assign(f, f * n).assign(n, n - 1));
print(outcomes(Factorial, {n: 5, f: 1}));  // => [{f: 120, n: 0}]

// Two threads add 1 to n, each through a variable of its own. An update can be lost, unless there is a lock.
increment := proc(own)(assign(own, n).assign(n, own + 1));
locked := proc(lock, p)(await(lock < 1, assign(lock, 1)).p.assign(lock, 0));
totals := proc(p)(#{memory#n for memory in outcomes(p, {n: 0, l: 0})});

print(totals(increment(a) || increment(b)));                        // => #{1, 2}
print(totals(locked(l, increment(a)) || locked(l, increment(b))));  // => #{2}

test "locks taken in opposite orders can deadlock" (
  let both := proc(first, second)(locked(first, locked(second, skip)));
  assert(deadlocks(both(k, l) || both(k, l), {k: 0, l: 0}) == []);
  assert(deadlocks(both(k, l) || both(l, k), {k: 0, l: 0}) is [_[{k: 1, l: 1}]]);
);

test "an endless loop has no outcome" (
  assert(outcomes(loop(true, assign(n, 1 - n)), {n: 0}) == []);
);

// A small concurrent imperative language, and a search through its interleavings that finds a lost update.
//
// A state is `state(left || right, memory)`, for two threads. A thread is a list of statements: `set(x, e)`,
// `when(e, statements)`, `loop(e, statements)`, `lock(m)` and `unlock(m)`.
marks set;

// Reading a variable is one step and writing it is another, as on a real machine.
is_value := proc(e)(is_number(e) | e == true | e == false);

read_one := rs(x, op, a, b, memory)(
  is_symbol(x) -> read_one(x, memory)       = memory#(x),
  is_value(a) -> read_one(op(a, b), memory) = can(term::build(op, [a, read_one(b, memory)])),
  read_one(op(a, b), memory)                = can(term::build(op, [read_one(a, memory), b])),
);

Thread := rs(x, e, body, rest, memory)(
  read: ~is_value(e) -> ([set(x, e), ..rest], memory)          = ([set(x, read_one(e, memory)), ..rest], memory),
  write: is_value(e) -> ([set(x, e), ..rest], memory)          = (rest, map::put(memory, x, e)),
  read: ~is_value(e) -> ([when(e, body), ..rest], memory)      = ([when(read_one(e, memory), body), ..rest], memory),
  acquire: ~map::has(memory, x) -> ([lock(x), ..rest], memory) = (rest, map::put(memory, x, held)),
  release: ([unlock(x), ..rest], memory)                       = (rest, map::remove(memory, x)),
);

Interleaving := rs(p, q, memory, action, next, changed)(
  left: rules::results((p, memory), Thread) is [(action, (next, changed))] ->
    state(p || q, memory) = state(next || q, changed),
  right: rules::results((q, memory), Thread) is [(action, (next, changed))] ->
    state(p || q, memory) = state(p || next, changed),
);

// What the other thread cannot observe is an equation, and adds no states.
Control := rs(p, q, memory)(
  unfolded(p) != p | unfolded(q) != q -> state(p || q, memory) = state(unfolded(p) || unfolded(q), memory),
  [] || [] = finished,
);

unfolded := rs(e, body, rest, p)(
  [when(true, body), ..rest] = body ++ rest,
  [when(false, _), ..rest]   = rest,
  [loop(e, body), ..rest]    = [when(e, body ++ [loop(e, body)]), ..rest],
  p                          = p,
);

run := proc(p, q, memory)(search::from(state(p || q, memory), Interleaving, Control));

// Two deposits of 10, and one of them can vanish.
deposit := [set(balance, balance + 10)];
racing := run(deposit, deposit, {balance: 0});
print(search::finals(racing));  // => [state(finished, {balance: 20}), state(finished, {balance: 10})]

let some(steps) := search::path(racing, state(finished, {balance: 10}));
for step(thread, bindings, state(_, memory)) in steps do print(thread, bindings#(?action), memory);
// => left read {balance: 0}
// => right read {balance: 0}
// => left write {balance: 10}
// => right write {balance: 10}

// With a lock, every run ends with both.
guarded := [lock(account)] ++ deposit ++ [unlock(account)];
print(search::holds(run(guarded, guarded, {balance: 0}), AF(matches(state(finished, {balance: 20})))));  // => true

// Two threads that each add 1 three times can leave as little as 2.
counting := proc(i)([loop(i < 3, [set(total, total + 1), set(i, i + 1)])]);
ends := search::finals(run(counting(j), counting(k), {total: 0, j: 0, k: 0}));
print(list::sort([memory#total for state(_, memory) in ends]));  // => [2, 3, 4, 5, 6]

// How many seeded faults the test cases of each `--cover` find. Run it from the root of the repository.
//
// A mutant has one change in the precondition or the postcondition of one protocol. It stands for a faulty program,
// and is killed if it cannot perform the traces that were generated from the right specification. A mutant with the
// same state graph as the original cannot be killed, and is not counted.
marks protocol, mistake, rejected, fails;

EXAMPLES := [
  ("philosophers", {N: 3}), ("peterson", {N: 2}), ("alternating_bit", {}), ("telephone", {}), ("two_phase", {N: 2}),
  ("ticket_lock", {N: 2}),
];
COVERS := [protocols, pairs, conditions, boundaries];

// What a part may be mistaken for.
slips := rs(a, b, n)(
  a & b          = [a, b, term::build(|, [a, b])],
  a | b          = [a, b, term::build(&, [a, b])],
  a < b          = [term::build(<=, [a, b]), term::build(!=, [a, b])],
  a > b          = [term::build(>=, [a, b]), term::build(!=, [a, b])],
  a <= b         = [term::build(<, [a, b]), (a = b)],
  a >= b         = [term::build(>, [a, b]), (a = b)],
  (a = b)        = [term::build(<=, [a, b]), term::build(>=, [a, b])],
  is_int(n) -> n = [n - 1, n + 1],
  _              = [],
);

replaced := proc(items, k, others)(list::take(items, k) ++ others ++ list::drop(items, k + 1));

// The terms that differ from one by one slip.
variants := proc(t)(slips(t) ++ [
  term::build(term::head(t), replaced(term::args(t), k, [other]))
  for (k, part) in list::enumerate(term::args(t)) for other in variants(part)
]);

mutants := proc(specification)([
  replaced(specification, k, [protocol(name, parameters, key, p, events, q)])
  for (k, d) in list::enumerate(specification) if d is protocol(?name, ?parameters, ?key, ?pre, ?events, ?post)
  for (p, q) in [(other, post) for other in variants(pre)] ++ [(pre, other) for other in variants(post)]
      ++ [(pre, replaced(post, i, [])) for i in 0..list::length(post) - 1]
]);

// The steps of a system and whether one can fail, or `none` if it is no specification.
behaviour := proc(specification)(try (
  let space := vfs::explore(specification, {});
  let steps := #{(vfs::state(space, from), step, vfs::state(space, to)) for (from, step, to) in vfs::edges(space)};
  some((steps, vfs::verdicts(vfs::check(specification, {}))#range))
) catch (mistake(_, _, _) = none, rejected(_) = none));

is_killed := proc(mutant, suite)(list::contains(map::values(vfs::verdicts(vfs::scenario(mutant, suite, {}))), fails));

row := proc(name, cells)(print("| \(name) | \(string::join(cells, " | ")) |"));

row("example", ["mutants", ..COVERS]);
totals := array::new(1 + list::length(COVERS), 0);
for (name, constants) in EXAMPLES do (
  let whole := vfs::load("examples/protocols/\(name).bp");
  for (constant, value) in constants do whole := vfs::with_constant(whole, constant, value);
  let right := [d for d in whole if ~(d is temporal(_, _))];
  let expected := behaviour(right);
  let faulty := [m for m in list::unique(mutants(right)) if behaviour(m) is some(?own) & some(own) != expected];
  let suites := [vfs::traces(right, {'cover: cover}) for cover in COVERS];
  let counts := [list::length(faulty), ..[list::length([m for m in faulty if is_killed(m, s)]) for s in suites]];
  for (k, count) in list::enumerate(counts) do array::set(totals, k, totals#(k) + count);
  row(name, counts)
);
row("all", array::to_list(totals));

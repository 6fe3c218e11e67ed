// The behaviour algebra, given by one operation: `expand` brings a behaviour to the form a1.u1 + .. + an.un + e.
strict;
marks Delta, Bottom, definitions, permutable, insertion, combine, seq;
import agents::{World, Move};

/// The summands of a head normal form.
export sort Form = List[Any];

/// The sum of a list of behaviours, in a fixed order and without repeats or `0`.
export sum := proc(behaviours: List[Any])(
  case list::sort(list::unique(list::flat_map(behaviours, summands))) of (
    []                = 0,
    [?first, ..?rest] = list::fold(rest, first, proc(u, v)(u + v)),
  )
);

/// The summands of the head normal form of `u`: prefixed behaviours, `Delta`, `Bottom` and undefined names.
export expand := proc(u, world: World): Form (summands(sum(parts(u, world, #{}))));

/// The pairs `(a, v)` such that `u` can perform `a` and become `v`.
export transitions := proc(u, world: World): List[Move] (moves(expand(u, world)));

/// The summands of the head normal form of `u` that perform no action.
export endings := proc(u, world: World): Form (constants(expand(u, world)));

moves := proc(form: Form): List[Move] ([(a, u) for summand in form if summand is ?a.?u]);

constants := proc(form: Form): Form ([u for u in form if ~(u is _._)]);

// `open` holds what is being unfolded. To meet it again before an action is to diverge: the least fixed point.
parts: (Any, World, Set[Any]) -> Form := rs(u, v, a, e, world, open)(
  parts(0, _, _)                = [],
  parts(Delta, _, _)            = [Delta],
  parts(Bottom, _, _)           = [Bottom],
  parts(a.u, _, _)              = [a.u],
  parts(u + v, world, open)     = parts(u, world, open) ++ parts(v, world, open),
  parts(u || v, world, open)    = interleaved(u, v, parts(u, world, open), parts(v, world, open), world),
  parts(u * v, world, open)     = partially_sequential(u, v, world, open),
  parts(seq(u, v), world, open) = list::flat_map(parts(u, world, open), proc(s)(followed(s, v, world, open))),
  set::has(open, u) -> parts(u, _, open) = [Bottom],
  parts(e[u], world, open)      = inserted(e, u, world, set::add(open, e[u])),
  map::get(world, definitions) is some(?system) & rules::attempt(u, system) is some(?body) ->
    parts(u, world, open) = parts(body, world, set::add(open, u)),
  parts(u, _, _)                = [u],
);

// Dropping a finished operand keeps a recursive behaviour from having ever larger states.
compose := rs(operator, u, v)(
  compose(_, Delta, v)    = v,
  compose(_, u, Delta)    = u,
  compose(operator, u, v) = term::build(operator, [u, v]),
);

followed: (Any, Any, World, Set[Any]) -> Form := rs(a, u, v, world, open)(
  followed(a.u, v, _, _)          = [a.compose(seq, u, v)],
  followed(Delta, v, world, open) = parts(v, world, open),
  followed(Bottom, _, _, _)       = [Bottom],
  followed(u, v, _, _)            = [seq(u, v)],
);

interleaved := proc(u, v, first: Form, second: Form, world: World): Form (
  let together := case map::get(world, combine) of (
    none        = [],
    some(?join) = [
      both.compose(||, u_next, v_next)
      for (a, u_next) in moves(first) for (b, v_next) in moves(second) if join(a, b) is some(?both)
    ],
  );
  let ends := [compose(||, s, t) for s in constants(first) for t in constants(second) if s != Bottom & t != Bottom];
  list::concat([
    [a.compose(||, next, v) for (a, next) in moves(first)],
    [b.compose(||, u, next) for (b, next) in moves(second)],
    together,
    ends,
    if list::contains(first ++ second, Bottom) then [Bottom] else [],
  ])
);

// `v` is not unfolded when nothing can pass `u`, so that `X = a.Delta * X` is a guarded recursion.
partially_sequential := proc(u, v, world: World, open: Set[Any]): Form (
  let first := parts(u, world, open);
  let ends := list::contains(first, Delta);
  let own := list::filter_map(first, rs(a, next)(
    a.next = some(a.compose(*, next, v)),
    Delta  = none,
    Bottom = some(Bottom),
    next   = some(next * v),
  ));
  if ~ends & ~map::has(world, permutable) then return own;
  own ++ list::filter_map(parts(v, world, open), rs(b, next, other)(
    passes(b, u, world) -> b.next = some(b.compose(*, u, next)),
    other                         = if ends then some(other) else none,
  ))
);

// The paper's u <-> b: every action that `u` can reach permutes with `b`, and `u` neither deadlocks nor diverges.
passes := proc(b, u, world: World): Bool (
  if ~map::has(world, permutable) then return false;
  all_reachable(u, world, proc(_, form)(
    form != [] & list::all(form, rs(a, other)(a._ = world#permutable(a, b), other = other == Delta))
  ))
);

/// Whether `holds(v, expand(v, world))` is true of every behaviour `v` that `u` can reach. It goes breadth-first.
export all_reachable := proc(u, world: World, holds: (Any, Form) -> Bool): Bool (
  let (seen, next) := (table::new(), 0);
  table::insert(seen, u, true);
  while next < table::size(seen) do (
    let v := table::key_at(seen, next);
    let form := expand(v, world);
    if ~holds(v, form) then return false;
    for (_, successor) in moves(form) do table::insert(seen, successor, true);
    next := next + 1
  );
  true
);

// The rules see the agent in head normal form, and the environment first as it is written. Divergence that no rule
// mentions is passed on, which keeps the insertion function continuous.
inserted := proc(e, u, world: World, open: Set[Any]): Form (
  if ~map::has(world, insertion) then return [e[u]];
  let (system, agent) := (world#insertion, parts(u, world, open));
  let results := ndcs(e[sum(agent)], system);
  let environment := if results == 0 then parts(e, world, open) else [];
  let unfolded := sum(environment);
  if results == 0 & unfolded != e then results := ndcs(unfolded[sum(agent)], system);
  parts(results, world, open) ++ (if list::contains(agent ++ environment, Bottom) then [Bottom] else [])
);

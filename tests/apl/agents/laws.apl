// The laws of the behaviour algebra, on random finite behaviours.

behaviour := proc(g, depth, ends)(
  if depth == 0 then return random::choose(g, ends);
  case random::int(g, 0, 4) of (
    0 = random::choose(g, ends),
    1 = behaviour(g, depth - 1, ends) + behaviour(g, depth - 1, ends),
    _ = random::choose(g, [a, b, c]).behaviour(g, depth - 1, ends),
  )
);

any_behaviour := proc(g)(behaviour(g, 4, [Delta, Delta, 0, Bottom]));

// Nothing may overtake a behaviour that can deadlock or diverge, so the law of interleaving is about the others.
terminating := proc(g)(behaviour(g, 4, [Delta]));

same := proc(u, v, world)(
  let equal := agents::canonical(u, world) == agents::canonical(v, world);
  assert(equal == agents::bisimilar(u, v, world));
  equal
);

test "choice is associative, commutative and idempotent" (
  random::trials(60, proc(g)(
    let (u, v, w) := (any_behaviour(g), any_behaviour(g), any_behaviour(g));
    assert(same((u + v) + w, u + (v + w), {}) & same(u + v, v + u, {}) & same(u + u, u, {}) & same(u + 0, u, {}))
  ));
);

test "partial sequential composition is sequential when nothing permutes" (
  random::trials(100, proc(g)(
    let (u, v) := (any_behaviour(g), any_behaviour(g));
    assert(same(u * v, seq(u, v), {}) & same(u * v, seq(u, v), {permutable: proc(_, _)(false)}))
  ));
);

test "partial sequential composition is interleaving when everything permutes" (
  random::trials(100, proc(g)(
    let (u, v) := (terminating(g), terminating(g));
    assert(same(u * v, u || v, {permutable: proc(_, _)(true)}))
  ));
);

test "parallel composition is associative and commutative" (
  random::trials(30, proc(g)(
    let (u, v, w) := (behaviour(g, 3, [Delta, 0]), behaviour(g, 3, [Delta, 0]), behaviour(g, 2, [Delta, Bottom]));
    assert(same(u || v, v || u, {}) & same((u || v) || w, u || (v || w), {}) & same(u || Delta, u, {}))
  ));
);

test "approximation is a partial order, with each unfolding below the next" (
  random::trials(100, proc(g)(
    let (u, v, depth) := (any_behaviour(g), any_behaviour(g), random::int(g, 0, 3));
    assert(agents::approximates(Bottom, u, {}) & agents::approximates(u, u, {}));
    assert(agents::approximates(agents::unfold(u, depth, {}), agents::unfold(u, depth + 1, {}), {}));
    assert(agents::approximates(agents::unfold(u, depth, {}), u, {}));
    if same(u, v, {}) then assert(agents::approximates(u, v, {}) & agents::approximates(v, u, {}))
  ));
);

test "bisimilar agents are insertion equivalent" (
  let world := {insertion: agents::additive(rs(n, u)(
    at(n)[a.u]          = up.at(n + 1)[u],
    n > 0 -> at(n)[b.u] = at(n - 1)[u],
  ))};
  random::trials(30, proc(g)(
    let u := any_behaviour(g);
    assert(agents::insertion_equivalent(u, agents::canonical(u, {}), [at(0), at(2)], world))
  ));
);

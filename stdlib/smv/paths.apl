// Finds paths of a machine. A path is `path(steps, loop)`. Each step is `(a single state, condition)`, and the move out
// of that state meets the condition. `loop` is `none`, or `some(position)` of the step that follows the last.
strict;
marks path;
import "../bdd/cost.apl"::{within};
import "machine.apl"::{image, preimage, sources, layer, first_layer, one};
import "encode.apl"::{manager_of};

/// The path that is just one state of a set.
export stay := proc(m, states)(path([(one(m, states), true)], none));

/// A path with a step from each of some sets put before it, the nearest set first. Each state of a set must have a
/// predecessor in the next.
export lead_in := proc(m, layers, tail)(
  let path(steps, loop) := tail;
  for earlier in layers do (
    let [(state, _), .._] := steps;
    steps := [(one(m, bdd::and(earlier, sources(m, true, state))), true), ..steps]
  );
  path(steps, case loop of (some(?place) = some(place + list::length(layers)), none = none))
);

// A breadth-first search from `from` through `through`. It gives `(hits, layers)`: the nearest states of `goal`, or
// `false`, and the layers before them, the last first.
search := proc(m, from, through, goal)(
  let (frontier, seen, layers) := (from, from, []);
  while ~bdd::intersects(frontier, goal) do (
    let passable := bdd::and(frontier, through);
    if passable == false then return (false, layers);
    layers := [passable, ..layers];
    frontier := bdd::minus(image(m, passable), seen);
    seen := bdd::or(seen, frontier)
  );
  (bdd::and(frontier, goal), layers)
);

/// A shortest path from `from` through `through` to `goal`, which must exist, and on as `continuation(states)` says.
export towards := proc(m, from, through, goal, continuation)(
  let (hits, layers) := search(m, from, through, goal);
  lead_in(m, layers, continuation(hits))
);

// With processes, a shortest path can cost far more to find than the verdict did. This much is spent on it.
EFFORT_FOR_SHORTEST := 3000000;

/// `some(path)` from an initial state to a set for which `hits_in(set)` is not empty, and on as `continuation` of that
/// result says; or `none`. It is a shortest one, unless the machine has processes and that costs too much.
export from_start := proc(m, hits_in, continuation)(
  let nearest := proc()(first_layer(m, proc(states)(hits_in(states) != false)));
  let manager := manager_of(map::at(m, 'encoding));
  case if map::at(m, 'turns) == [] then some(nearest()) else within(manager, EFFORT_FOR_SHORTEST, nearest) of (
    some(none) = none,
    some(some(?depth)) = (
      let layers := list::map(list::range(1, depth), proc(back)(layer(m, depth - back)));
      some(lead_in(m, layers, continuation(hits_in(layer(m, depth)))))
    ),
    none = by_turns(m, hits_in, continuation),
  )
);

/// Like `from_start`, but lets each process in turn run as far as it can, so the path need not be a shortest one.
export by_turns := proc(m, hits_in, continuation)(
  let (seen, earlier) := (map::at(m, 'initial), []);
  while hits_in(seen) == false do (
    let before := seen;
    for turn in map::at(m, 'turns) do while hits_in(seen) == false do (
      let more := bdd::or(seen, image(m, bdd::and(seen, turn)));
      if more == seen then break;
      earlier := [seen, ..earlier];
      seen := more
    );
    if seen == before then return none
  );
  some(list::fold(earlier, continuation(hits_in(seen)), proc(tail, states)(
    let path([(first, _), .._], _) := tail;
    if bdd::entails(first, states) then tail else lead_in(m, [states], tail)
  )))
);

/// A fair path that ends in a loop inside `region`, which `ctl::staying_in` gave for the same `compassion`. It starts
/// in `from` and reaches the loop through `through`.
export lasso := proc(m, from, through, region, compassion)(
  let (entrances, _) := search(m, from, through, region);
  let cycle := fair_cycle(m, one(m, entrances), region, compassion);
  let on_cycle := list::map(cycle, rs(state)((state, _) = state));
  towards(m, from, through, bdd::any(on_cycle), proc(hits)(
    let some(place) := list::position(on_cycle, one(m, hits));
    path(list::drop(cycle, place) ++ list::take(cycle, place), some(0))
  ))
);

// Tries to meet each condition in turn and come back. If that fails, the path has gone down into another strongly
// connected part, and it tries again from there. In a part at the bottom it cannot fail.
fair_cycle := proc(m, start, region, compassion)(
  let is_in_reach := proc(states)(~(search(m, start, region, bdd::and(region, states)) is (false, _)));
  let conditions := map::at(m, 'justice) ++ list::filter(list::map(compassion, rs(q)((_, q) = q)), is_in_reach);
  let (steps, onward) := ([], start);
  // `true` comes last and makes sure of at least one step.
  for condition in conditions ++ [true] do
    if ~list::any(steps, rs(state, met)((state, met) = bdd::entails(bdd::and(state, met), condition))) then (
      let (hits, layers) := search(m, onward, region, bdd::and(region, preimage(m, region, condition)));
      if hits == false then return fair_cycle(m, one(m, list::get(layers, 0)), region, compassion);
      let path(leg, _) := lead_in(m, layers, path([(one(m, hits), condition)], none));
      steps := steps ++ leg;
      onward := bdd::and(region, image(m, bdd::and(one(m, hits), condition)))
    );
  let (hits, layers) := search(m, onward, region, start);
  if hits == false then return fair_cycle(m, one(m, list::get(layers, 0)), region, compassion);
  let path(home, _) := lead_in(m, layers, stay(m, start));
  steps ++ list::take(home, list::length(layers))
);

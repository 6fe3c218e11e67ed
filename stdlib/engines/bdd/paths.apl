// Finds paths of a machine.
strict;
import "../../bdd/cost.apl"::{within};
import "../../solve/diagrams.apl"::{Bdd};
import "machine.apl"::{Machine, first_layer, image, layer, one, preimage, sources};

/// A single state, and a condition that the step out of it meets.
export sort Move = (Bdd, Bdd);

/// `loop` is the position of the move that follows the last.
export sort Path = {moves: List[Move], loop: Option[Int]};

/// The path that is just one state of a set.
export stay := proc(m: Machine, states: Bdd): Path (Path{moves: [(one(m, states), true)], loop: none});

first_state := proc(path: Path): Bdd (let (state, _) := path#moves#(0); state);

/// A path with a step from each of some sets put before it, the nearest set first. Each state of a set must have a
/// predecessor in the next.
export lead_in := proc(m: Machine, layers: List[Bdd], tail: Path): Path (
  list::fold(layers, tail, proc(path, earlier)(Path{
    moves: [(one(m, bdd::and(earlier, sources(m, true, first_state(path)))), true), ..path#moves],
    loop: if path#loop is some(?place) then some(place + 1) else none,
  }))
);

// A breadth-first search from `from` through `through`. It gives the nearest states of `goal`, or `false`, and the
// layers before them, the last first.
search := proc(m: Machine, from: Bdd, through: Bdd, goal: Bdd): (Bdd, List[Bdd]) (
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

/// A shortest path from `from` through `through` to `goal`, which must exist, and on as `rest(states)` says.
export towards := proc(m: Machine, from: Bdd, through: Bdd, goal: Bdd, rest: (Bdd) -> Path): Path (
  let (hits, layers) := search(m, from, through, goal);
  lead_in(m, layers, rest(hits))
);

// With several actions, a shortest path can cost far more to find than the verdict did. This much is spent on it.
EFFORT_FOR_SHORTEST := 3000000;

/// A path from an initial state to a set for which `hits_in(set)` is not empty, which must exist, and on as `rest` of
/// those hits says. It is a shortest one, unless there are several actions and that costs too much.
export from_start := proc(m: Machine, hits_in: (Bdd) -> Bdd, rest: (Bdd) -> Path): Path (
  let nearest := proc()(first_layer(m, proc(states)(hits_in(states) != false)));
  case if m#turns == [] then some(nearest()) else within(m#manager, EFFORT_FOR_SHORTEST, nearest) of (
    some(some(?depth)) = lead_in(m, [layer(m, depth - back) for back in 1..depth], rest(hits_in(layer(m, depth)))),
    _                  = by_turns(m, hits_in, rest),
  )
);

/// Like `from_start`, but lets each action in turn run as far as it can, so the path need not be a shortest one.
export by_turns := proc(m: Machine, hits_in: (Bdd) -> Bdd, rest: (Bdd) -> Path): Path (
  let (seen, earlier) := (m#initial, []);
  while hits_in(seen) == false do (
    let before := seen;
    for turn in m#turns do while hits_in(seen) == false do (
      let more := bdd::or(seen, image(m, bdd::and(seen, turn)));
      if more == seen then break;
      earlier := [seen, ..earlier];
      seen := more
    );
    assert(seen != before)
  );
  list::fold(earlier, rest(hits_in(seen)), proc(tail, states)(
    if bdd::entails(first_state(tail), states) then tail else lead_in(m, [states], tail)
  ))
);

/// A fair path that ends in a loop inside `region`, which `staying_in` gave for the same `compassion`. It starts in
/// `from` and reaches the loop through `through`.
export lasso := proc(m: Machine, from: Bdd, through: Bdd, region: Bdd, compassion: List[(Bdd, Bdd)]): Path (
  let (entrances, _) := search(m, from, through, region);
  let cycle := fair_cycle(m, one(m, entrances), region, compassion);
  let on_cycle := [state for (state, _) in cycle];
  towards(m, from, through, bdd::any(on_cycle), proc(hits)(
    let some(place) := list::position(on_cycle, one(m, hits));
    Path{moves: list::drop(cycle, place) ++ list::take(cycle, place), loop: some(0)}
  ))
);

// Tries to meet each condition in turn and come back. If that fails, the path has gone down into another strongly
// connected part, and it tries again from there. In a part at the bottom it cannot fail.
fair_cycle := proc(m: Machine, start: Bdd, region: Bdd, compassion: List[(Bdd, Bdd)]): List[Move] (
  let way := proc(from, condition)(search(m, from, region, bdd::and(region, preimage(m, region, condition))));
  let in_reach := [q for (_, q) in compassion if ~(way(start, q) is (false, _))];
  let (moves, onward) := ([], start);
  // `true` comes last and makes sure of at least one step.
  for condition in m#justice ++ in_reach ++ [true] do
    if ~list::any(moves, proc((state, met))(bdd::entails(bdd::and(state, met), condition))) then (
      let (hits, layers) := way(onward, condition);
      if hits == false then return fair_cycle(m, one(m, layers#(0)), region, compassion);
      moves := moves ++ lead_in(m, layers, Path{moves: [(one(m, hits), condition)], loop: none})#moves;
      onward := bdd::and(region, image(m, bdd::and(one(m, hits), condition)))
    );
  let (hits, layers) := search(m, onward, region, start);
  if hits == false then return fair_cycle(m, one(m, layers#(0)), region, compassion);
  moves ++ list::take(lead_in(m, layers, stay(m, start))#moves, list::length(layers))
);

// The searches that come with the library. A search is a procedure of a space (space.apl) that expands its states.
strict;
marks Engine, IsSymbolic, Options, Store, seed, breadth, depth, deepening, guided;
import "formula.apl"::{substitute};
import "space.apl" as spaces;

/// Expands a state and lists the numbers of its successors.
export successors := proc(space, node)(
  list::unique(list::filter_map(spaces::edges(space, node), rs(next)(next >= 0 -> (_, next) = some(next), _ = none)))
);

/// States are numbered as they are discovered, so their order is that of a queue.
export breadth_first := proc(space)(
  let (node, batch) := (0, if map::at(map::at(space, Engine), IsSymbolic) then 1 else 1024);
  while node < spaces::size(space) do (
    let stop := math::min(node + batch, spaces::size(space));
    spaces::expand(space, node, stop - 1);
    node := stop
  )
);

// Goes depth-first no deeper than `limit`, taking successors in the order that `arrange` gives. With `again`, a state
// is visited anew when a shorter way to it is found. Tells whether the limit kept it from any state.
descend := proc(space, limit, again, arrange)(
  let (depths, stack) := (table::new(), list::map(arrange(spaces::roots(space)), proc(node)((node, 0))));
  while stack is [(?node, ?level), ..?rest] do (
    stack := rest;
    if table::insert(depths, node, level) | again & level < table::get_or(depths, node, 0) then (
      table::put(depths, node, level);
      let next := successors(space, node);
      if level != limit then stack := list::map(arrange(next), proc(child)((child, level + 1))) ++ stack
    )
  );
  table::size(depths) < spaces::size(space)
);

bound_of := proc(space)(map::get_or(map::at(space, Options), depth, none));

in_order := proc(nodes)(nodes);

// Follows each path to its end before it tries another.
depth_first := proc(space)(descend(space, bound_of(space), bound_of(space) != none, in_order));

// Depth-first to the depths 0, 1, 2 and so on, so that its traces are shortest ones.
iterative_deepening := proc(space)(
  let limit := 0;
  while descend(space, limit, true, in_order) & limit != bound_of(space) do limit := limit + 1
);

// A random walk that backs up when it meets only states that it has seen.
random_walk := proc(space)(
  let generator := random::new(map::get_or(map::at(space, Options), seed, 1));
  descend(space, bound_of(space), bound_of(space) != none, proc(nodes)(random::shuffle(generator, nodes)))
);

/// Always expands a state of the least `cost(node)`, and of those the latest. A cost of `none` prunes the state.
export best_first := proc(space, cost)(
  let (waiting, offered) := ({}, table::new());
  let arrivals := spaces::roots(space);
  while true do (
    for node in arrivals do
      if table::insert(offered, node, true) & cost(node) is ?price & price != none then
        waiting := map::put(waiting, price, [node, ..map::get_or(waiting, price, [])]);
    if waiting == {} then return ();
    let [(price, [node, ..rest]), .._] := map::entries(waiting);
    waiting := if rest == [] then map::remove(waiting, price) else map::put(waiting, price, rest);
    arrivals := successors(space, node)
  )
);

// Goes first where a goal or the violation of a safety property seems nearest.
guided_search := proc(space)(best_first(space, proc(node)(
  let store := map::at(map::at(space, Engine), Store)(spaces::state_at(space, node));
  case list::map(spaces::open_questions(space), rs(p)((_, _, p) = distance(p, store))) of (
    []         = 0,
    ?distances = list::get(list::sort(distances), 0),
  )
)));

// How far a store is from satisfying a formula: the gaps in its comparisons, added up over conjunctions.
distance := rs(p, q, store)(
  distance(p & q, store) = distance(p, store) + distance(q, store),
  distance(p | q, store) = math::min(distance(p, store), distance(q, store)),
  substitute(p, store) != false -> distance(p, store) = 0,
  p is _(?a, ?b) & substitute([a, b], store) is [?x, ?y] & is_number(x) & is_number(y) -> distance(p, store) =
    math::max(math::abs(x - y), 1),
  distance(_, _) = 1,
);

/// The searches by name.
export BY_NAME := {
  breadth: breadth_first, depth: depth_first, deepening: iterative_deepening, 'random: random_walk,
  guided: guided_search,
};

// A graph that is given by a function of successors, and grown only as far as it is asked for.
//
// A state is any term, and an edge has any term as its label. States are numbered as they are found, the initial ones
// first. A dead end stays one.
strict;

/// From the state with one number, by a label, to the state with another.
export sort Edge = edge(Int, Any, Int);

/// `successors(state)` lists `(label, state)`.
export sort Successors = (Any) -> List[(Any, Any)];

/// The number of a state is its position in `states` and in `edges`, which has `none` until it is expanded.
export sort Graph = {
  initial: List[Int], successors: Successors, states: Table[Any, ()], edges: Array[List[Edge] | none],
};

/// A walk from the state `start`. With a `loop`, it is at its end where it was after so many steps, and goes round.
export sort Path = {start: Int, steps: List[Edge], loop: Option[Int]};

/// The graph of all that these initial states can reach.
export new := proc(initial: List[Any], successors: Successors): Graph (
  let g := Graph{initial: [], successors, states: table::new(), edges: array::from_list([])};
  Graph{..g, initial: [number(g, state) for state in list::unique(initial)]}
);

/// The label of the edge by which a dead end repeats.
export sort Stutter = stutter;

/// The same successors, but a dead end repeats for ever.
export stuttering := proc(successors: Successors): Successors (
  proc(state)(case successors(state) of ([] = [(stutter, state)], ?moves = moves))
);

number := proc(g: Graph, state): Int (
  if table::insert(g#states, state, ()) then array::push(g#edges, none);
  table::index_of(g#states, state)
);

/// The state with a number.
export state_at := proc(g: Graph, n: Int)(table::key_at(g#states, n));

/// How many states have been found.
export size := proc(g: Graph): Int (table::size(g#states));

/// The edges that leave a state, which are found now if they have not been.
export expand := proc(g: Graph, n: Int): List[Edge] (
  if ~is_expanded(g, n) then
    array::set(g#edges, n, [edge(n, label, number(g, state)) for (label, state) in g#successors(state_at(g, n))]);
  array::get(g#edges, n)
);

is_expanded := proc(g: Graph, n: Int): Bool (array::get(g#edges, n) != none);

/// The edges that are known to leave a state.
export leaving := proc(g: Graph, n: Int): List[Edge] (case array::get(g#edges, n) of (none = [], ?edges = edges));

/// Expands up to so many more states, the oldest first, and says whether the graph is then complete.
export widen := proc(g: Graph, budget: Int): Bool (
  let n := 0;
  while n < size(g) do (
    if ~is_expanded(g, n) then (
      if budget == 0 then return false;
      expand(g, n);
      budget := budget - 1
    );
    n := n + 1
  );
  true
);

/// Expands up to so many more states, depth first from the newest.
export deepen := proc(g: Graph, budget: Int)(
  let pending := [n for n in list::reverse(list::range(0, size(g) - 1)) if ~is_expanded(g, n)];
  while budget > 0 & pending is [?n, ..?rest] do
    if is_expanded(g, n) then pending := rest
    else (pending := [to for edge(_, _, to) in expand(g, n)] ++ rest; budget := budget - 1)
);

/// The graph, with every state expanded. If it was new, its states are numbered nearest first.
export complete := proc(g: Graph): Graph (
  while ~widen(g, size(g)) do ();
  g
);

/// A shortest walk from one of some states, by known edges that are allowed, that ends with a wanted edge.
export walk := proc(g: Graph, from: List[Int], allows: (Edge) -> Bool, is_wanted: (Edge) -> Bool): Option[Path] (
  // For each state that is reached, the edges that lead to it, the last first.
  let (reached, position) := (table::new(), 0);
  for n in from do table::insert(reached, n, []);
  while position < table::size(reached) do (
    let earlier := table::value_at(reached, position);
    for step in leaving(g, table::key_at(reached, position)) do
      if allows(step) then (
        if is_wanted(step) then return some(path_of(list::reverse([step, ..earlier])));
        if ~table::has(reached, target(step)) then table::put(reached, target(step), [step, ..earlier])
      );
    position := position + 1
  );
  none
);

/// A shortest path from one of some states, by known edges that are allowed, to a goal. It may have no steps.
export route := proc(g: Graph, from: List[Int], allows: (Edge) -> Bool, is_goal: (Int) -> Bool): Option[Path] (
  case list::find(from, is_goal) of (
    some(?start) = some(Path{start, steps: [], loop: none}),
    none         = walk(g, from, allows, proc(step)(is_goal(target(step)))),
  )
);

path_of := proc(steps: List[Edge]): Path (Path{start: source(steps#(0)), steps, loop: none});

/// The state that an edge leaves.
export source: (Edge) -> Int := rs(from)(edge(from, _, _) = from);

/// The state that an edge leads to.
export target: (Edge) -> Int := rs(to)(edge(_, _, to) = to);

/// The state that a path ends in.
export end := proc(path: Path): Int (if path#steps == [] then path#start else target(list::last(path#steps)));

/// A path without a loop, and then one from where it ends.
export joined := proc(first: Path, second: Path): Path (
  let loop := case second#loop of (some(?n) = some(list::length(first#steps) + n), none = none);
  Path{start: first#start, steps: first#steps ++ second#steps, loop}
);

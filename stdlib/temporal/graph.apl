// A graph that is given by a function of successors, and grown only as far as it is asked for.
//
// A state is any term, and an edge has any term as its label. States are numbered as they are found, the initial ones
// first. A dead end stays one.
strict;

/// From the state with one number, by a label, to the state with another.
export sort Edge = edge(Int, Any, Int);

/// A kind of edge, by its three parts.
export sort Test = (Int, Any, Int) -> Bool;

/// `successors(state)` lists `(label, state)`.
export sort Successors = (Any) -> List[(Any, Any)];

/// So many of the `states` are `initial`. The edges that are known to leave state `n` have the positions from
/// `firsts#(n)` to `lasts#(n)` in `labels` and `targets`. `explore(n)` adds them.
export sort Graph = {
  initial: Int, states: Array[Any], firsts: Array[Int], lasts: Array[Int], labels: Array[Any], targets: Array[Int],
  explore: (Int) -> Any,
};

/// A walk from the state `start`. With a `loop`, it is at its end where it was after so many steps, and goes round.
export sort Path = {start: Int, steps: List[Edge], loop: Option[Int]};

// The first position of a state that has not been expanded.
UNKNOWN := -1;

/// A graph with nothing in it, to start from.
export blank := proc(): Graph (
  let [states, firsts, lasts, labels, targets] := [array::from_list([]) for _ in 1..5];
  Graph{initial: 0, states, firsts, lasts, labels, targets, explore: proc(_)(())}
);

/// Adds a state, and gives its number.
export add_state := proc(g: Graph, state): Int (
  array::push(g#states, state);
  array::push(g#firsts, UNKNOWN);
  array::push(g#lasts, UNKNOWN - 1);
  size(g) - 1
);

/// Adds an edge from the state that is being explored.
export add_edge := proc(g: Graph, label, to: Int)(array::push(g#labels, label); array::push(g#targets, to));

/// The graph of all that these initial states can reach.
export new := proc(initial: List[Any], successors: Successors): Graph (streamed(
  proc(emit)(for state in initial do emit(state)),
  proc(emit)(proc(state)(for (label, to) in successors(state) do emit(label, to))),
));

/// The same without lists. `roots(emit)` emits each initial state, and `stepper(emit)` makes the function that emits
/// the label and the target of each edge from a state.
export streamed := proc(roots: (Function) -> Any, stepper: (Function) -> Function): Graph (
  let (g, numbers) := (blank(), table::new());
  let number := proc(state)(
    let n := table::index_of(numbers, state);
    if n >= 0 then n else (table::put(numbers, state, ()); add_state(g, state))
  );
  roots(number);
  let step := stepper(proc(label, state)(add_edge(g, label, number(state))));
  Graph{..g, initial: size(g), explore: proc(n)(step(state_at(g, n)))}
);

/// The label of the edge by which a dead end repeats.
export sort Stutter = stutter;

/// The same successors, but a dead end repeats for ever.
export stuttering := proc(successors: Successors): Successors (
  proc(state)(case successors(state) of ([] = [(stutter, state)], ?moves = moves))
);

/// The state with a number.
export state_at := proc(g: Graph, n: Int)(array::get(g#states, n));

/// How many states have been found.
export size := proc(g: Graph): Int (array::size(g#states));

/// The numbers of the initial states.
export roots := proc(g: Graph): List[Int] (list::range(0, g#initial - 1));

/// Finds the edges that leave a state, and says whether they were unknown.
export expand := proc(g: Graph, n: Int): Bool (
  if array::get(g#firsts, n) != UNKNOWN then return false;
  let first := array::size(g#targets);
  g#explore(n);
  array::set(g#lasts, n, array::size(g#targets) - 1);
  array::set(g#firsts, n, first);
  true
);

/// The edges that are known to leave a state.
export leaving := proc(g: Graph, n: Int): List[Edge] (
  [edge(n, g#labels#(k), g#targets#(k)) for k in g#firsts#(n)..g#lasts#(n)]
);

/// Expands up to so many more states, the oldest first, and says whether the graph is then complete.
export widen := proc(g: Graph, budget: Int): Bool (
  let (n, firsts) := (0, g#firsts);
  while n < size(g) do (
    if array::get(firsts, n) == UNKNOWN then (
      if budget == 0 then return false;
      expand(g, n);
      budget := budget - 1
    );
    n := n + 1
  );
  true
);

/// Expands up to so many more states, always the newest that has not been.
export deepen := proc(g: Graph, budget: Int)(
  // Ranges of states that may not have been expanded, as their first and their last number.
  let pending := array::from_list([0, size(g) - 1]);
  while budget > 0 & array::size(pending) > 0 do (
    let n := array::pop(pending);
    let known := size(g);
    if n > array::get(pending, array::size(pending) - 1) then array::push(pending, n - 1) else array::pop(pending);
    if n >= 0 & expand(g, n) then budget := budget - 1;
    if size(g) > known then (array::push(pending, known); array::push(pending, size(g) - 1))
  )
);

/// The graph, with every state expanded. If it was new, its states are numbered nearest first.
export complete := proc(g: Graph): Graph (
  while ~widen(g, size(g)) do ();
  g
);

/// The test that every edge passes.
export any_edge: Test := proc(_, _, _)(true);

/// A shortest walk from one of some states, by known edges that are allowed, that ends with a wanted edge.
export walk := proc(g: Graph, from: List[Int], allows: Test, is_wanted: Test): Option[Path] (
  // For each state that is reached, the edges that lead to it, the last first.
  let (reached, position) := (table::new(), 0);
  for n in from do table::insert(reached, n, []);
  while position < table::size(reached) do (
    let n := table::key_at(reached, position);
    let earlier := table::value_at(reached, position);
    for k in g#firsts#(n)..g#lasts#(n) do (
      let label := g#labels#(k);
      let to := g#targets#(k);
      if ~allows(n, label, to) then continue;
      if is_wanted(n, label, to) then return some(path_of(list::reverse([edge(n, label, to), ..earlier])));
      if ~table::has(reached, to) then table::put(reached, to, [edge(n, label, to), ..earlier])
    );
    position := position + 1
  );
  none
);

/// A shortest path from one of some states, by known edges that are allowed, to a goal. It may have no steps.
export route := proc(g: Graph, from: List[Int], allows: Test, is_goal: (Int) -> Bool): Option[Path] (
  case list::find(from, is_goal) of (
    some(?start) = some(Path{start, steps: [], loop: none}),
    none         = walk(g, from, allows, proc(_, _, to)(is_goal(to))),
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

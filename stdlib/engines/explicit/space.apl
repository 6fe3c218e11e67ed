// The part of a graph that a search has seen. A search only says which state to expand next; the space asks its
// questions of each state as it is expanded, and knows whether any is left. So no search can make a claim hold by
// skipping.
//
// States are numbered from 0 in the order of their discovery. A step is `label.state`.
strict;
import "../../model/system.apl"::{Label};

/// What a step that breaks has in place of a state.
export sort Broken = `Failed`;

/// What is explored. A state is any term.
export sort Graph = {
  // Calls its argument with each initial state.
  roots: ((Any) -> Any) -> Any,
  // The rule system whose `ndcs` at a state is the sum of its steps.
  rules: Function,
  // The same rules, except that one may call the given function with a label and a state, and give its result in place
  // of that step. That spares building the step, which is a third of a large search.
  delivering: Option[((Any, Any) -> Any) -> Function],
  // Makes a new function from a state to a visited one that stands for it, or else to itself.
  merger: () -> Option[(Any) -> Any],
  // How many names of actions the labels can have.
  names: Int,
};

/// A question: is there a state, a state without steps, or a `(state, label, state)` that passes a test? Does a step
/// break?
export sort Test = of_state((Any) -> Bool) | of_dead_end((Any) -> Bool) | of_step((Any, Any, Any) -> Bool) | of_break;

/// A way through a graph.
export sort Path = {root: Any, steps: List[Any]};

/// It is raised when a space has the answers that it was made for.
export sort Satisfied = `Enough`;

/// What a search has found so far. `distance(key)` is the length of `answer(key)`, and `counts()` is `(states expanded,
/// transitions)`. `fired()` has the names of the actions that have been enabled.
export sort Seen = {
  distance: (Any) -> Option[Int], answer: (Any) -> Option[Path], counts: () -> (Int, Int), fired: () -> Set[Any],
  is_complete: () -> Bool,
};

export sort Space = {
  graph: Graph, bound: Option[Int], merge: Option[(Any) -> Any],
  // From each state to the number of the state before it, or -1. The array has twice its depth, plus 1 once expanded.
  seen: Handle, levels: Handle,
  // From the key of each open question to its test, and from that of each other to `(state number, steps after it)`.
  open: Handle, answers: Handle, is_enough: (Any, Int) -> Bool,
  // The names of the actions that have been enabled, and the cells below.
  fired: Handle, counts: Handle,
  receive: (Any, Any) -> Any, quick_rules: () -> Function, show: Function,
};

ROOTS := 0;
EXPANDED := 1;
TRANSITIONS := 2;
SOURCE := 3;
IS_CUT := 4;
IS_ENOUGH := 5;

NO_BOUND := 2^28;

// From this many states on, it pays to compile the rules a second time, in their faster form.
LARGE := 4096;

/// The graph of a function that lists the steps from a state.
export graph := proc(origins: List[Any], from: (Any) -> List[Any], merger: () -> Option[(Any) -> Any]): Graph (
  let roots := proc(emit)(for state in origins do emit(state));
  Graph{roots, rules: rules_of(from), delivering: none, merger, names: 0}
);

/// The rule system of such a function.
export rules_of := proc(from: (Any) -> List[Any]): Function (
  rs(state)(state = list::fold(from(state), 0, proc(sum, step)(sum + step)))
);

/// The steps from a state.
export steps := proc(g: Graph, state): List[Any] (summands(ndcs(state, g#rules)));

/// An empty space, with questions as pairs `(key, test)`. No state deeper than the bound is expanded, and none at all
/// once `is_enough(key, count)` has been true of an answer and the number of those so far.
export new := proc(graph: Graph, questions: List[(Any, Test)], bound: Option[Int], is_enough): Space (
  let (seen, levels, open) := (table::new(), array::from_list([]), table::new());
  let counts := array::from_list([0, 0, 0, 0, false, false]);
  for (key, test) in questions do table::put(open, key, test);
  let receive := proc(label, target)(
    let node := array::get(counts, SOURCE);
    if table::insert(seen, target, node) then array::push(levels, array::get(levels, node) + 2);
    label
  );
  Space{
    graph, bound, merge: graph#merger(), seen, levels, open, answers: table::new(), is_enough, fired: table::new(),
    counts, receive, show: gauge(0),
    quick_rules: rules::memo(proc()(if graph#delivering is some(?make) then make(receive) else graph#rules)),
  }
);

representative := proc(space: Space, state)(if space#merge is some(?merge) then merge(state) else state);

/// Puts the initial states into a space.
export start := proc(space: Space)(
  space#graph#roots(proc(state)(
    if table::insert(space#seen, representative(space, state), -1) then array::push(space#levels, 0)
  ));
  array::set(space#counts, ROOTS, size(space))
);

/// Expands the states with the numbers `from` to `to`, unless that is done already or they lie beyond the bound. This
/// is the inner loop of every search. The counts take its work in at the end.
export expand := proc(space: Space, from: Int, to: Int)(
  let (seen, levels, counts, receive) := (space#seen, space#levels, space#counts, space#receive);
  let (of_states, of_dead_ends, of_steps) := open_tests(space);
  let is_plain := space#merge == none & of_steps == [];
  let system := if is_plain & from >= LARGE then space#quick_rules() else space#graph#rules;
  let (last, is_counting) := (last_level(space), table::size(space#fired) < space#graph#names);
  let (states, transitions) := (0, 0);
  for node in from..to do (
    let level := array::get(levels, node);
    if math::bit_and(level, 1) == 1 | level > last then continue;
    let (state, previous, before) := (table::key_at(seen, node), none, transitions);
    for (key, passes) in of_states do
      if passes(state) then (record(space, key, node, []); of_states := list::filter(of_states, is_not(key)));
    array::set(counts, SOURCE, node);
    for step in summands(ndcs(state, system)) do (
      let label := if step is ?instance._ then instance else step;
      if label != previous then (previous := label; transitions := transitions + 1);
      if is_counting & label is Instance(?name, _) then table::insert(space#fired, name, ());
      if step is _.?target then (
        if target == Failed then broken(space, node, step)
        else if is_plain then receive(label, target)
        else (examine(space, of_steps, node, step); receive(label, representative(space, target)))
      )
    );
    if transitions == before then
      for (key, passes) in of_dead_ends do
        if table::has(space#open, key) & passes(state) then record(space, key, node, []);
    array::set(levels, node, level + 1);
    states := states + 1;
    if array::get(counts, IS_ENOUGH) then break
  );
  tally(space, states, transitions, to);
  if array::get(counts, IS_ENOUGH) then raise(Enough)
);

last_level := proc(space: Space): Int (
  2 * (if space#bound is some(?most) then math::min(most, NO_BOUND) else NO_BOUND)
);

open_tests := proc(space: Space)(
  let open := table::entries(space#open);
  (
    [(key, passes) for (key, test) in open if test is of_state(?passes)],
    [(key, passes) for (key, test) in open if test is of_dead_end(?passes)],
    [(key, passes) for (key, test) in open if test is of_step(?passes)],
  )
);

is_not := proc(key)(proc((other, _))(other != key));

examine := proc(space: Space, tests, node: Int, label.target)(
  for (key, passes) in tests do
    if table::has(space#open, key) & passes(state_at(space, node), label, target) then
      record(space, key, node, [label.target])
);

// A question about breaks stays open, since a search that is not breadth-first may yet find a nearer one.
broken := proc(space: Space, node: Int, step)(
  for (key, test) in space#open do
    if test == of_break & ~(table::get(space#answers, key) is some((?other, _)) & ~is_nearer(space, node, other)) then
      record(space, key, node, [step])
);

is_nearer := proc(space: Space, node: Int, other: Int): Bool (depth_of(space, node) < depth_of(space, other));

record := proc(space: Space, key, node: Int, last: List[Any])(
  if last != [] & 2 * depth_of(space, node) == last_level(space) then return array::set(space#counts, IS_CUT, true);
  table::put(space#answers, key, (node, last));
  if table::get(space#open, key) != some(of_break) then table::remove(space#open, key);
  if space#is_enough(key, table::size(space#answers)) then array::set(space#counts, IS_ENOUGH, true)
);

tally := proc(space: Space, states: Int, transitions: Int, node: Int)(
  let (counts, done) := (space#counts, array::get(space#counts, EXPANDED) + states);
  array::set(counts, EXPANDED, done);
  array::set(counts, TRANSITIONS, array::get(counts, TRANSITIONS) + transitions);
  if states > 1 | done % 64 == 0 then space#show(done, size(space) - done, depth_of(space, node), none)
);

/// Makes the function `show(expanded, waiting, depth, bytes)` that tells a terminal how a search is going. It has
/// expanded so many states before.
export gauge := proc(before: Int): (Int, Int, Int, Int | none) -> Any (
  if ~io::is_terminal('stderr) then return proc(_, _, _, _)(());
  let began := io::clock();
  proc(expanded, waiting, depth, bytes)(
    let rate := math::floor((expanded - before) / math::max(io::clock() - began, 1 / 1000));
    let memory := if bytes == none then "" else ", \(math::shift_right(bytes, 20)) MB";
    io::progress("\(expanded) states, \(waiting) waiting, depth \(depth), \(rate) a second\(memory)")
  )
);

/// How many states have been discovered.
export size := proc(space: Space): Int (array::size(space#levels));

/// The numbers of the initial states.
export roots := proc(space: Space): List[Int] (list::range(0, array::get(space#counts, ROOTS) - 1));

/// The state of a number.
export state_at := proc(space: Space, node: Int)(table::key_at(space#seen, node));

/// The fewest steps known to lead to a state.
export depth_of := proc(space: Space, node: Int): Int (math::shift_right(array::get(space#levels, node), 1));

/// Whether a state has been expanded.
export is_expanded := proc(space: Space, node: Int): Bool (array::get(space#levels, node) % 2 == 1);

/// `(states expanded, transitions)`.
export counts := proc(space: Space): (Int, Int) (
  (array::get(space#counts, EXPANDED), array::get(space#counts, TRANSITIONS))
);

/// Whether every reachable state has been expanded, and the bound has hidden no answer.
export is_complete := proc(space: Space): Bool (
  array::get(space#counts, EXPANDED) == size(space) & ~array::get(space#counts, IS_CUT)
);

steps_from := proc(space: Space, node: Int): List[Any] (steps(space#graph, state_at(space, node)));

/// Expands a state and lists its steps as `(label, state number)`, with -1 for a step that breaks. A shorter way to a
/// state replaces the one known.
export edges := proc(space: Space, node: Int): List[(Any, Int)] (
  expand(space, node, node);
  if ~is_expanded(space, node) then return [];
  let depth := depth_of(space, node) + 1;
  let reached := proc(target)(
    let next := table::index_of(space#seen, representative(space, target));
    if state_at(space, next) == target & depth < depth_of(space, next) then (
      table::put(space#seen, target, node);
      array::set(space#levels, next, 2 * depth + array::get(space#levels, next) % 2)
    );
    next
  );
  [(label, if target == Failed then -1 else reached(target)) for label.target in steps_from(space, node)]
);

/// The way to a state. Only the previous state is kept with each state, so the steps are found again.
export path_to := proc(space: Space, node: Int): Path (
  let taken := [];
  while table::value_at(space#seen, node) is ?previous & previous >= 0 do (
    let target := state_at(space, node);
    let some(step) := list::find(steps_from(space, previous), proc(step)(step is _.$target));
    taken := [step, ..taken];
    node := previous
  );
  Path{root: state_at(space, node), steps: taken}
);

/// The way to what the question with this key asks for, if that has been found.
export answer := proc(space: Space, key): Option[Path] (
  case table::get(space#answers, key) of (
    some((?node, ?last)) = (let path := path_to(space, node); some(Path{..path, steps: path#steps ++ last})),
    none                 = none,
  )
);

/// What has been found in a space.
export seen := proc(space: Space): Seen (Seen{
  distance: proc(key)(
    if table::get(space#answers, key) is some((?node, ?last)) then some(depth_of(space, node) + list::length(last))
    else none
  ),
  answer: proc(key)(answer(space, key)), counts: proc()(counts(space)),
  fired: proc()(set::from_list(table::keys(space#fired))), is_complete: proc()(is_complete(space)),
});

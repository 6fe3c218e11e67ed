// The part of a state space that a search has seen. A search only says which state to expand next; the space checks
// each state as it is expanded and knows whether any is left, so no search can make a property hold by skipping.
//
// States are numbered from 0 in the order of their discovery. A space is a map with these keys:
//
//   Seen       a table from each state to the number of the state before it, or -1
//   Marks      for each state, twice its depth, plus 1 once it is expanded
//   Findings   a table from the name of a question to `Found(state number, some(failing instance) or none, formula)`
//   Fired      a table of the names of the protocols that have been enabled
//   Engine, Options, Merge, Counts, Open, Expand
strict;
marks Seen, Marks, Findings, Fired, Engine, Options, Merge, Counts, Open, Expand, Found, Question, Asked, Failed;
marks Enough, Delivering;
marks Model, Protocols, Instance, Rules, Roots, Test, Merger, Realise, IsSymbolic, depth, first, range, goal, premise;

// The cells of `Counts` and of `Open`.
EXPANDED := 0;
TRANSITIONS := 1;
ROOTS := 2;
CUT := 3;
FAILURES := 4;
ANYWHERE := 0;
WHEN_STUCK := 1;

NO_BOUND := 2^28;

// From this many states on, it pays to compile the rules a second time, in their faster form.
LARGE := 4096;

/// An empty space. A question is `Question(kind, name, formula, only where stuck)`: can the formula hold? States with
/// the same `key(state)` count as one, if `identity` is `some(key)`.
export new := proc(engine, questions, options, identity)(
  let asked := proc(stuck)(list::filter_map(questions, rs(kind, name, p)(
    p != false -> Question(kind, name, p, $stuck) = some(Asked(map::at(engine, Test)(p), (kind, name, p))),
    _ = none,
  )));
  let space := {
    Engine: engine, Options: options, Seen: table::new(), Marks: array::new(0, 0), Findings: table::new(),
    Fired: table::new(), Counts: array::new(5, 0), Open: array::from_list([asked(false), asked(true)]),
    Merge: if identity is some(?key) then some(merging_by(key)) else map::at(engine, Merger)(),
  };
  map::put(space, Expand, expander(space))
);

merging_by := proc(key)(
  let firsts := table::new();
  proc(state)(let class := key(state); table::insert(firsts, class, state); table::get_or(firsts, class, state))
);

representative := proc(space, state)(if map::at(space, Merge) is some(?merge) then merge(state) else state);

/// Puts the initial states into a space.
export start := proc(space)(
  map::at(map::at(space, Engine), Roots)(proc(state)(
    if table::insert(map::at(space, Seen), representative(space, state), -1) then array::push(map::at(space, Marks), 0)
  ));
  array::set(map::at(space, Counts), ROOTS, size(space))
);

// The inner loop of every search: all that it uses is looked up beforehand.
expander := proc(space)(
  let (engine, seen) := (map::at(space, Engine), map::at(space, Seen));
  let (marked, fired) := (map::at(space, Marks), map::at(space, Fired));
  let (counts, open, merge) := (map::at(space, Counts), map::at(space, Open), map::at(space, Merge));
  let (is_symbolic, source) := (map::at(engine, IsSymbolic), array::new(1, 0));
  let receive := proc(target)(
    let node := array::get(source, 0);
    if table::insert(seen, target, node) then array::push(marked, array::get(marked, node) + 2)
  );
  let delivering := rules::memo(proc()(map::at(engine, Delivering)(receive)));
  let last_mark := 2 * math::min(map::get_or(map::at(space, Options), depth, NO_BOUND), NO_BOUND);
  let protocols := list::length(map::at(map::at(engine, Model), Protocols));
  let hasty := map::get_or(map::at(space, Options), first, false);
  proc(from, to)(
    let (tests, watching, states, transitions) := (array::get(open, ANYWHERE), table::size(fired) < protocols, 0, 0);
    let system := if merge == none & from >= LARGE then delivering() else map::at(engine, Rules);
    for node in from..to do (
      let mark := array::get(marked, node);
      if math::bit_and(mark, 1) == 1 | mark > last_mark then continue;
      let (state, previous, before) := (table::key_at(seen, node), none, transitions);
      for Asked(holds, question) in tests do
        if holds(state) then (answer(space, question, node); tests := array::get(open, ANYWHERE));
      array::set(source, 0, node);
      for step in summands(ndcs(state, system)) do (
        let label := if step is ?instance._ then instance else step;
        if label != previous then (previous := label; transitions := transitions + 1);
        if watching & label is Instance(?name, _) then table::insert(fired, name, true);
        if step is _.?target then (
          if target != Failed then receive(if merge is some(?merged) then merged(target) else target)
          else if mark == last_mark then array::set(counts, CUT, 1)
          else record(space, range, range, Found(node, some(label), true))
        )
      );
      if transitions == before | is_symbolic then
        for Asked(holds, question) in array::get(open, WHEN_STUCK) do
          if holds(state) then answer(space, question, node);
      array::set(marked, node, mark + 1);
      states := states + 1;
      if hasty & array::get(counts, FAILURES) > 0 then break
    );
    tally(space, states, transitions, to);
    if hasty & array::get(counts, FAILURES) > 0 then raise(Enough)
  )
);

tally := proc(space, states, transitions, node)(
  let counts := map::at(space, Counts);
  let done := array::get(counts, EXPANDED) + states;
  array::set(counts, EXPANDED, done);
  array::set(counts, TRANSITIONS, array::get(counts, TRANSITIONS) + transitions);
  if states > 1 | done % 64 == 0 then
    io::progress(string::concat([done, " states, ", size(space) - done, " waiting, depth ", depth_of(space, node)]))
);

answer := proc(space, question, node)(
  let (open, (kind, name, p)) := (map::at(space, Open), question);
  record(space, kind, name, Found(node, none, p));
  for place in [ANYWHERE, WHEN_STUCK] do
    array::set(open, place, list::filter(array::get(open, place), proc(asked)(~(asked is Asked(_, $question)))))
);

record := proc(space, kind, name, found)(
  let findings := map::at(space, Findings);
  let steps := rs(node, label)(Found(node, label, _) = depth_of(space, node) + (if label == none then 0 else 1));
  if ~(table::get(findings, name) is some(?earlier) & steps(earlier) <= steps(found)) then
    table::put(findings, name, found);
  if kind != goal & kind != premise then array::set(map::at(space, Counts), FAILURES, 1)
);

/// Expands the states with the numbers `from` to `to`, unless that is done already or they lie beyond the bound. The
/// counts take them in at the end.
export expand := proc(space, from, to)(map::at(space, Expand)(from, to));

/// How many states have been discovered.
export size := proc(space)(array::size(map::at(space, Marks)));

/// The numbers of the initial states.
export roots := proc(space)(list::range(0, array::get(map::at(space, Counts), ROOTS) - 1));

/// The state of a number.
export state_at := proc(space, node)(table::key_at(map::at(space, Seen), node));

/// The fewest steps known to lead to a state.
export depth_of := proc(space, node)(math::shift_right(array::get(map::at(space, Marks), node), 1));

/// Whether a state has been expanded.
export is_expanded := proc(space, node)(array::get(map::at(space, Marks), node) % 2 == 1);

/// `(states expanded, transitions)`.
export counts := proc(space)(
  (array::get(map::at(space, Counts), EXPANDED), array::get(map::at(space, Counts), TRANSITIONS))
);

/// Whether every reachable state has been expanded.
export is_complete := proc(space)(
  array::get(map::at(space, Counts), EXPANDED) == size(space) & array::get(map::at(space, Counts), CUT) == 0
);

/// The properties not yet decided that are asked about in every state, as `(kind, name, formula)`.
export open_questions := proc(space)(list::filter_map(array::get(map::at(space, Open), ANYWHERE), rs(question)(
  Asked(_, (premise, _, _)) = none,
  Asked(_, question)        = some(question),
)));

steps_from := proc(space, node)(summands(ndcs(state_at(space, node), map::at(map::at(space, Engine), Rules))));

/// Expands a state and lists its steps as `(instance, state number)`, with -1 for a step that fails. A shorter way to
/// a state replaces the one known.
export edges := proc(space, node)(
  expand(space, node, node);
  if ~is_expanded(space, node) then return [];
  let (seen, marked, next_depth) := (map::at(space, Seen), map::at(space, Marks), depth_of(space, node) + 1);
  list::map(steps_from(space, node), rs(label, target)(
    label.Failed = (label, -1),
    label.target = (
      let next := table::index_of(seen, representative(space, target));
      if state_at(space, next) == target & next_depth < depth_of(space, next) then (
        table::put(seen, target, node);
        array::set(marked, next, 2 * next_depth + array::get(marked, next) % 2)
      );
      (label, next)
    ),
  ))
);

/// The concrete trace of a finding. Only the previous state is kept with each state, so the steps are found again.
export trace_of := proc(space, found)(
  let Found(node, failing, condition) := found;
  let steps := if failing is some(?label) then [label.Failed] else [];
  while table::value_at(map::at(space, Seen), node) is ?previous & previous >= 0 do (
    let target := state_at(space, node);
    let some(step) := list::find(steps_from(space, previous), proc(step)(step is _.$target));
    steps := [step, ..steps];
    node := previous
  );
  map::at(map::at(space, Engine), Realise)(state_at(space, node), steps, condition)
);

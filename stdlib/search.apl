// Search among the states of a rewrite theory: transitions apply at any subterm, and equations normalise each result.
//
// A space is explored breadth first, only as far as the questions need, and remembers what it has found.
// A goal is a pattern with `?x` for variables, which must match a whole state, modulo the laws; or
// `such_that(pattern, quoted condition)`; or a function from a state to `true` or `false`.
strict;
marks step, lasso, matches, unknown, such_that, stutter;
marks at, both, twice, up, reset, a, b, EF, AF, AG, G, F;
import "report/text.apl"::{dot_string};
import "search/theory.apl" as theories;
import "search/goals.apl" as goals;
import "search/warnings.apl"::{vocabulary};
import "search/lasso.apl"::{violation};

/// `theory(Transitions, Equations, frozen)` is one value for a rewrite theory. Use `rs()()` for no equations.
/// A `modulo` in either system holds for both. No transition enters an argument that the list `frozen` names, as in
/// `[f(_, frozen)]`.
export theory := theories::make;

// In a space, `found` is a table from each state to the position of the one that first led to it, and the cell
// `expanded` counts the states whose successors are in it.

/// `space(start, theory)` is the space of all that the term can become.
export space := proc(start, th)(
  if term::kind(th) != 'map | ~map::has(th, 'transitions) then
    system::fail("expected what `search::theory` gives, found `", th, "`");
  let (found, normal) := (table::new(), theories::settler(th));
  table::put(found, normal(start), none);
  {
    'theory: th, 'steps: theories::stepper(th), 'normal: normal, 'found: found, 'expanded: array::new(1, 0),
    'words: rules::memo(proc()(vocabulary([start, map::at(th, 'code)]))), 'explain: map::at(th, 'explain),
  }
);

/// `from(start, Transitions, Equations)` is `space(start, theory(Transitions, Equations, []))`.
export from := proc(start, Transitions, Equations)(space(start, theory(Transitions, Equations, [])));

// Explores until there is a state at this position, and says whether there is.
reaches := proc(s, position)(
  let (steps, normal) := (map::at(s, 'steps), map::at(s, 'normal));
  let (found, expanded) := (found_in(s), map::at(s, 'expanded));
  let here := array::get(expanded, 0);
  while position >= table::size(found) & here < table::size(found) do (
    // Most results are known states, which need not be normalised again.
    for (_, u) in steps(table::key_at(found, here)) do
      if ~table::has(found, u) then table::insert(found, normal(u), here);
    here := here + 1;
    array::set(expanded, 0, here)
  );
  position < table::size(found)
);

found_in := proc(s)(map::at(s, 'found));
matcher_for := proc(s, goal)(goals::matcher(map::at(s, 'theory), map::at(s, 'words)(), goal));

/// `successors(space, state)` lists `(label, state)` for each transition from a state in normal form.
export successors := proc(s, state)(
  let (found, normal) := (found_in(s), map::at(s, 'normal));
  list::unique(list::map(map::at(s, 'steps)(state), rs(label, u)(
    (label, u) = (label, if table::has(found, u) then u else normal(u)),
  )))
);

/// `count(space)` is the number of states.
export count := proc(s)(
  while reaches(s, 2 * table::size(found_in(s))) do ();
  table::size(found_in(s))
);

/// `states(space)` lists all states, nearest first.
export states := proc(s)(count(s); table::keys(found_in(s)));

/// `is_final(space)` is the goal that holds of the states without a transition.
export is_final := proc(s)(proc(state)(map::at(s, 'steps)(state) == []));

/// `finals(space)` lists the states without a transition, nearest first.
export finals := proc(s)(list::filter(states(s), is_final(s)));

Counting := rs(n)(up: n < 2 -> at(n) = at(twice(n) - n + 1));
Doubling := rs(n)(is_number(n) -> twice(n) = 2 * n);

test "transitions apply anywhere, and equations after them" (
  let s := from(both(at(twice(0)), at(1)), Counting, Doubling);
  assert(successors(s, both(at(0), at(1))) == [(up, both(at(1), at(1))), (up, both(at(0), at(2)))]);
  assert(count(s) == 6 & list::get(states(s), 0) == both(at(0), at(1)) & finals(s) == [both(at(2), at(2))]);
  assert(find(s, is_final(s)) == some(both(at(2), at(2))));
);

/// `solutions(space, goal)` gives `(state, bindings)` for each way in which a state meets the goal, nearest first. They
/// come lazily: ask `logic::next`, `logic::take` or `logic::all` for them.
export solutions := proc(s, goal)(
  let (matcher, cursor) := (matcher_for(s, goal), array::from_list([0, []]));
  proc()(
    while array::get(cursor, 1) == [] do (
      let position := array::get(cursor, 0);
      if ~reaches(s, position) then return none;
      array::set(cursor, 1, matcher(table::key_at(found_in(s), position)));
      array::set(cursor, 0, position + 1)
    );
    let [bindings, ..others] := array::get(cursor, 1);
    array::set(cursor, 1, others);
    some((table::key_at(found_in(s), array::get(cursor, 0) - 1), bindings))
  )
);

/// `find(space, goal)` is `some(state)` for a nearest state that meets the goal, or `none` if no state does.
export find := proc(s, goal)(case solutions(s, goal)() of (some((?state, _)) = some(state), none = none));

/// `find_within(space, goal, steps)` is like `find`, but is `unknown` if it would have to go beyond so many steps.
export find_within := proc(s, goal, steps)(
  let (matcher, found, depths) := (matcher_for(s, goal), found_in(s), array::new(0, 0));
  while reaches(s, array::size(depths)) do (
    let (state, parent) := (table::key_at(found, array::size(depths)), table::value_at(found, array::size(depths)));
    let depth := if parent == none then 0 else array::get(depths, parent) + 1;
    if depth > steps then return unknown;
    if matcher(state) != [] then return some(state);
    array::push(depths, depth)
  );
  none
);

/// `path(space, goal)` is `some(steps)` for a shortest way from the start to the goal, or `none`. Each is
/// `step(label, bindings, state)`: the rule, the values of its variables, and the state that it leads to.
export path := proc(s, goal)(
  let (found, moves) := (found_in(s), []);
  let state := case find(s, goal) of (some(?last) = last, none = return none);
  while table::get(found, state) is some(?parent) & parent != none do (
    let (to, earlier) := (state, table::key_at(found, parent));
    moves := [term::arg(list::find(successors(s, earlier), proc(move)(move is (_, $to))), 0), ..moves];
    state := earlier
  );
  some(explained(s, moves))
);

// The steps of a walk of `(label, state)` from the start.
explained := proc(s, moves)(
  let (explain, start) := (theories::explainer(map::at(s, 'theory)), table::key_at(found_in(s), 0));
  list::map(list::zip([(none, start), ..moves], moves), rs(earlier, label, to)(
    ((_, earlier), (label, to)) = explain(earlier, label, to),
  ))
);

test "goals in a space without end" (
  let s := from(at(0), rs(n)(up: at(n) = at(n + 1), twice: at(n) = at(2 * n)), rs()());
  assert(find(s, such_that(at(?n), '(?n > 4))) == some(at(6)) & find(s, proc(state)(state == at(5))) == some(at(5)));
  assert(logic::take(solutions(s, at(?n)), 2) == [(at(0), {?n: 0}), (at(1), {?n: 1})]);
  assert(find_within(s, at(4), 3) == some(at(4)) & find_within(s, at(4), 2) == unknown);
  assert(path(s, at(4)) == some([step(up, {?n: 0}, at(1)), step(up, {?n: 1}, at(2)), step(twice, {?n: 2}, at(4))]));
  assert(path(s, at(0)) == some([]) & find_within(from(at(0), Counting, Doubling), at(3), 2) == none);
);

/// `graph(space)` is the whole space as a structure of the module `kripke`, in which a final state repeats for ever.
export graph := proc(s)(kripke::explore([table::key_at(found_in(s), 0)], proc(state)(successors(s, state))));

with_tests := proc(s, formula)(
  let test := proc(goal)(let matcher := matcher_for(s, goal); rules::memo(proc(state)(matcher(state) != [])));
  if formula is matches(?goal) then return test(goal);
  case term::kind(formula) of (
    'function    = test(formula),
    'set         = term::map_args(formula, map::at(s, 'normal)),
    'application = term::map_args(formula, proc(part)(with_tests(s, part))),
    _            = formula,
  )
);

/// `holds(space, formula)` tells whether a CTL formula holds at the start. Formulas are those of `kripke`, and
/// `matches(goal)` is an atom too.
export holds := proc(s, formula)(kripke::holds(graph(s), with_tests(s, formula)));

/// `counterexample(space, formula)` is `none` if an LTL formula holds on every path. Otherwise it is
/// `some(lasso(prefix, loop))`, two lists of steps as in `path`: a path that violates it repeats the second for ever.
export counterexample := proc(s, formula)(
  case violation(graph(s), with_tests(s, formula)) of (
    none = none,
    some((?prefix, ?loop)) = (
      let (steps, length) := (explained(s, prefix ++ loop), list::length(prefix));
      some(lasso(list::take(steps, length), list::drop(steps, length)))
    ),
  )
);

test "temporal logic" (
  let s := from(at(0), rs(n)(up: n < 2 -> at(n) = at(n + 1), reset: at(1) = at(0)), rs()());
  assert(holds(s, AG(EF(matches(at(2))))) & ~holds(s, AF(matches(at(2)))) & kripke::states(graph(s)) == states(s));
  assert(counterexample(s, G(matches(at(0)) -> F(matches(at(1))))) == none);
  assert(counterexample(s, F(matches(at(2)))) == some(lasso([], [step(up, {?n: 0}, at(1)), step(reset, {}, at(0))])));
  assert(counterexample(s, G(F(matches(at(0))))) is some(lasso(_, [step(stutter, _, at(2))])));
);

/// `to_dot(space)` is the text of the whole graph for Graphviz. The start is bold, and final states have two outlines.
export to_dot := proc(s)(
  let lines := array::from_list(["digraph {", "  node [shape=box];"]);
  for (position, state) in list::enumerate(states(s)) do (
    let moves := successors(s, state);
    let style := (if position == 0 then ", style=bold" else "") ++ (if moves == [] then ", peripheries=2" else "");
    array::push(lines, string::concat(["  ", position, " [label=", quoted(state), style, "];"]));
    for (label, to) in moves do array::push(lines, string::concat(
      ["  ", position, " -> ", table::index_of(found_in(s), to), " [label=", quoted(label), "];"],
    ))
  );
  string::join(array::to_list(lines), "\n") ++ "\n}\n"
);

quoted := proc(t)(dot_string([term::show(t)]));

test "drawing" (
  assert(string::lines(to_dot(from(a, rs()(up: a = b & "\n"), rs()()))) == [
    "digraph {", "  node [shape=box];", "  0 [label=\"a\", style=bold];", "  0 -> 1 [label=\"up\"];",
    "  1 [label=\"b &amp; \\\"\\\\n\\\"\", peripheries=2];", "}",
  ]);
);

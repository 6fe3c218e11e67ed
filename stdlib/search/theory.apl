// A rewrite theory: transitions that apply at any subterm, between states that equations keep in normal form.
//
// It is `theory(laws, transitions, equations, successors)`. Both systems have the laws of either.
strict;
marks theory, rule, assoc, step, stutter, traced, whole, such_that;
import "../completion/terms.apl"::{parts, with_part, within};

is_rule := proc(entry)(entry is rule(_, _, _, _));

/// The theory of two rule systems.
export make := proc(Transitions, Equations)(
  let laws := list::unique(list::filter(rules::list(Transitions) ++ rules::list(Equations), proc(e)(~is_rule(e))));
  let with_laws := proc(R)(
    let (own_rules, own_laws) := list::partition(rules::list(R), is_rule);
    if list::length(own_laws) == list::length(laws) then R else rules::make(laws ++ own_rules)
  );
  let (T, E) := (with_laws(Transitions), with_laws(Equations));
  theory(laws, T, E, stepper(laws, T, E))
);

// A function that lists `(label, successor)` for a state. Its second argument is a table of states in normal form,
// which spares normalising most successors again.
stepper := proc(laws, T, E)(
  let (inside, has_equations) := (steps_inside(laws, T), list::any(rules::list(E), is_rule));
  let normal := rs(label, u, rest, known)(
    normal([], _) = [],
    normal([(label, u), ..rest], known) =
      [(label, if table::has(known, u) then u else normalize(u, E)), ..normal(rest, known)],
  );
  proc(state, known)(
    let (at_root, deeper) := (rules::results(state, T), inside(state));
    if has_equations then normal(at_root ++ deeper, known)
    else if deeper == [] then at_root
    else at_root ++ normal(deeper, known)
  )
);

// A function that lists `(label, result)` for each step strictly inside a term. States share most of their subterms, so
// the steps of each are found once. The engine matches a rule against every part of a sum, so only the operands of an
// associative operator are visited.
steps_inside := proc(laws, T)(
  let associative := list::filter(laws, proc(law)(list::contains(list::drop(term::args(law), 1), assoc)));
  let (flattened, known) := (table::new(), table::new());
  for law in associative do table::put(flattened, term::arg(law, 0), ());
  let inside := proc(t)(
    let (found, position) := ([], 0);
    for part in parts(t) do (
      let steps := table::get_or(known, part, none);
      if continues(t, part, flattened) then steps := inside(part)
      else if steps == none then (
        steps := rules::results(part, T) ++ inside(part);
        table::put(known, part, steps)
      );
      if steps != [] then found := found ++ within(t, position, steps);
      position := position + 1
    );
    found
  );
  inside
);

continues := proc(t, part, flattened)(
  native::core::width(part) == 2 & term::head(part) == term::head(t) & native::core::width(t) == 2
    & table::has(flattened, term::head(t))
);

// Code for the map from these variables to their values.
bindings_code := proc(variables)(
  let paired := proc(values)(map::from_list(list::zip(variables, values)));
  '($paired($variables))
);

// The variables that a pattern binds, and the tests `e is pattern` in its condition.
bound := proc(pattern, condition)(
  if condition is (?p & ?q) then list::unique(bound(pattern, p) ++ bound(pattern, q))
  else if term::head(condition) == term::symbol("is") then term::variables((pattern, term::arg(condition, 1)))
  else term::variables(pattern)
);

/// A function that lists the bindings under which a state meets a goal: a pattern, `such_that(pattern, condition)` or a
/// function from states to truth values.
export matcher := proc(th, goal)(
  if term::kind(goal) == 'function then return proc(state)(if goal(state) then [{}] else []);
  let theory(laws, _, _, _) := th;
  let (pattern, condition) := case goal of (such_that(?p, ?c) = (p, c), _ = (goal, true));
  // The wrapper keeps the pattern from matching only a part of a sum.
  let R := rules::make(laws ++ [rule(1, condition, whole(pattern), bindings_code(bound(pattern, condition)))]);
  proc(state)(list::map(rules::results(whole(state), R), rs(bindings)((_, bindings) = bindings)))
);

/// A function that gives `step(label, bindings, to)` for a transition. The search keeps no bindings, so they are found
/// again here, by rules that wrap their results in them.
export explainer := proc(th)(
  let theory(laws, T, E, _) := th;
  let Traced := rules::make(list::map(rules::list(T), rs(label, condition, l, r, law)(
    rule(label, condition, l, r) = rule(label, condition, l, traced(TRACE, bindings_code(bound(l, condition)), r)),
    law = law,
  )));
  let inside := steps_inside(laws, Traced);
  proc(from, label, to)(
    for (applied, marked) in rules::results(from, Traced) ++ inside(from) do
      if applied == label & unwrapped(marked) is some((?bindings, ?u)) & (u == to | normalize(u, E) == to) then
        return step(label, bindings, to);
    if label == stutter & from == to then step(stutter, {}, to)
    else system::fail(string::concat(["the rule `", label, "` gives other results when it is applied again"]))
  )
);

// No state can hold this, so no state is mistaken for a wrapper.
TRACE := proc()(());

unwrapped := proc(t)(
  if t is traced($TRACE, ?bindings, ?u) then return some((bindings, u));
  for (position, part) in list::enumerate(parts(t)) do
    if unwrapped(part) is some((?bindings, ?u)) then return some((bindings, with_part(t, position, u)));
  none
);

// A rewrite theory: transitions that apply at any subterm, between states that equations keep in normal form.
//
// It is `theory(laws, transitions, equations, steps)`. Both systems have the laws of either. `steps(state)` lists
// `(label, result)` for each transition, with the result not yet in normal form.
strict;
marks theory, rule, assoc, comm, step, stutter, traced, whole, such_that;
import "../completion/terms.apl"::{parts, with_part, within, named_wildcards};
import "collapse.apl"::{with_companions, OTHERS};
import "equations.apl"::{seeing};

is_rule := proc(entry)(entry is rule(_, _, _, _));

/// The theory of two rule systems.
export make := proc(Transitions, Equations)(
  let laws := list::unique(list::filter(rules::list(Transitions) ++ rules::list(Equations), proc(e)(~is_rule(e))));
  let prepared := proc(R, change)(
    let (own_rules, own_laws) := list::partition(rules::list(R), is_rule);
    let changed := list::flat_map(own_rules, proc(own)(with_companions(change(own), laws)));
    if list::length(own_laws) == list::length(laws) & changed == own_rules then R else rules::make(laws ++ changed)
  );
  let E := prepared(Equations, proc(equation)(equation));
  let (condition, result) := seeing(E);
  let T := prepared(Transitions, rs(label, c, l, r)(rule(label, c, l, r) = rule(label, condition(c), l, result(r))));
  let inside := steps_inside(laws, T);
  theory(laws, T, E, proc(state)(rules::results(state, T) ++ inside(state)))
);

// A function that lists `(label, result)` for each step strictly inside a term. States share most of their subterms, so
// the steps of each are found once. The engine matches a rule against every part of a sum, so only the operands of an
// associative operator are visited.
steps_inside := proc(laws, T)(
  let (associative, multisets, known) := (table::new(), table::new(), table::new());
  for law in laws do (
    let [operator, ..named] := term::args(law);
    if list::contains(named, assoc) then table::put(associative, operator, ());
    if list::contains(named, assoc) & list::contains(named, comm) then table::put(multisets, operator, ())
  );
  let inside := proc(t)(
    let steps_of := proc(part)(
      let steps := table::get_or(known, part, none);
      if steps == none then (
        steps := rules::results(part, T) ++ inside(part);
        table::put(known, part, steps)
      );
      steps
    );
    let (operator, found, position) := (if native::core::width(t) == 2 then term::head(t) else (), [], 0);
    if table::has(multisets, operator) then return in_soup(t, t, operator, steps_of, T, []);
    for part in parts(t) do (
      let steps := if table::has(associative, operator) & joins(operator, part) then inside(part) else steps_of(part);
      if steps != [] then found := found ++ within(t, position, steps);
      position := position + 1
    );
    found
  );
  inside
);

joins := proc(operator, t)(native::core::width(t) == 2 & term::head(t) == operator);

// A system that is no part of the user's theory, and so of no trace.
helper := proc(listed)(native::observe::internal(rules::make(listed)));

// The engine puts each result in the place of its operand. So it is canonical at once, and most often a known state.
in_soup := proc(soup, part, operator, steps_of, T, found)(
  if joins(operator, part) then (
    found := in_soup(soup, native::core::part(part, 1), operator, steps_of, T, found);
    return in_soup(soup, native::core::part(part, 0), operator, steps_of, T, found)
  );
  let steps := steps_of(part);
  if steps != [] then for (label, u) in steps do
    found := [(label, native::modulo::plain(T, native::modulo::replace(T, soup, part, u))), ..found];
  found
);

// Code for the map from the user's variables among these to their values.
bindings_code := proc(all)(
  let variables := list::filter(all, proc(variable)(variable != OTHERS));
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
  let theory(laws, _, E, _) := th;
  let (prepared, _) := seeing(E);
  let (pattern, condition) := case goal of (such_that(?p, ?c) = (p, prepared(c)), _ = (goal, true));
  // Every state is in normal form, so a term that is not could match none.
  if term::variables(named_wildcards(pattern)) == [] then pattern := normalize(pattern, E);
  // The wrapper keeps the pattern from matching only a part of a sum.
  let R := helper(laws ++ [rule(1, condition, whole(pattern), bindings_code(bound(pattern, condition)))]);
  proc(state)(list::map(rules::results(whole(state), R), rs(bindings)((_, bindings) = bindings)))
);

/// A function that gives `step(label, bindings, to)` for a transition. The search keeps no bindings, so they are found
/// again here, by rules that wrap their results in them.
export explainer := proc(th)(
  let theory(laws, T, E, _) := th;
  let Traced := helper(list::map(rules::list(T), rs(label, condition, l, r, law)(
    rule(label, condition, l, r) = rule(label, condition, l, traced(TRACE, bindings_code(bound(l, condition)), r)),
    law = law,
  )));
  let inside := steps_inside(laws, Traced);
  proc(from, label, to)(
    for (applied, marked) in rules::results(from, Traced) ++ inside(from) do
      if applied == label & unwrapped(marked) is some((?bindings, ?u)) & (u == to | normalize(u, E) == to) then
        return step(label, bindings, to);
    if label == stutter & from == to then step(stutter, {}, to)
    else system::fail("the rule `", label, "` gives other results when it is applied again")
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

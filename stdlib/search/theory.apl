// A rewrite theory: transitions that apply at any subterm that is not frozen, between states that equations keep in
// normal form. Both systems have the laws of either.
strict;
marks frozen;
import "../completion/terms.apl"::{parts, root, subterms};
import "../rules/rule.apl"::{Law, Property, Rule, is_rule};
import "../rules/explain.apl"::{Verdict, verdicts};
import "code.apl"::{entries, helper, laws_at};
import "collapse.apl"::{with_companions};
import "equations.apl"::{View, equation, transition, view};
import "warnings.apl"::{computing_rule, lawless_patterns, warner};

// For a symbol and its number of arguments, the positions that no transition enters.
sort Frozen = Map[(Any, Int), Set[Int]];

/// A theory, ready to be searched.
export sort Theory = {
  laws: List[Law], frozen: Frozen, view: View,
  // Both systems, with all the laws, and changed to see the equations.
  transitions: Function, equations: Function,
  // All that was written.
  code: List[Rule | Law],
  warn: (List[String]) -> Any,
  // For `rules::explain`.
  explain: (Any) -> List[(Any, Verdict)],
};

/// The theory of two rule systems and a list of terms such as `f(_, frozen)`.
export make := proc(Transitions: Function, Equations: Function, shapes): Theory (
  let (transitions, transition_laws) := list::partition(entries(Transitions), is_rule);
  let (equations, equation_laws) := list::partition(entries(Equations), is_rule);
  let laws := list::unique(transition_laws ++ equation_laws);
  // The equations may call functions that use the equations.
  let cell := array::new(1, ());
  let seen := view(laws, equations, proc(t)(normalize(t, array::get(cell, 0))));
  let prepared := proc(R, own_rules, own_laws, change)(
    let changed := list::flat_map(own_rules, proc(own)(with_companions(change(seen, own), laws)));
    if list::length(own_laws) == list::length(laws) & changed == own_rules then R
    else native::observe::name_after(rules::make(laws ++ changed), R)
  );
  array::set(cell, 0, prepared(Equations, equations, equation_laws, equation));
  let (T, warn) := (prepared(Transitions, transitions, transition_laws, transition), warner());
  let positions := frozen_positions(shapes, laws);
  warn(lawless_patterns(laws, transitions ++ equations));
  for own in transitions do warn(computing_rule(laws, own));
  let explain := proc(t)(
    let (state, Seeing) := (seen#normal(t), helper(laws ++ [transition(seen, own) for own in transitions]));
    [
      (label, if verdict == applies then applies else anywhere(state, T, positions, label, verdict))
      for (label, verdict) in verdicts(state, Seeing, rules::list(Transitions))
    ]
  );
  Theory{
    laws, frozen: positions, view: seen, transitions: T, equations: array::get(cell, 0),
    code: laws ++ transitions ++ equations, warn, explain,
  }
);

frozen_positions := proc(shapes, laws: List[Law]): Frozen (
  if ~is_list(shapes) then system::fail("expected a list such as `[f(_, frozen)]`, found `", shapes, "`");
  list::fold(shapes, {}, proc(found, shape)(
    let marked := #{i for (i, argument) in list::enumerate(term::args(shape)) if argument == frozen};
    if term::kind(shape) != 'application | marked == #{} | ~list::all(term::args(shape), proc(t)(t == frozen | t == '_))
    then system::fail("expected a symbol with `frozen` or `_` for each argument, found `", shape, "`");
    if set::size(marked) == 1 & list::any(laws_at(shape, laws), proc(law)(law == assoc | law == comm)) then
      system::fail("the laws of `", term::head(shape), "` move its operands, so both must be frozen or neither");
    map::put(found, root(shape), set::union(marked, map::get_or(found, root(shape), #{})))
  ))
);

// Where in a state the transition with a label applies, or else its verdict at the root.
anywhere := proc(state, T: Function, positions: Frozen, label, verdict: Verdict): Verdict (
  let is_redex := proc(t)(list::any(rules::results(t, T), proc((applied, _))(applied == label)));
  let open := proc(t)(
    let closed := map::get_or(positions, root(t), #{});
    [t, ..list::flat_map([part for (i, part) in list::enumerate(parts(t)) if ~set::has(closed, i)], open)]
  );
  if list::find(open(state), is_redex) is some(?t) then (if t == state then applies else inside(t))
  else if list::find(subterms(state), is_redex) is some(?t) then frozen(t)
  else verdict
);

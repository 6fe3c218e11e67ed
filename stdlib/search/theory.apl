// A rewrite theory: transitions that apply at any subterm that is not frozen, between states that equations keep in
// normal form. Both systems have the laws of either.
strict;
marks rule, assoc, comm, step, stutter, traced, frozen, applies, inside;
import "../completion/terms.apl"::{parts, root, subterms, with_part, within};
import "../rules/explain.apl"::{verdicts};
import "code.apl"::{entries, helper, is_rule, joins, laws_at};
import "collapse.apl"::{with_companions, OTHERS};
import "equations.apl" as equations;
import "warnings.apl"::{computing_rule, computing_state, lawless_patterns, may_compute, warner};

/// The theory of two rule systems and a list of terms such as `f(_, frozen)`.
export make := proc(Transitions, Equations, shapes)(
  let (transitions, transition_laws) := list::partition(entries(Transitions), is_rule);
  let (equalities, equation_laws) := list::partition(entries(Equations), is_rule);
  let laws := list::unique(transition_laws ++ equation_laws);
  // A system that needs no change keeps its name, for traces.
  let prepared := proc(R, own_rules, own_laws, change)(
    let changed := list::flat_map(own_rules, proc(own)(with_companions(change(own), laws)));
    if list::length(own_laws) == list::length(laws) & changed == own_rules then R else rules::make(laws ++ changed)
  );
  // The equations may call functions that use the equations.
  let cell := array::new(1, ());
  let seen := equations::view(laws, equalities, proc(t)(normalize(t, array::get(cell, 0))));
  let E := prepared(Equations, equalities, equation_laws, proc(own)(equations::equation(seen, own)));
  array::set(cell, 0, E);
  let T := prepared(Transitions, transitions, transition_laws, proc(own)(equations::transition(seen, own)));
  let warn := warner();
  warn(lawless_patterns(laws, transitions ++ equalities));
  for transition in transitions do warn(computing_rule(laws, transition));
  let theory := {
    'laws: laws, 'transitions: T, 'frozen: frozen_positions(shapes, laws), 'normal: proc(t)(normalize(t, E)),
    'view: seen, 'code: [laws, transitions, equalities], 'warn: warn,
  };
  map::put(theory, 'explain, proc(t)(why(theory, Transitions, t)))
);

// A map from `(symbol, arity)` to the set of its frozen positions.
frozen_positions := proc(shapes, laws)(
  if ~is_list(shapes) then system::fail("expected a list such as `[f(_, frozen)]`, found `", shapes, "`");
  list::fold(shapes, {}, proc(found, shape)(
    let marked := list::filter_map(list::enumerate(term::args(shape)), rs(i)((i, frozen) = some(i), _ = none));
    if term::kind(shape) != 'application | marked == [] | ~list::all(term::args(shape), proc(t)(t == frozen | t == '_))
    then system::fail("expected a symbol with `frozen` or `_` for each argument, found `", shape, "`");
    if list::length(marked) == 1 & list::any(laws_at(shape, laws), proc(law)(law == assoc | law == comm)) then
      system::fail("the laws of `", term::head(shape), "` move its operands, so both must be frozen or neither");
    map::put(found, root(shape), set::union(set::from_list(marked), map::get_or(found, root(shape), #{})))
  ))
);

/// A function that normalises the result of a transition, and warns if an operator of a soup computes in it.
export settler := proc(theory)(
  let (laws, normal) := (map::at(theory, 'laws), map::at(theory, 'normal));
  if ~may_compute(laws) then return normal;
  let check := computing_state(laws, normal);
  proc(t)(
    let u := normal(t);
    if u != t then map::at(theory, 'warn)(check(t));
    u
  )
);

/// A function that lists `(label, result)` for each transition from a state. The results are not yet in normal form.
export stepper := proc(theory)(steps_by(theory, map::at(theory, 'transitions)));

// States share most of their subterms, so the steps of each are found once. The engine matches a rule against every
// part of a sum, so only the operands of an associative operator are visited.
steps_by := proc(theory, T)(
  let (associative, multisets, known) := (table::new(), table::new(), table::new());
  let positions := map::at(theory, 'frozen);
  for law in map::at(theory, 'laws) do (
    let [operator, ..named] := term::args(law);
    if list::contains(named, assoc) then table::put(associative, operator, ());
    if list::contains(named, assoc) & list::contains(named, comm) then table::put(multisets, operator, ())
  );
  let below := proc(t)(
    let steps_of := proc(part)(
      let steps := table::get_or(known, part, none);
      if steps == none then (
        steps := rules::results(part, T) ++ below(part);
        table::put(known, part, steps)
      );
      steps
    );
    let closed := if positions == {} then #{} else map::get_or(positions, root(t), #{});
    let (operator, found, position) := (if native::core::width(t) == 2 then term::head(t) else (), [], 0);
    if closed == #{} & table::has(multisets, operator) then return in_soup(t, t, operator, steps_of, T, []);
    for part in parts(t) do (
      let steps := if closed != #{} & set::has(closed, position) then []
        else if table::has(associative, operator) & joins(operator, part) then below(part)
        else steps_of(part);
      if steps != [] then found := found ++ within(t, position, steps);
      position := position + 1
    );
    found
  );
  proc(state)(rules::results(state, T) ++ below(state))
);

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

/// Code for the map from the variables that a pattern and its condition bind to their values.
export bindings_code := proc(pattern, condition)(
  let variables := list::filter(bound(pattern, condition), proc(variable)(variable != OTHERS));
  let paired := proc(values)(map::from_list(list::zip(variables, values)));
  '($paired($variables))
);

bound := proc(pattern, condition)(
  case condition of (
    ?p & ?q        = list::unique(bound(pattern, p) ++ bound(pattern, q)),
    `is`(_, ?more) = term::variables((pattern, more)),
    _              = term::variables(pattern),
  )
);

/// A function that gives `step(label, bindings, to)` for a transition. The search keeps no bindings, so they are found
/// again here, by rules that wrap their results in them.
export explainer := proc(theory)(
  let steps := steps_by(theory, helper(list::map(entries(map::at(theory, 'transitions)), rs(label, c, l, r, law)(
    rule(label, c, l, r) = rule(label, c, l, traced(TRACE, bindings_code(l, c), r)),
    law = law,
  ))));
  let normal := map::at(theory, 'normal);
  proc(from, label, to)(
    for (applied, marked) in steps(from) do
      if applied == label & unwrapped(marked) is some((?bindings, ?u)) & (u == to | normal(u) == to) then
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

// The verdicts of `rules::explain` on the normal form of `t`. A rule that fails at the root is tried on the subterms.
why := proc(theory, Written, t)(
  let (state, T) := (map::at(theory, 'normal)(t), map::at(theory, 'transitions));
  let run := list::map(list::filter(entries(Written), is_rule), proc(own)(
    equations::transition(map::at(theory, 'view), own)
  ));
  let open := open_subterms(map::at(theory, 'frozen), state);
  list::map(verdicts(state, helper(map::at(theory, 'laws) ++ run), rules::list(Written)), rs(label, verdict)(
    (label, applies) = (label, applies),
    (label, verdict) = (
      let is_redex := proc(part)(list::any(rules::results(part, T), proc(result)(result is ($label, _))));
      (label, if list::find(open, is_redex) is some(?part) then (if part == state then applies else inside(part))
        else if list::find(subterms(state), is_redex) is some(?part) then frozen(part)
        else verdict)
    ),
  ))
);

open_subterms := proc(positions, t)(
  [t, ..list::flat_map(list::enumerate(parts(t)), rs(i, part)(
    (i, part) = if set::has(map::get_or(positions, root(t), #{}), i) then [] else open_subterms(positions, part),
  ))]
);

// A basic protocol, or one instance of it, as formulas over the cells:
//
//   Transition(Instance(name, arguments), parameters, enabled, fault, Effect(choices, constraint, updates))
//
// The parameters are the arguments that are still variables. An instance is enabled where `pre` is true or undefined.
// There it fails if `fault` holds, or if no values of the choices satisfy the constraint. Otherwise the map `updates`
// gives the cells that it may change their new values.
strict;
marks Protocol, Protocols, Post, Transition, Instance, Effect, Choice, Variable, Attribute, Tuple;
marks Read, Old, Forall, Undefined;
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl" as formula;
import "formula.apl"::{all, and, equal, equal_lists, not, or, within};
import "simplify.apl"::{simplify};
import "lower.apl" as lower;
import "show.apl" as show;

FEW := 8;

/// The transitions of a model: one for each instance, as far as `argument_lists` goes.
export of_model := proc(model, sparing)(
  list::flat_map(map::at(model, Protocols), proc(protocol)(instances(protocol, sparing)))
);

/// The transitions of one protocol.
export instances := proc(protocol, sparing)(
  let every := list::map(argument_lists(protocol, sparing), proc(arguments)(
    simplified(of_instance(protocol, arguments, {}))
  ));
  list::filter(every, proc(step)(~(step is Transition(_, _, false, _, _))))
);

/// The arguments of a protocol's instances. A parameter with too many values stands for itself. With `sparing`,
/// for symbolic states, so does one that is no index and has more than a few.
export argument_lists := proc(protocol, sparing)(
  let Protocol(_, parameters, _, _, _, _) := protocol;
  let (fixed, options) := ([], []);
  for x in parameters do
    if lower::is_small(Tuple([type_of(x), ..fixed]))
        & (~sparing | types::size(type_of(x)) <= FEW | lower::is_index(x, protocol)) then (
      fixed := [type_of(x), ..fixed];
      options := options ++ [types::values(type_of(x))]
    ) else options := options ++ [[x]];
  list::product(options)
);

simplified := proc(step)(
  let Transition(label, parameters, enabled, fault, Effect(choices, constraint, updates)) := step;
  let guard := simplify(enabled, true);
  let under_guard := proc(e)(simplify(e, guard));
  let effect := Effect(choices, under_guard(constraint), map::map_values(updates, under_guard));
  Transition(label, parameters, guard, under_guard(fault), effect)
);

/// The context in which a protocol's expressions are read.
export scene_of := proc(protocol, arguments, store, explaining)(
  let Protocol(_, parameters, _, _, _, _) := protocol;
  lower::context(map::from_list(list::zip(parameters, arguments)), store, explaining)
);

/// The transition of a protocol with expressions for its parameters, from a store.
export of_instance := proc(protocol, arguments, store)(built(protocol, arguments, store, false));

/// Why an instance with values for its parameters fails in a state: `some(text)`, or `none`. `satisfiable(p)` decides
/// a formula.
export why_it_fails := proc(protocol, arguments, valuation, satisfiable)(
  try (
    let Transition(_, _, enabled, fault, Effect(_, constraint, _)) := built(protocol, arguments, valuation, true);
    if ~satisfiable(enabled) then none
    else if satisfiable(fault) then some("an expression is undefined or out of range")
    else if satisfiable(constraint) then none
    else some("no values satisfy the postcondition")
  ) catch (Undefined(?why) = some(why))
);

built := proc(protocol, arguments, store, explaining)(
  let Protocol(name, _, key, pre, process, Post(assignments, formulas)) := protocol;
  let scene := scene_of(protocol, arguments, store, explaining);
  let (label, parameters) := (Instance(name, arguments), formula::variables(arguments));
  let (guard, early) := lower::lowered(pre, scene);
  if guard == false then return Transition(label, parameters, early, early, Effect([], true, {}));
  let (_, no_key) := if key is some(?agent) then lower::actor(agent, scene) else (none, false);
  let (_, no_event) := lower::events(process, scene);
  let (writes, no_write) := assigned(assignments, scene);
  let quiet := scene_of(protocol, arguments, store, false);
  let (choices, after) := freed(list::unique(mentions(formulas, quiet)), writes, store);
  for (attribute, indices, value) in writes do after := lower::written(after, attribute, indices, value, true);
  let constraint := all(list::map(formulas, proc(p)(lower::holds(p, lower::updated(quiet, after)))));
  let updates := list::filter(map::entries(after), rs(cell, e)((cell, e) = e != lower::content(store, cell)));
  let fault := formula::any([early, no_key, no_event, no_write]);
  Transition(label, parameters, or(early, guard), fault, Effect(choices, constraint, map::from_list(updates)))
);

// The writes `(attribute, indices, value)`, and where one of them is at fault.
assigned := proc(assignments, scene)(
  let (writes, fault) := ([], false);
  for (Read(attribute, written_indices), e) in assignments do (
    let Attribute(path, _, type) := attribute;
    let (indices, no_location) := lower::located(attribute, written_indices, scene);
    let (value, no_value) := lower::lowered(e, scene);
    let describe := proc(rest)(
      proc()(show::location(path, indices) ++ " would be " ++ show::expression(value) ++ rest())
    );
    let outside := lower::fault(scene, not(within(value, type)), describe(proc()(", outside " ++ show::type(type))));
    fault := formula::any([fault, no_location, no_value, outside]);
    for (other, other_indices, other_value) in writes do if other == attribute then (
      let clash := and(equal_lists(indices, other_indices), not(equal(value, other_value)));
      fault := or(fault, lower::fault(scene, clash, describe(proc()(" and also " ++ show::expression(other_value)))))
    );
    writes := writes ++ [(attribute, indices, value)]
  );
  (writes, fault)
);

// The locations that formulas mention outside `old` and indices, each as `(attribute, indices, where it exists)`.
mentions := rs(e, scene, attribute, indices)(
  mentions(Read(attribute, indices), scene) = (
    let (values, failure) := lower::located(attribute, indices, scene);
    if failure == true then [] else [(attribute, values, not(failure))]
  ),
  mentions(Old(_), _) = [],
  formula::is_quantifier(e) & e is _(?bound, ?p) -> mentions(e, scene) = mentions_under(bound, p, scene),
  mentions(e, scene) = list::flat_map(formula::children(e), proc(part)(mentions(part, scene))),
);

// An index that ranges over a large type mentions the whole attribute.
mentions_under := proc(x, body, scene)(
  if lower::is_unrolled(x, body) then
    list::flat_map(types::values(type_of(x)), proc(value)(mentions(body, lower::binding(scene, x, value))))
  else list::map(mentions(body, scene), rs(attribute, indices, condition, other)(
    formula::occurs(x, [indices, condition]) -> (attribute, indices, condition) = (attribute, Forall, true),
    other = other,
  ))
);

// A choice for each location that is mentioned and not assigned, and the store that holds them. Where two locations
// turn out to be one, the later write wins, and the assignments come last.
freed := proc(mentioned, writes, store)(
  let choices := [];
  for (attribute, indices, condition) in mentioned do
    if indices == Forall then for cell in lower::cells(attribute) do (
      choices := [Variable(Choice(list::length(choices)), type_of(cell)), ..choices];
      store := map::put(store, cell, list::get(choices, 0))
    ) else if ~list::any(writes, proc(write)(write is ($attribute, $indices, _))) then (
      let Attribute(_, _, type) := attribute;
      choices := [Variable(Choice(list::length(choices)), type), ..choices];
      store := lower::written(store, attribute, indices, list::get(choices, 0), condition)
    );
  (list::reverse(choices), store)
);

/// Where an instance is enabled and does not fail, for the values of its choices.
export fires := rs(enabled, fault, constraint)(
  Transition(_, _, enabled, fault, Effect(_, constraint, _)) = all([enabled, not(fault), constraint]),
);

/// Where an instance is enabled and fails.
export fails := rs(enabled, fault, choices, constraint)(
  Transition(_, _, enabled, fault, Effect(choices, constraint, _)) =
    and(enabled, or(fault, not(formula::exists(choices, constraint)))),
);

/// The parameters and choices of a transition.
export unknowns := rs(parameters, choices)(
  Transition(_, parameters, _, _, Effect(choices, _, _)) = parameters ++ choices,
);

/// The map from each cell that a transition may change to its new value.
export updates_of := rs(updates)(Transition(_, _, _, _, Effect(_, _, updates)) = updates);

/// The instance that a transition stands for.
export label_of := rs(label)(Transition(label, _, _, _, _) = label);

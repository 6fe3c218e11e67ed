// A basic protocol, or one instance of it, as an action. It is enabled where `pre` is true or undefined, and it breaks
// where anything in it is undefined or out of range.
strict;
marks Choice;
import "../model/expression.apl"::{Expr, Type, Variable};
import "../model/system.apl"::{Action, Label};
import "../model/types.apl" as types;
import "../model/typing.apl"::{type_of};
import "../model/formula.apl"::{all, and, any, equal, equal_lists, is_quantifier, not, occurs, or, variables, within};
import "../model/simplify.apl"::{simplify};
import "checked.apl"::{Attribute, Checked, Protocol, parts};
import "cells.apl"::{Store, cells, content, is_small, written};
import "lower.apl" as lower;
import "lower.apl"::{Fault, Partial, Scene};
import "show.apl" as show;

// A value that is written at a location, and a location that a formula mentions where a condition holds.
sort Write = (Attribute, List[Expr], Expr);
sort Mention = (Attribute, List[Expr] | everywhere, Expr);

FEW := 8;

/// The actions of a protocol: one for each instance, as far as `argument_lists` goes.
export actions_of := proc(protocol: Protocol, is_sparing: Bool): List[Action] ([
  a for arguments in argument_lists(protocol, is_sparing)
  if simplified(instance(protocol, arguments, {})) is ?a & a#guard != false
]);

/// The arguments of a protocol's instances. A parameter with too many values stands for itself. If `is_sparing`, for
/// symbolic states, so does one that is no index and has more than a few.
export argument_lists := proc(protocol: Protocol, is_sparing: Bool): List[List[Expr]] (
  let (fixed, options) := ([], []);
  for x in protocol#parameters do
    if is_small(Tuple([type_of(x), ..fixed]))
        & (~is_sparing | types::size(type_of(x)) <= FEW | lower::is_index(x, map::values(protocol))) then (
      fixed := [type_of(x), ..fixed];
      options := options ++ [types::values(type_of(x))]
    ) else options := options ++ [[x]];
  list::product(options)
);

simplified := proc(a: Action): Action (
  let guard := simplify(a#guard, true);
  let under := proc(e)(simplify(e, guard));
  Action{..a, guard, fault: under(a#fault), constraint: under(a#constraint), updates: map::map_values(a#updates, under)}
);

/// The scene in which a protocol's expressions are read.
export scene_of := proc(protocol: Protocol, arguments: List[Expr], store: Store): Scene (
  Scene{..lower::in_store(store), bindings: map::from_list(list::zip(protocol#parameters, arguments))}
);

/// The action of a protocol with expressions for its parameters, from a store.
export instance := proc(protocol: Protocol, arguments: List[Expr], store: Store): Action (
  built(protocol, arguments, scene_of(protocol, arguments, store))
);

/// The one action for all the instances of a protocol.
export general := proc(protocol: Protocol): Action (instance(protocol, protocol#parameters, {}));

/// Why an instance breaks from a store, if it does.
export why_it_breaks := proc(
  protocol: Protocol, arguments: List[Expr], store: Store, satisfiable: (Expr) -> Bool,
): Option[String] (try (
  let a := built(protocol, arguments, Scene{..scene_of(protocol, arguments, store), is_explaining: true});
  if ~satisfiable(a#guard) then none
  else if satisfiable(a#fault) then some("an expression is undefined or out of range")
  else if satisfiable(a#constraint) then none
  else some("no values satisfy the postcondition")
) catch (Undefined(?why) = some(why)));

built := proc(protocol: Protocol, arguments: List[Expr], scene: Scene): Action (
  let (pre, early) := lower::lowered(protocol#pre, scene);
  let bare := Action{
    label: Instance(protocol#name, arguments), parameters: variables(arguments), guard: or(early, pre), fault: early,
    choices: [], constraint: true, updates: {},
  };
  if pre == false then return bare;
  let (_, no_key) := if protocol#key is some(?agent) then lower::actor(agent, scene) else (none, false);
  let (_, no_event) := lower::events(protocol#process, scene);
  let (writes, no_write) := assigned(protocol#assignments, scene);
  let quiet := Scene{..scene, is_explaining: false};
  let (choices, after) := freed(list::unique(mentions(protocol#formulas, quiet)), writes, scene#old);
  for (attribute, indices, value) in writes do after := written(after, attribute, indices, value, true);
  Action{
    ..bare, fault: any([early, no_key, no_event, no_write]), choices,
    constraint: all([lower::holds(p, Scene{..quiet, now: after}) for p in protocol#formulas]),
    updates: {cell: e for (cell, e) in after if e != content(scene#old, cell)},
  }
);

assigned := proc(assignments: List[(Checked, Checked)], scene: Scene): Partial[List[Write]] (
  let (writes, fault) := ([], false);
  for (Read(attribute, written_indices), e) in assignments do (
    let Attribute(path, _, type) := attribute;
    let (indices, no_location) := lower::located(attribute, written_indices, scene);
    let (value, no_value) := lower::lowered(e, scene);
    let wrong := proc(condition, rest)(lower::fault(scene, condition, proc()(
      "\(show::location(path, indices)) would be \(show::expression(value))\(rest())"
    )));
    let outside := wrong(not(within(value, type)), proc()(", outside \(show::type(type))"));
    let clashes := [
      wrong(and(equal_lists(indices, at), not(equal(value, other))), proc()(" and also \(show::expression(other))"))
      for (target, at, other) in writes if target == attribute
    ];
    fault := any([fault, no_location, no_value, outside, ..clashes]);
    writes := writes ++ [(attribute, indices, value)]
  );
  (writes, fault)
);

// The locations that formulas mention outside `old` and indices. An index that ranges over a large type mentions all.
mentions: (Checked, Scene) -> List[Mention] := rs(e, scene, attribute, indices)(
  mentions(Read(attribute, indices), scene) = case lower::located(attribute, indices, scene) of (
    (_, true)           = [],
    (?values, ?failure) = [(attribute, values, not(failure))],
  ),
  mentions(Old(_), _) = [],
  is_quantifier(e) & e is _(?x, ?p) -> mentions(e, scene) =
    if lower::is_unrolled(x, p) then [found for inner in lower::cases(x, scene) for found in mentions(p, inner)]
    else [if occurs(x, [m#(1), m#(2)]) then (m#(0), everywhere, true) else m for m in mentions(p, scene)],
  mentions(e, scene) = [found for part in parts(e) for found in mentions(part, scene)],
);

// A choice for each location that is mentioned and not assigned, and the store that holds them. Where two locations
// turn out to be one, the later write wins, and the assignments come last.
freed := proc(mentioned: List[Mention], writes: List[Write], store: Store): (List[Variable], Store) (
  let choices := array::new(0, 0);
  let choice := proc(type)(let x := Variable(Choice(array::size(choices)), type); array::push(choices, x); x);
  for (attribute, indices, condition) in mentioned do
    if indices == everywhere then for cell in cells(attribute) do store := map::put(store, cell, choice(type_of(cell)))
    else if ~list::any(writes, proc(write)(write is ($attribute, $indices, _))) then
      store := written(store, attribute, indices, choice(attribute#(2)), condition);
  (array::to_list(choices), store)
);

// A model as a transition system, and its checks as claims about that.
strict;
import "../model/expression.apl"::{Expr};
import "../model/system.apl"::{Action, Claim, EMPTY, System};
import "../model/types.apl" as types;
import "../model/typing.apl"::{type_of};
import "../model/formula.apl"::{any, has_part, is_quantifier, not};
import "../model/actions.apl"::{unknowns};
import "../engines/explicit/partial.apl"::{Refusal};
import "checked.apl"::{Checked};
import "model.apl"::{Model, properties};
import "lower.apl"::{ANYWHERE, holds, in_store, meaning, undefined};
import "instance.apl"::{actions_of, general};

/// The options of a command, by their names.
export sort Options = Map[Symbol, Any];

/// Whether an option is switched on.
export is_on := proc(options: Options, name: Symbol): Bool (map::get_or(options, name, false));

/// The system of a model, with some actions that its protocols have been turned into.
export system_with := proc(model: Model, actions: List[Action]): System (
  System{..EMPTY, variables: model#cells, starts: model#starts, initial: [initial_condition(model)], actions}
);

/// The system of a model. `instance::argument_lists` says what `is_sparing` does.
export system_of := proc(model: Model, is_sparing: Bool): System (
  system_with(model, [a for protocol in model#protocols for a in actions_of(protocol, is_sparing)])
);

/// What `init` says of the cells that are declared without a value.
export initial_condition := proc(model: Model): Expr (holds(model#initial, in_store(model#starts)));

/// `work(system, options)` for a search state by state. The states are symbolic if the options or an infinite choice
/// call for that. If a choice turns out to have too many values to try, the work starts again with symbolic ones.
export searching := proc(model: Model, options: Options, work: (System, Options) -> T): T (
  let with := proc(is_symbolic)(
    // `must` is a condition on each instance, and a guide names instances.
    let is_sparing := is_symbolic & ~is_on(options, 'must) & ~map::has(options, 'guide);
    work(system_of(model, is_sparing), map::put(options, 'symbolic, is_symbolic))
  );
  if is_on(options, 'symbolic) | is_on(options, 'must) | has_infinite_choice(model) then with(true)
  else try with(false) catch (TooWide = with(true))
);

has_infinite_choice := proc(model: Model): Bool (
  let is_infinite := proc(x)(~types::is_finite(type_of(x)));
  let chosen := [x for p in model#protocols for x in (if p#formulas == [] then p#parameters else unknowns(general(p)))];
  let written := [model#initial, model#final, model#properties, list::map(model#protocols, map::values)];
  list::any([cell for cell in model#cells if ~map::has(model#starts, cell)] ++ chosen, is_infinite)
    | has_part(written, proc(e)(is_quantifier(e) & is_infinite(e#(0))))
);

/// What `vfs check` asks. A counterexample to any of the claims is a failure, or for a goal or a premise the way to it.
export sort Check = {kind: Kind, name: Symbol, claims: List[Claim]};

/// A premise of a safety property is watched, since the property holds for no good reason if that is never true.
export sort Kind = deadlock | range | safety | goal | premise(Checked);

/// The checks of a model.
export checks_of := proc(model: Model): List[Check] ([
  Check{kind: deadlock, name: deadlock, claims: [at_dead_ends(meaning(model#final))]},
  Check{kind: range, name: range, claims: [never_breaks, ..definedness(model)]},
  ..[
    Check{kind, name, claims: [always(if kind == goal then not(meaning(p)) else meaning(p))]}
    for (kind, name, p) in model#properties
  ] ++ [Check{kind: premise(p), name, claims: [always(not(meaning(p)))]} for (name, p) in premises(model)],
]);

/// The claims that the properties are defined, and `final` where it matters, unless they cannot but hold.
export definedness := proc(model: Model): List[Claim] ([
  claim(not(p)) for (claim, p) in [
    (always, any([undefined(q, ANYWHERE) for (_, _, q) in model#properties])),
    (at_dead_ends, undefined(model#final, ANYWHERE)),
  ] if p != false
]);

/// Whether a counterexample to a check is a failure.
export is_fault := proc(check: Check): Bool (check#kind != goal & ~(check#kind is premise(_)));

/// The premises of the safety properties, each after the name of its property.
export premises := proc(model: Model): List[(Symbol, Checked)] (
  [(name, q) for (name, p) in properties(model, safety) for q in list::unique(premises_in(p))]
);

premises_in: (Checked) -> List[Checked] := rs(p, q, x)(
  (p -> q)     = [p, ..[term::build(&, [p, inner]) for inner in premises_in(q)]],
  p & q        = premises_in(p) ++ premises_in(q),
  Forall(x, p) = [Exists(x, inner) for inner in premises_in(p)],
  _            = [],
);

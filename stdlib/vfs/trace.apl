// Concrete traces, and the words that explain how they end.
//
// A trace is `Trace(initial valuation, [(Instance(name, values), After(valuation) or Failure(why)), ..])`. Every trace
// that is shown has been replayed here against the protocols as they are written.
strict;
marks Trace, After, Failure, Failed, Instance, Protocol, Protocols, Initial, GaveUp, Undefined, Note;
marks Variable, Whole, Table, Read, Forall, Exists, Agent;
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl" as formula;
import "formula.apl"::{all, and, equal};
import "lower.apl" as lower;
import "model.apl"::{protocol_named};
import "transition.apl" as transition;
import "solver.apl"::{satisfiable, solution, value_under};
import "show.apl" as show;

/// The value of an expression that has no free variables.
export closed_value := proc(e, solver)(
  if formula::is_quantifier(e) then satisfiable(solver, e)
  else if formula::is_value(e) then e
  else formula::rebuild(e, proc(part)(closed_value(part, solver)))
);

/// The trace from a valuation through a list of `(instance, valuation or Failed)`. It raises `GaveUp` if that is no
/// run.
export replayed := proc(model, solver, start, steps)(
  let confirm := proc(p)(if ~satisfiable(solver, p) then raise(GaveUp("a trace was found that could not be replayed")));
  confirm(lower::holds(map::at(model, Initial), lower::context({}, start, false)));
  for (cell, value) in lower::initial_store(model) do confirm(map::at(start, cell) == value);
  let (now, taken) := (start, []);
  for (label, next) in steps do (
    if next == Failed then taken := [failing(model, label, now, solver), ..taken]
    else (
      let Instance(name, arguments) := label;
      let step := transition::of_instance(protocol_named(model, name, {}), arguments, now);
      let after := map::merge(now, transition::updates_of(step));
      confirm(and(transition::fires(step), all(list::map(map::entries(after), rs(cell, e)(
        (cell, e) = equal(e, map::at(next, cell)),
      )))));
      taken := [(label, After(next)), ..taken];
      now := next
    )
  );
  Trace(start, list::reverse(taken))
);

/// The step of an instance that fails in a valuation. It raises `GaveUp` if it does not.
export failing := proc(model, label, valuation, solver)(
  let (Instance(name, arguments), decide) := (label, proc(p)(satisfiable(solver, p)));
  case transition::why_it_fails(protocol_named(model, name, {}), arguments, valuation, decide) of (
    some(?why) = (label, Failure(why)),
    none       = raise(GaveUp("a trace was found that could not be replayed")),
  )
);

/// The last valuation of a trace.
export last_valuation := rs(start, steps)(
  Trace(start, steps) = list::fold(steps, start, rs(now, next)((_, (_, After(next))) = next, (now, _) = now)),
);

/// The steps of a trace, each as `(instance, valuation before, outcome)`.
export with_sources := proc(run)(
  let (Trace(now, steps), found) := (run, []);
  for (label, outcome) in steps do (
    found := [(label, now, outcome), ..found];
    if outcome is After(?next) then now := next
  );
  list::reverse(found)
);

/// The locations whose values differ from those in an earlier valuation, or in `{}`, as `(name, value)`.
export changes := proc(model, earlier, later)(list::flat_map(lower::all_cells(model), proc(cell)(
  let Variable(name, _) := cell;
  case (name, map::get(earlier, cell), map::get(later, cell)) of (
    (_, ?same, ?same) = [],
    (Whole(?path, ?count), ?old, some(Table(_, ?default, ?entries))) = (
      let before := if old is some(Table(_, $default, ?known)) then some(known) else none;
      let known := if before is some(?values) then values else {};
      let at := proc(values, key)(map::get_or(values, key, default));
      let keys := list::filter(map::keys(map::merge(known, entries)), proc(key)(at(known, key) != at(entries, key)));
      (if before == none then [(show::variable(name), default)] else [])
        ++ list::map(keys, proc(key)((show::location(path, show::indices_of(key, count)), at(entries, key))))
    ),
    (_, _, some(?value)) = [(show::variable(name), value)],
    _ = [],
  )
)));

/// The locations that `changes` leaves to a new `f(_)`, though they had values of their own, as `(name, value)`.
export lapsed := proc(earlier, later)(list::flat_map(map::entries(earlier), rs(cell, old, known)(
  cell is Variable(Whole(?path, ?count), _) & map::at(later, cell) is Table(_, ?default, ?entries) & default != old
    -> (cell, Table(_, old, known)) = list::filter_map(map::keys(known), proc(key)(
      if map::has(entries, key) then none else some((show::location(path, show::indices_of(key, count)), default))
    )),
  _ = [],
)));

/// The pairs `(parameter, value)` of an instance.
export arguments := proc(model, label)(
  let Instance(name, values) := label;
  let Protocol(_, parameters, _, _, _, _) := protocol_named(model, name, {});
  list::zip(list::map(parameters, show::expression), values)
);

/// The events of an instance in a valuation.
export events := proc(model, label, valuation)(
  let Instance(name, values) := label;
  let protocol := protocol_named(model, name, {});
  let Protocol(_, _, _, _, process, _) := protocol;
  let (items, fault) := lower::events(process, transition::scene_of(protocol, values, valuation, false));
  if fault == true then [] else items
);

/// The chart of a trace: the events of each step, after a `Note` that names it.
export chart := proc(model, run)(list::flat_map(with_sources(run), rs(label, now, outcome)(
  (label, now, outcome) =
    [Note(show::expression(label) ++ (if outcome is Failure(_) then " fails" else "")), ..events(model, label, now)],
)));

// The conjuncts of a checked formula, each with the context that it is read in.
conjuncts := rs(p, q, x, scene)(
  conjuncts(p & q, scene) = conjuncts(p, scene) ++ conjuncts(q, scene),
  lower::is_unrolled(x, p) -> conjuncts(Forall(x, p), scene) =
    list::flat_map(types::values(type_of(x)), proc(value)(conjuncts(p, lower::binding(scene, x, value)))),
  lower::is_unrolled(x, p) -> conjuncts(~Exists(x, p), scene) = conjuncts(Forall(x, ~p), scene),
  conjuncts(p, scene) = [(p, scene)],
);

/// `some((position, text))` for the first conjunct of a checked formula that cannot hold along with `given` and those
/// before it, or `none`.
export false_conjunct := proc(p, scene, given, solver)(
  for (position, (q, inner)) in list::enumerate(conjuncts(p, scene)) do (
    given := and(given, lower::holds(q, inner));
    if ~satisfiable(solver, given) then return some((position, described(q, inner, solver)))
  );
  none
);

// A false conjunct in words. One about all the values of a large type is shown at a value for which it is false.
described := rs(p, x, scene, solver)(
  described(~Exists(x, p), scene, solver) = described(Forall(x, ~p), scene, solver),
  counterexample(x, p, scene, solver) is some(?inner) & false_conjunct(p, inner, true, solver) is some((_, ?text)) ->
    described(Forall(x, p), scene, solver) = text,
  described(p, scene, _) = lower::shown(p, scene) ++ readings(p, scene),
);

counterexample := proc(x, p, scene, solver)(
  let broken := formula::not(lower::holds(p, lower::binding(scene, x, x)));
  if list::all(formula::variables(broken), proc(y)(y == x)) & solution(solver, broken) is some(?values)
  then some(lower::binding(scene, x, value_under(values, x)))
  else none
);

readings := proc(p, scene)(
  let known := list::filter_map(list::unique(reads(p)), proc(e)(
    if lower::lowered(e, scene) is (?value, false) & lower::lowered(term::arg(e, 1), scene) is (?indices, _)
      & formula::is_value([value, indices])
    then some(lower::shown(e, scene) ++ " = " ++ show::expression(value))
    else none
  ));
  if known == [] then "" else "; here " ++ string::join(list::unique(known), ", ")
);

reads := proc(e)(if e is Read(_, _) then [e] else list::flat_map(formula::children(e), reads));

/// Why a checked formula is undefined in a valuation: `some(text)`, or `none`.
export why_undefined := proc(p, valuation, solver)(
  try (
    if satisfiable(solver, lower::undefined(p, lower::context({}, valuation, true)))
    then some("a quantified formula is undefined")
    else none
  ) catch (Undefined(?why) = some(why))
);

/// For each protocol, a list of `(instance, conjunct that blocks it)`. Those that come nearest to firing are first.
export blocked := proc(model, valuation, solver)(list::map(map::at(model, Protocols), proc(protocol)(
  let Protocol(name, _, _, pre, _, _) := protocol;
  let found := list::filter_map(transition::argument_lists(protocol, true), proc(values)(
    case false_conjunct(pre, transition::scene_of(protocol, values, valuation, false), true, solver) of (
      some((?position, ?text)) = some((-position, (Instance(name, values), text))),
      none                     = none,
    )
  ));
  list::map(list::sort_by(found, rs(key)((key, _) = key)), rs(entry)((_, entry) = entry))
)));

/// An event with `f` applied to its lists of indices and of arguments.
export event_with := rs(f, name, indices, wanted, event)(
  event_with(Agent(name, indices, wanted), f) = Agent(name, f(indices), wanted),
  is_list(event) -> event_with(event, f)      = f(event),
  event_with(event, f)                        = term::map_args(event, proc(part)(event_with(part, f))),
);

/// An event with the values that a solution gives to its expressions.
export event_under := proc(values, event)(event_with(event, proc(e)(value_under(values, e))));

test "a new default takes over the locations that had their own values" (
  let f := Variable(Whole("f", 1), ());
  let (before, after) := ({f: Table((), 0, {3: 7, 4: 7})}, {f: Table((), 1, {4: 7})});
  assert(lapsed(before, after) == [("f(3)", 1)] & lapsed(before, before) == []);
);

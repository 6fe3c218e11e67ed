// Whether a system can perform a trace that is given as JSON. Whatever the trace leaves out may have any value.
strict;
marks Initial, Protocol, Script, Demand, Read, Variable, Cell, Bool, Real, Range, Enum, Tuple, List;
marks rejected, mistake, syntax_error;
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl"::{all, and, equal, substitute, within};
import "model.apl"::{expression_in, protocol_named};
import "lower.apl" as lower;
import "transition.apl" as transition;
import "solver.apl"::{satisfiable};
import "pursuit.apl"::{obstacle, pursuing, restricted};
import "show.apl" as show;

refuse := proc(parts)(raise(rejected(string::concat(parts))));

is_object := proc(t)(term::kind(t) == 'map);

/// The job (limits.apl) that gives a result for each trace in a JSON document: a trace itself, or the output of another
/// command.
export job := proc(model, document, solver, options)(
  let found := traces_in(document);
  if found == [] then refuse(["there is no trace here: expected an object with a list under \"trace\""]);
  pursuing(list::map(list::enumerate(found), rs(k, given)((k, given) = (
    let title := map::get_or(given, "name", if found is [_] then "scenario" else string::concat(["trace ", k + 1]));
    task(model, term::symbol(string::concat([title])), given, solver)
  ))), [], solver, options)
);

traces_in := proc(t)(
  if ~is_object(t) then []
  else if map::has(t, "trace") then [t]
  else list::flat_map(["results", "traces"], proc(key)(
    if map::get(t, key) is some(?items) & is_list(items) then list::flat_map(items, traces_in) else []
  ))
);

members := proc(owner, key)(
  let value := map::get_or(owner, key, {});
  if ~is_object(value) then refuse(["\"", key, "\" must be an object"]);
  map::entries(value)
);

decoded := rs(t, type, what, parts, element)(
  t == true | t == false -> decoded(t, Bool, _) = t,
  is_int(t) -> decoded(t, Range(_, _), _)       = t,
  is_number(t) -> decoded(t, Real, _)           = t,
  is_string(t) & string::to_number(t) is some(?x) -> decoded(t, Real, _) = x,
  is_string(t) & list::contains(parts, term::symbol(t)) -> decoded(t, Enum(parts), _) = term::symbol(t),
  is_list(t) & list::length(t) == list::length(parts) -> decoded(t, Tuple(parts), what) =
    types::tuple(list::map(list::zip(t, parts), rs(x, part)((x, part) = decoded(x, part, what)))),
  is_list(t) -> decoded(t, List(element, _), what) = list::map(t, proc(x)(decoded(x, element, what))),
  decoded(t, type, what) = refuse([json::show(t), " is not of the type ", show::type(type), ", as ", what, " is"]),
);

// The pairs `(checked location, value)` of an object. `f(_)` gives the value of all other locations, which stay open.
locations := proc(model, pairs)(list::filter_map(pairs, rs(name, value)(
  string::captures(name, "[( ]_[,)]") != none -> (name, _) = none,
  (name, value) = (
    let e := try expression_in(model, name) catch (
      mistake(_, ?why, ?hints) = refuse(["in \"", name, "\": ", string::join([why, ..hints], "; ")]),
      syntax_error(_, ?why)    = refuse(["in \"", name, "\": ", why]),
    );
    if ~(e is Read(_, _)) then refuse(["\"", name, "\" is not an attribute"]);
    some((e, decoded(value, type_of(e), name)))
  ),
)));

task := proc(model, name, given, solver)(
  if ~is_list(map::at(given, "trace")) then refuse(["\"trace\" must be a list"]);
  let start := list::fold(locations(model, members(given, "initial")), map::at(model, Initial), rs(p, e, value)(
    (p, (e, value)) = term::build(&, [(e = value), p]),
  ));
  let steps := array::from_list(list::map(map::at(given, "trace"), proc(step)(demanded(model, step))));
  let moves := proc(_, k)(
    let Demand(protocol, arguments, failing, changes) := array::get(steps, k);
    let step := transition::of_instance(protocol, arguments, {});
    if ~has_arguments(protocol, arguments) then return [];
    if ~failing then step := restricted(step, all(list::map(effects(step, changes), rs(p)((_, p) = p))));
    [(step, failing, k + 1)]
  );
  let explain := proc(store, constraint, k)(
    let Demand(Protocol(title, _, _, _, _, _), arguments, _, _) := array::get(steps, k);
    let why := reason(array::get(steps, k), store, constraint, solver);
    [string::concat(["it stops at step ", k + 1, ", ", show::call(title, arguments)]), why]
  );
  (name, map::put(model, Initial, start), proc()(Script(0, moves, proc(k)(array::size(steps) - k), explain)))
);

STEP_FIELDS := ["protocol", "arguments", "changes", "events", "failure"];

// A step as `Demand(protocol, arguments, whether it is to fail, some(changes) or none)`.
demanded := proc(model, step)(
  if ~is_object(step) | ~is_string(map::get_or(step, "protocol", 0)) then
    refuse(["each step must name its \"protocol\""]);
  for key in map::keys(step) do
    if ~list::contains(STEP_FIELDS, key) then
      refuse(["a step has no field \"", key, "\", only ", string::join(STEP_FIELDS, ", ")]);
  let protocol := protocol_named(model, term::symbol(map::at(step, "protocol")), {});
  let (Protocol(name, parameters, _, _, _, _), given) := (protocol, map::from_list(members(step, "arguments")));
  for key in map::keys(given) do
    if ~list::contains(list::map(parameters, show::expression), key) then
      refuse([term::name(name), " has no parameter \"", key, "\""]);
  let arguments := list::map(parameters, proc(x)(
    if map::get(given, show::expression(x)) is some(?value) then decoded(value, type_of(x), show::expression(x)) else x
  ));
  let changes := if map::has(step, "changes") then some(locations(model, members(step, "changes"))) else none;
  Demand(protocol, arguments, map::has(step, "failure"), changes)
);

has_arguments := rs(parameters, arguments)(
  has_arguments(Protocol(_, parameters, _, _, _, _), arguments) =
    all(list::map(list::zip(arguments, list::map(parameters, type_of)), within)) == true,
);

// What the listed changes demand of a transition, as pairs `(words, formula)`. Cells that are not listed stay.
effects := rs(step, changes)(
  effects(_, none) = [],
  effects(step, some(changes)) = (
    let (updates, before) := (transition::updates_of(step), lower::context({}, {}, false));
    let listed := list::map(changes, rs(e)((e, _) = lower::lowered(e, before)));
    list::map(changes, rs(e, value)((e, value) = (
      "make " ++ show::expression(e = value),
      lower::holds((e = value), lower::updated(before, updates)),
    ))) ++ list::filter_map(map::entries(updates), rs(cell, e)(
      cell is Variable(Cell(_, _), _) & ~list::contains(listed, (cell, false)) -> (cell, e) =
        some(("leave " ++ show::expression(cell) ++ " as it is", equal(e, cell))),
      _ = none,
    ))
  ),
);

reason := proc(demand, store, constraint, solver)(
  let Demand(protocol, arguments, failing, changes) := demand;
  if ~has_arguments(protocol, arguments) then return "an argument is outside its type";
  if obstacle(protocol, arguments, store, constraint, solver) is some(?why) then return why;
  if failing then return "the step does not fail";
  let step := transition::of_instance(protocol, arguments, {});
  let given := and(constraint, substitute(transition::fires(step), store));
  for (words, p) in effects(step, changes) do (
    given := and(given, substitute(p, store));
    if ~satisfiable(solver, given) then return "the step cannot " ++ words
  );
  "an earlier step has failed"
);

// Whether a system can perform a trace that is given as JSON. Whatever the trace leaves out may have any value.
strict;
marks syntax_error;
import "../model/expression.apl"::{Expr, Type, Value, Variable};
import "../model/system.apl"::{Action};
import "../model/types.apl" as types;
import "../model/formula.apl"::{all, and, equal, substitute, within};
import "../model/actions.apl"::{fires};
import "../solve/solver.apl"::{Solver, for_options, satisfiable};
import "checked.apl"::{Checked, Protocol, type_of};
import "cells.apl"::{CellName, Store};
import "scope.apl"::{Mistake};
import "model.apl"::{Model, expression_in, protocol_named};
import "lower.apl"::{ANYWHERE, Scene, holds, lowered};
import "instance.apl"::{instance};
import "translate.apl"::{Options};
import "pursuit.apl"::{Attempt, Script, obstacle, pursuing};
import "results.apl"::{Job, Refusal, Report};
import "show.apl" as show;

sort Object = Map[String, Any];

// One step of a trace. Its changes, if they are given, are all that it makes.
sort Demand = {protocol: Protocol, arguments: List[Expr], breaks: Bool, changes: Option[List[(Checked, Value)]]};

refuse := proc(why: String)(raise(rejected(why)));

is_object := proc(t): Bool (term::kind(t) == 'map);

/// The job that gives a result for each trace in a JSON document: a trace itself, or the output of another command.
export job := proc(model: Model, document, options: Options): Job[Report] (
  let (found, solver) := (traces_in(document), for_options(options));
  if found == [] then refuse("there is no trace here: expected an object with a list under \"trace\"");
  let name := proc(given, k)(map::get_or(given, "name", if found is [_] then "scenario" else "trace \(k + 1)"));
  let scripts := [script(model, term::symbol("\(name(t, k))"), t, solver) for (k, t) in list::enumerate(found)];
  pursuing(scripts, [], solver, options)
);

traces_in := proc(t): List[Object] (
  if ~is_object(t) then []
  else if map::has(t, "trace") then [t]
  else [
    found for key in ["results", "traces"] if map::get(t, key) is some(?items) & is_list(items)
    for item in items for found in traces_in(item)
  ]
);

member := proc(owner: Object, key: String): Object (
  if map::get_or(owner, key, {}) is ?value & is_object(value) then value else refuse("\"\(key)\" must be an object")
);

decoded: (Any, Type, String) -> Value := rs(t, type, what, parts, element)(
  t == true | t == false -> decoded(t, Bool, _) = t,
  is_int(t) -> decoded(t, Range(_, _), _)       = t,
  is_number(t) -> decoded(t, Real, _)           = t,
  is_string(t) & string::to_number(t) is some(?x) -> decoded(t, Real, _) = x,
  is_string(t) & list::contains(parts, term::symbol(t)) -> decoded(t, Enum(parts), _) = term::symbol(t),
  is_list(t) & list::length(t) == list::length(parts) -> decoded(t, Tuple(parts), what) =
    types::tuple([decoded(x, part, what) for (x, part) in list::zip(t, parts)]),
  is_list(t) -> decoded(t, List(element, _), what) = [decoded(x, element, what) for x in t],
  decoded(t, type, what) = refuse("\(json::show(t)) is not of the type \(show::type(type)), as \(what) is"),
);

// `f(_)` gives the value of all other locations, which stay open.
locations := proc(model: Model, given: Object): List[(Checked, Value)] ([
  (e, decoded(value, type_of(e), name))
  for (name, value) in given if string::captures(name, "[( ]_[,)]") == none & location(model, name) is ?e
]);

location := proc(model: Model, name: String): Checked (
  let e := try expression_in(model, name) catch (
    mistake(_, ?why, ?hints) = refuse("in \"\(name)\": \(string::join([why, ..hints], "; "))"),
    syntax_error(_, ?why)    = refuse("in \"\(name)\": \(why)"),
  );
  if e is Read(_, _) then e else refuse("\"\(name)\" is not an attribute")
);

script := proc(model: Model, name: Symbol, given: Object, solver: Solver): Script[Int] (
  if ~is_list(given#("trace")) then refuse("\"trace\" must be a list");
  let initial := list::fold(locations(model, member(given, "initial")), model#initial, proc(p, (e, value))(
    term::build(&, [(e = value), p])
  ));
  let steps := array::from_list([demanded(model, step) for step in given#("trace")]);
  Script{
    name, model: Model{..model, initial}, start: 0, remaining: proc(k)(array::size(steps) - k),
    attempts: proc(_, k)(attempts(steps#(k), k + 1)),
    explain: proc(store, constraint, k)([
      "it stops at step \(k + 1), \(show::call(steps#(k)#protocol#name, steps#(k)#arguments))",
      reason(steps#(k), store, constraint, solver),
    ]),
  }
);

STEP_FIELDS := ["protocol", "arguments", "changes", "events", "failure"];

demanded := proc(model: Model, step): Demand (
  if ~is_object(step) | ~is_string(map::get_or(step, "protocol", 0)) then
    refuse("each step must name its \"protocol\"");
  for (key, _) in step do if ~list::contains(STEP_FIELDS, key) then
    refuse("a step has no field \"\(key)\", only \(string::join(STEP_FIELDS, ", "))");
  let protocol := protocol_named(model, term::symbol(step#("protocol")), model#scope);
  let (names, given) := (list::map(protocol#parameters, show::expression), member(step, "arguments"));
  for (key, _) in given do
    if ~list::contains(names, key) then refuse("\(term::name(protocol#name)) has no parameter \"\(key)\"");
  Demand{
    protocol, breaks: map::has(step, "failure"),
    arguments: [
      if map::get(given, name) is some(?value) then decoded(value, type_of(x), name) else x
      for (name, x) in list::zip(names, protocol#parameters)
    ],
    changes: if map::has(step, "changes") then some(locations(model, member(step, "changes"))) else none,
  }
);

has_arguments := proc(Demand{protocol, arguments}): Bool (
  all([within(e, type_of(x)) for (e, x) in list::zip(arguments, protocol#parameters)]) == true
);

attempts := proc(demand: Demand, later: Int): List[Attempt[Int]] (
  if ~has_arguments(demand) then return [];
  let action := instance(demand#protocol, demand#arguments, {});
  let condition := demand#breaks | all([p for (_, p) in effects(action, demand#changes)]);
  [Attempt{action, condition, breaks: demand#breaks, later}]
);

// What the listed changes demand of an action, in words and as formulas. Cells that are not listed stay.
effects: (Action, Option[List[(Checked, Value)]]) -> List[(String, Expr)] := rs(a, changes)(
  effects(_, none) = [],
  effects(a, some(changes)) = (
    let (after, listed) := (Scene{..ANYWHERE, now: a#updates}, #{lowered(e, ANYWHERE) for (e, _) in changes});
    [("make \(show::expression(e = value))", holds((e = value), after)) for (e, value) in changes] ++ [
      ("leave \(show::expression(cell)) as it is", equal(e, cell))
      for (cell, e) in a#updates if cell is Variable(Cell(_, _), _) & ~set::has(listed, (cell, false))
    ]
  ),
);

reason := proc(demand: Demand, store: Store, constraint: Expr, solver: Solver): String (
  if ~has_arguments(demand) then return "an argument is outside its type";
  if obstacle(demand#protocol, demand#arguments, store, constraint, solver) is some(?why) then return why;
  if demand#breaks then return "the step does not fail";
  let action := instance(demand#protocol, demand#arguments, {});
  let given := and(constraint, substitute(fires(action), store));
  for (words, p) in effects(action, demand#changes) do (
    given := and(given, substitute(p, store));
    if ~satisfiable(solver, given) then return "the step cannot \(words)"
  );
  "an earlier step has failed"
);

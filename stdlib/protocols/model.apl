// Checks a whole specification, and gives its model.
strict;
marks deadlock, range, consistency, completeness;
import "../model/expression.apl"::{State, Type, Value, Variable};
import "../model/types.apl" as types;
import "reader.apl"::{Declaration, Notation, Written, WrittenEvent, expressions, split, without_places};
import "checked.apl"::{Attribute, Checked, Event, Path, Process, Protocol, type_of};
import "cells.apl"::{cells, filled};
import "checker.apl" as checker;
import "checker.apl"::{checked, typed};
import "growth.apl" as growth;
import "scope.apl" as scopes;
import "scope.apl"::{Key, Scope, at, complain, quoted, unknown};
import "show.apl" as show;

/// The lists are in the order written.
export sort Model = {
  attributes: List[Attribute], cells: List[Variable],
  // The cells that are declared with a value.
  starts: State,
  protocols: List[Protocol], named: Map[Symbol, Protocol],
  initial: Checked, final: Checked, properties: List[(safety | goal, Symbol, Checked)],
  enumerations: List[Type],
  // For checking further expressions.
  scope: Scope,
};

/// The model of a specification. It raises a `Mistake`.
export of_specification := proc(declarations: List[Any]): Model (
  let scope := declared(declarations);
  let parts := list::flat_map(declarations, proc(declaration)(checked_parts(declaration, scope)));
  let each := proc(kind)([part for (other, part) in parts if other == kind]);
  let attributes := [target for (target, _) in each(attribute)];
  Model{
    attributes, cells: list::flat_map(attributes, cells), scope,
    starts: {
      cell: x for (target, start) in each(attribute) if start is some(?value) for (cell, x) in filled(target, value)
    },
    protocols: each(protocol), named: {p#name: p for p in each(protocol)},
    initial: joined(&, true, each(init)), final: joined(|, false, each(final)), properties: each(title),
    enumerations: [Enum(without_places(constants)) for constants in enumerations(declarations)],
  }
);

// What a declaration adds to the model, each part after its kind.
checked_parts: (Declaration, Scope) -> List[(Symbol, Any)] := rs(name, parameters, body, p, scope, d, kind)(
  checked_parts(const(name, _), scope) = (checked(name, scope); []),
  checked_parts(type(name, _), scope)  = (checker::resolve(name, scope); []),
  checked_parts(define(name, parameters, body), scope) = (check_definition(name, parameters, body, scope); []),
  checked_parts(agent(name, _, body), scope) = [(attribute, own) for own in owned(without_places(name), body, scope)],
  d is attribute(?called, _, _, _) -> checked_parts(d, scope) =
    [(attribute, with_start(without_places(called), [], d, scope))],
  d is protocol(_, _, _, _, _, _) -> checked_parts(d, scope) = [(protocol, basic_protocol(d, scope))],
  checked_parts(kind(p), scope)       = [(kind, typed(p, Bool, scope))],
  checked_parts(kind(name, p), scope) = [(title, (kind, without_places(name), typed(p, Bool, scope)))],
);

joined: (Symbol, Bool, List[Checked]) -> Checked := rs(operator, unit, p, rest)(
  joined(_, unit, [])                 = unit,
  joined(_, _, [p])                   = p,
  joined(operator, unit, [p, ..rest]) = term::build(operator, [p, joined(operator, unit, rest)]),
);

KINDS := {
  const: value_name, define: value_name, attribute: value_name, type: type_name, agent: agent_name,
  protocol: protocol_name, safety: title, goal: title,
};

declared := proc(declarations: List[Any]): Scope (
  let scope := scopes::empty();
  for d in declarations do
    if ~(d is Declaration) then complain(scope, "\(term::show(d)) is not a declaration", [])
    else if map::get(KINDS, term::head(d)) is some(?kind) then scope := declare(scope, kind, d#(0), d);
  for name in list::concat(enumerations(declarations)) do
    if map::get(scope#declared, value_name(without_places(name))) != some(enumerated) then
      scope := declare(scope, value_name, name, enumerated);
  scope
);

declare := proc(scope: Scope, kind: Symbol, written: Written, meaning: Declaration | enumerated): Scope (
  let name := without_places(written);
  let refuse := proc(why, hints)(complain(at(scope, written), "\(quoted(name)) is \(why)", hints));
  if kind == title & list::contains([deadlock, range, consistency, completeness], name) then
    refuse("the name of a built-in check", ["choose another name"]);
  if name == true | name == false then refuse("reserved", []);
  if map::has(scope#declared, kind(name)) then refuse("declared twice", ["rename one of them"]);
  Scope{..scope, declared: map::put(scope#declared, kind(name), meaning)}
);

require_distinct := proc(names: List[Written])(
  list::fold(names, scopes::empty(), proc(seen, name)(declare(seen, value_name, name, enumerated)))
);

enumerations := rs(t)(is_list(t) -> enumeration(t) = [t], t = list::flat_map(term::args(t), enumerations));

// A definition is checked again at each use, with the types of its arguments.
check_definition := proc(name: Written, parameters: List[Written], body: Written, scope: Scope)(
  require_distinct(parameters);
  let arguments := [Variable((without_places(parameter), 0), Nothing) for parameter in parameters];
  let lenient := Scope{..at(scope, name), is_post: true, is_typed: false};
  checker::expanded(without_places(name), parameters, arguments, body, lenient)
);

owned := proc(owner: Symbol, members: List[Declaration], scope: Scope): List[(Attribute, Option[Value])] (
  let indices := checker::agent_indices(owner, scope);
  require_distinct([d#(0) for d in members]);
  [with_start(Member(owner, list::length(indices), without_places(d#(0))), indices, d, scope) for d in members]
);

with_start := proc(
  path: Path, owner_indices: List[Type], attribute(name, indices, written, start), scope: Scope,
): (Attribute, Option[Value]) (
  let target := checker::declared_attribute(path, owner_indices, indices, written, scope);
  let Attribute(_, _, t) := target;
  growth::count_cells(target, at(scope, name));
  if start is some(?e) then (
    typed(e, t, scope);
    let value := checker::constant(e, scope);
    if ~types::contains(t, value) then
      complain(at(scope, e), "the initial value \(show::expression(value)) is outside \(show::type(t))", []);
    (target, some(value))
  ) else (target, none)
);

basic_protocol := proc(protocol(name, written, key, pre, items, post), outer: Scope): Protocol (
  let (scope, parameters) := checker::bind(outer, written);
  let after := Scope{..scope, is_post: true};
  let (actor, guard) := (if key is some(?e) then some(checker::actor(e, scope)) else none, typed(pre, Bool, scope));
  let process := process_of(items, scope);
  let assignments := [assignment(location, e, after) for item in post if item is `:=`(?location, ?e)];
  Protocol{
    name: without_places(name), parameters, key: actor, pre: guard, process, assignments,
    formulas: [typed(item, Bool, after) for item in post if ~(item is `:=`(_, _))],
  }
);

assignment := proc(location: Written, value: Written, scope: Scope): (Checked, Checked) (
  let target := checked(location, scope);
  if ~(target is Read(_, _)) then complain(at(scope, location), "only an attribute can be assigned", []);
  (target, typed(value, type_of(target), scope))
);

/// A checked process.
export process_of := proc(items: List[WrittenEvent], scope: Scope): Process (
  let (who, values) := (proc(e)(checker::actor(e, scope)), proc(call)([checked(e, scope) for e in split(call)#(1)]));
  list::map(items, rs(from, to, call, alternatives)(
    message(from, to, call) = Message(who(from), who(to), split(call)#(0), values(call)),
    action(from, call)      = Action(who(from), split(call)#(0), values(call)),
    choice(alternatives)    = Branch([process_of(branch, scope) for branch in alternatives]),
  ))
);

/// The specification with a constant's expression replaced.
export with_constant := proc(declarations: List[Any], name: Symbol, value: Written): List[Any] (
  let known := [without_places(n) for d in declarations if d is const(?n, _)];
  if ~list::contains(known, name) then unknown(scopes::empty(), "constant", name, known);
  [if d is const(?n, _) & without_places(n) == name then const(n, value) else d for d in declarations]
);

/// The protocol of a name that a user has given. `scope` gives the place of the mistake if there is none.
export protocol_named := proc(model: Model, name: Symbol, scope: Scope): Protocol (
  if map::has(model#named, name) then model#named#(name) else unknown(scope, "protocol", name, protocol_names(model))
);

/// The names of the protocols.
export protocol_names := proc(model: Model): List[Symbol] ([p#name for p in model#protocols]);

/// The properties of one kind, as `(name, formula)`.
export properties := proc(model: Model, wanted: safety | goal): List[(Symbol, Checked)] (
  [(name, p) for (kind, name, p) in model#properties if kind == wanted]
);

/// Whether a term has the name of an agent, and as many arguments as that has indices.
export is_agent := proc(model: Model, e: Written): Bool (
  map::get(model#scope#declared, agent_name(term::head(e))) is some(agent(_, ?indices, _))
    & list::length(indices) == term::arity(e)
);

/// A checked expression about a model, from a term or from a text.
export expression_in := proc(model: Model, e: Written): Checked (
  checked(if is_string(e) then types::tuple(without_places(expressions(e))) else e, model#scope)
);

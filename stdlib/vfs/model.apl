// Checks a specification and gives its model, a map with these keys:
//
//   Attributes   a list of `(Attribute(path, index types, type), some(initial value) or none)`
//   Protocols    a list of `Protocol(name, parameters, some(agent) or none, pre, process, Post(assignments, formulas))`
//   Named        a map from the name of each protocol to it
//   Initial, Final   formulas        Properties   a list of `(safety or goal, name, formula)`
//   Scope        for checking further expressions        Enumerations   the types, in the order written
//
// A process is a list of `Message(from, to, name, arguments)`, `Action(agent, name, arguments)` and
// `Branch(processes)`.
strict;
marks Attributes, Protocols, Initial, Final, Properties, Scope, Protocol, Post, Message, Action, Branch, Constant;
marks Named, Enumerations, Bool, Enum, Nothing, Variable, Attribute, Member, Read, Value, Type, Actor, InPost, Untyped;
marks const, type, agent, attribute, define, protocol, init, final, safety, goal, enumeration, message, action, choice;
marks deadlock, range, consistency, completeness;
import "types.apl" as types;
import "typing.apl"::{type_of};
import "reader.apl"::{expressions, without_places};
import "checker.apl" as checker;
import "checker.apl"::{checked, typed};
import "growth.apl" as growth;
import "scope.apl" as scopes;
import "scope.apl"::{at, complain, quoted, unknown};
import "show.apl" as show;

/// The model of a specification. It raises `mistake(span, message, hints)`.
export of_specification := proc(declarations)(
  let scope := declared(declarations);
  let (attributes, protocols, initial, finals, properties) := ([], [], [], [], []);
  for declaration in declarations do case declaration of (
    const(?name, _) = checked(name, scope),
    type(?name, _)  = checker::resolve(name, scope),
    define(?name, ?parameters, ?body) = check_definition(name, parameters, body, scope),
    attribute(?name, _, _, _) =
      (attributes := [with_start(without_places(name), [], declaration, scope), ..attributes]),
    agent(?name, _, ?members) = (attributes := list::reverse(owned(name, members, scope)) ++ attributes),
    protocol(_, _, _, _, _, _) = (protocols := [basic_protocol(declaration, scope), ..protocols]),
    init(?p)  = (initial := [typed(p, Bool, scope), ..initial]),
    final(?p) = (finals := [typed(p, Bool, scope), ..finals]),
    ?kind(?name, ?p) = (properties := [(kind, without_places(name), typed(p, Bool, scope)), ..properties]),
  );
  {
    Attributes: list::reverse(attributes), Protocols: list::reverse(protocols), Properties: list::reverse(properties),
    Initial: joined(&, true, list::reverse(initial)), Final: joined(|, false, list::reverse(finals)), Scope: scope,
    Named: map::from_list(list::map(protocols, proc(each)((term::arg(each, 0), each)))),
    Enumerations: list::map(enumerations(declarations), proc(constants)(Enum(without_places(constants)))),
  }
);

joined := rs(operator, unit, p, rest)(
  joined(_, unit, [])                = unit,
  joined(_, _, [p])                  = p,
  joined(operator, unit, [p, ..rest]) = term::build(operator, [p, joined(operator, unit, rest)]),
);

declared := proc(declarations)(
  let scope := scopes::empty();
  for declaration in declarations do scope := case declaration of (
    const(?name, _)                   = declare(scope, Value, name, declaration),
    define(?name, _, _)               = declare(scope, Value, name, declaration),
    attribute(?name, _, _, _)         = declare(scope, Value, name, declaration),
    type(?name, ?t)                   = declare(scope, Type, name, t),
    agent(?name, ?indices, ?members)  = declare(scope, Actor, name, (indices, members)),
    protocol(?name, _, _, _, _, _)    = declare(scope, Protocol, name, true),
    safety(?name, _)                  = declare_property(scope, name),
    goal(?name, _)                    = declare_property(scope, name),
    init(_)                           = scope,
    final(_)                          = scope,
    _ = complain(scope, [term::show(declaration), " is not a declaration"], []),
  );
  for name in list::concat(enumerations(declarations)) do
    if map::get(scope, Value(without_places(name))) != some(Constant) then
      scope := declare(scope, Value, name, Constant);
  scope
);

declare := proc(scope, kind, written, meaning)(
  let name := without_places(written);
  let key := term::build(kind, [name]);
  if name == true | name == false then complain(at(scope, written), [quoted(name), " is reserved"], []);
  if map::has(scope, key) then
    complain(at(scope, written), [quoted(name), " is declared twice"], ["rename one of them"]);
  map::put(scope, key, meaning)
);

declare_property := proc(scope, name)(
  if list::contains([deadlock, range, consistency, completeness], without_places(name)) then
    complain(
      at(scope, name), [quoted(without_places(name)), " is the name of a built-in check"], ["choose another name"],
    );
  declare(scope, Properties, name, true)
);

enumerations := rs(t)(is_list(t) -> enumeration(t) = [t], t = list::flat_map(term::args(t), enumerations));

// A definition is checked again at each use, with the types of its arguments.
check_definition := proc(name, parameters, body, scope)(
  list::fold(parameters, {}, proc(seen, parameter)(declare(seen, Value, parameter, true)));
  let arguments := list::map(parameters, proc(parameter)(Variable((without_places(parameter), 0), Nothing)));
  let lenient := map::put(map::put(at(scope, name), InPost, true), Untyped, true);
  checker::expanded(without_places(name), parameters, arguments, body, lenient)
);

owned := proc(written, members, scope)(
  let owner := without_places(written);
  let indices := checker::agent_indices(owner, scope);
  list::fold(members, {}, rs(seen, name)((seen, attribute(name, _, _, _)) = declare(seen, Value, name, true)));
  list::map(members, proc(member)(
    let attribute(name, _, _, _) := member;
    with_start(Member(owner, list::length(indices), without_places(name)), indices, member, scope)
  ))
);

with_start := proc(path, owner_indices, declaration, scope)(
  let attribute(name, indices, written, start) := declaration;
  let target := checker::declared_attribute(path, owner_indices, indices, written, scope);
  let Attribute(_, index_types, t) := target;
  growth::count_locations(index_types, at(scope, name));
  if start is some(?e) then (
    typed(e, t, scope);
    let value := checker::constant(e, scope);
    if ~types::contains(t, value) then
      complain(at(scope, e), ["the initial value ", show::expression(value), " is outside ", show::type(t)], []);
    (target, some(value))
  ) else (target, none)
);

basic_protocol := proc(declaration, outer)(
  let protocol(name, parameters, key, pre, items, post) := declaration;
  let (scope, bound) := checker::bind(outer, parameters, 0);
  let actor := if key is some(?e) then some(checker::actor(e, scope)) else none;
  let (guard, events) := (typed(pre, Bool, scope), process_of(items, scope));
  let (assignments, formulas) := list::partition(post, proc(item)(item is `:=`(_, _)));
  let after := map::put(scope, InPost, true);
  Protocol(without_places(name), bound, actor, guard, events, Post(
    list::map(assignments, proc(item)(assignment(item, after))),
    list::map(formulas, proc(item)(typed(item, Bool, after))),
  ))
);

assignment := proc(item, scope)(
  let [written, value] := term::args(item);
  let target := checked(written, scope);
  if ~(target is Read(_, _)) then complain(at(scope, written), ["only an attribute can be assigned"], []);
  (target, typed(value, type_of(target), scope))
);

/// A checked process.
export process_of := proc(items, scope)(list::map(items, rs(from, to, call, alternatives)(
  message(from, to, call) = (
    let (sender, receiver) := (checker::actor(from, scope), checker::actor(to, scope));
    let (name, arguments) := checker::split(call);
    Message(sender, receiver, name, list::map(arguments, proc(e)(checked(e, scope))))
  ),
  action(from, call) = (
    let (actor, (name, arguments)) := (checker::actor(from, scope), checker::split(call));
    Action(actor, name, list::map(arguments, proc(e)(checked(e, scope))))
  ),
  choice(alternatives) = Branch(list::map(alternatives, proc(branch)(process_of(branch, scope)))),
)));

/// The specification with a constant's expression replaced.
export with_constant := proc(declarations, name, value)(
  let known := list::filter_map(declarations, rs(n)(const(n, _) = some(without_places(n)), _ = none));
  if ~list::contains(known, name) then unknown({}, "constant", name, known);
  list::map(declarations, rs(n, other)(without_places(n) == name -> const(n, _) = const(n, value), other = other))
);

/// The protocol of a name. `scope` gives the place of the mistake if there is none.
export protocol_named := proc(model, name, scope)(
  if map::get(map::at(model, Named), name) is some(?found) then found
  else unknown(scope, "protocol", name, protocol_names(model))
);

/// Whether a term has the name of an agent, and as many arguments as that has indices.
export is_agent := proc(model, e)(
  map::get(map::at(model, Scope), Actor(term::head(e))) is some((?indices, _)) & list::length(indices) == term::arity(e)
);

/// The names of the protocols.
export protocol_names := proc(model)(
  list::map(map::at(model, Protocols), rs(name)(Protocol(name, _, _, _, _, _) = name))
);

/// A checked expression about a model, from a term or from a text.
export expression_in := proc(model, e)(
  checked(if is_string(e) then types::tuple(without_places(expressions(e))) else e, map::at(model, Scope))
);

// Resolves the names in the expressions and types of a specification, and checks their types.
//
// A checked expression is as in formula.apl, but is as written: it may also use `->`, `<->`, `!=`, `>`, `>=`, `^`,
// prefix `-`, `Old(e)` and `Read(Attribute(path, index types, type), indices)`, and it may be undefined. Constants and
// definitions are expanded. scope.apl describes scopes and mistakes.
strict;
marks Bool, Real, Range, Enum, Tuple, List, Nothing, Unbounded, Variable, Attribute, Member, Agent;
marks Read, Old, Forall, Exists, Div, If, Concat, Head, Tail, Length, Value, Type, Actor, Locals, Place, Active;
marks InPost, Untyped;
marks const, attribute, define, enumeration, forall, exists, div, old, head, tail, length, bool, int, real;
import "../report/text.apl"::{counted};
import "types.apl" as types;
import "typing.apl"::{element, type_of};
import "formula.apl"::{fold, is_value};
import "reader.apl"::{without_places};
import "scope.apl"::{at, complain, inside, names, quoted, remembered, unknown};
import "growth.apl" as growth;
import "show.apl" as show;

/// The type that a type expression names.
export resolve := rs(t, scope, low, high, constants, n)(
  resolve(t @ n, scope) = resolve(t, map::put(scope, Place, n)),
  map::get(scope, Type(t)) is some(?body) -> resolve(t, scope) =
    remembered(scope, Type(t), proc()(growth::written_out(resolve(body, inside(scope, Type(t))), scope))),
  resolve(bool, _) = Bool,
  resolve(int, _)  = types::INTEGER,
  resolve(real, _) = Real,
  resolve(low..high, scope) = case (integer(low, scope), integer(high, scope)) of (
    a > b -> (?a, ?b) = complain(scope, ["the range ", a, "..", b, " is empty"], []),
    (?a, ?b)          = Range(a, b),
  ),
  resolve(enumeration(constants), scope) = (
    let listed := without_places(constants);
    if listed == [] | list::unique(listed) != listed then
      complain(scope, ["an enumeration lists one or more different names"], []);
    Enum(listed)
  ),
  resolve(`list`(t), scope)    = List(resolve(t, scope), Unbounded),
  resolve(`list`(t, n), scope) = growth::bounded_list(resolve(t, scope), natural(n, scope), scope),
  types::is_tuple(t) -> resolve(t, scope) = Tuple(list::map(term::args(t), proc(part)(resolve(part, scope)))),
  is_symbol(t) -> resolve(t, scope) = unknown(scope, "type", t, [bool, int, real, ..names(scope, Type)]),
  resolve(_, scope) = complain(scope, ["this is not a type"], [
    "a type is bool, int, real, LOW..HIGH, {a, b}, (T, U), list(T), list(T, CAPACITY) or a name declared by `type`",
  ]),
);

/// The value of a constant expression.
export constant := proc(e, scope)(
  let value := checked(e, scope);
  if ~is_value(value) then complain(at(scope, e), ["this must be a constant with a defined value"], []);
  value
);

integer := proc(e, scope)(let value := constant(e, scope); require(value, types::INTEGER, at(scope, e)); value);

natural := proc(e, scope)(
  let value := integer(e, scope);
  if value < 0 then complain(at(scope, e), ["a capacity cannot be negative"], []);
  value
);

// Whether some value of the first type could do for the second. What is only out of range is a failure of the step.
fits := rs(a, b)(
  fits(Real, Range(_, _))      = false,
  fits(List(a, _), List(b, _)) = fits(a, b),
  fits(Tuple(a), Tuple(b))     = types::alike(Tuple(a), Tuple(b)) & list::all(list::zip(a, b), fits),
  fits(Enum(a), Enum(b))       = types::overlap(Enum(a), Enum(b)),
  fits(a, b)                   = types::alike(a, b),
);

require := proc(e, wanted, scope)(
  if ~fits(type_of(e), wanted) then complain(scope, ["expected ", described(wanted), ", found ", found(e)], [])
);

described := rs(t)(
  Real       = "a number",
  Range(_, _) = "an integer",
  Bool       = "a formula",
  t          = "a value of type " ++ show::type(t),
);

found := proc(e)(
  "`" ++ show::expression(e) ++ "`" ++ (if is_value(e) then "" else " of type " ++ show::type(type_of(e)))
);

/// A checked expression that must fit a type.
export typed := proc(e, wanted, scope)(let result := checked(e, scope); require(result, wanted, at(scope, e)); result);

// Checked expressions, one for each of the types, as the arguments of `name`.
typed_all := proc(name, arguments, wanted, scope)(
  require_count(name, arguments, list::length(wanted), scope);
  list::map(list::zip(arguments, wanted), rs(e, t)((e, t) = typed(e, t, scope)))
);

/// Raises a mistake unless `name` has been given so many arguments.
export require_count := proc(name, arguments, count, scope)(
  if list::length(arguments) != count then
    complain(scope, [quoted(name), " takes ", counted(count, "argument"), ", not ", list::length(arguments)], [])
);

/// A checked expression.
export checked := rs(e, scope, operator, a, b, c, span)(
  checked(e @ span, scope) = checked(e, map::put(scope, Place, span)),
  is_number(e) | e == true | e == false -> checked(e, _) = e,
  is_list(e) -> checked(e, scope) = joinable(e, scope),
  types::is_tuple(e) -> checked(e, scope) = term::map_args(e, proc(part)(checked(part, scope))),
  checked(a.b, scope) = member(a, b, scope),
  checked(~a, scope)  = ~typed(a, Bool, scope),
  checked(-a, scope)  = -typed(a, Real, scope),
  checked(a ^ b, scope) = power(typed(a, Real, scope), typed(b, types::INTEGER, scope), at(scope, b)),
  checked(a ++ b, scope) = (
    let operands := joinable([a, b], scope);
    require(list::get(operands, 0), List(Nothing, Unbounded), at(scope, a));
    computed(Concat, operands)
  ),
  operator == `=` | operator == `!=` -> checked(operator(a, b), scope) = comparison(operator, a, b, scope),
  map::get(OPERAND_TYPES, operator) is some(?wanted) -> checked(operator(a, b), scope) =
    growth::modest(
      computed(if operator == div then Div else operator, [typed(a, wanted, scope), typed(b, wanted, scope)]), scope,
    ),
  checked(`if`(c, a, b), scope) = computed(If, [typed(c, Bool, scope), ..joinable([a, b], scope)]),
  checked(forall(a, b), scope) = quantified(Forall, a, b, scope),
  checked(exists(a, b), scope) = quantified(Exists, a, b, scope),
  checked(_.._, scope) = complain(scope, ["a range is a type, not a value"], ["write `LOW <= x & x <= HIGH`"]),
  checked(enumeration([_, .._]), scope) = complain(scope, ["an enumeration is a type, not a value"], []),
  is_symbol(term::head(e)) -> checked(e, scope) = named(term::head(e), term::args(e), scope),
  checked(e, scope) = complain(scope, [term::show(e), " is not an expression"], []),
);

OPERAND_TYPES := map::from_list(list::concat([
  list::map([&, |, ->, <->], proc(operator)((operator, Bool))),
  list::map([+, -, *, /, <, <=, >, >=], proc(operator)((operator, Real))),
  list::map([%, div], proc(operator)((operator, types::INTEGER))),
]));

// An operation, with its value in its place if its operands are values and it is defined on them.
computed := proc(operator, operands)(
  let e := term::build(operator, operands);
  if operator == If & operands is [?test, ?yes, ?no] & is_value(operands) then return if test then yes else no;
  if ~is_value(operands) | list::contains([/, %, Div], operator) & operands is [_, 0] then return e;
  case e of (
    ?a > ?b        = a > b,
    ?a >= ?b       = a >= b,
    `!=`(?a, ?b)   = a != b,
    (?a -> ?b)     = ~a | b,
    (?a <-> ?b)    = a == b,
    _              = fold(e),
  )
);

power := proc(base, exponent, scope)(
  let is_constant := is_number(base) & is_number(exponent);
  if type_of(exponent) is Range(?low, ?high) then
    if types::at_most(0, low) & types::at_most(high, if is_constant then 100000 else 256) then (
      growth::require_power(base, high, scope);
      if is_constant then return base ^ exponent
    )
    else if ~map::has(scope, Untyped) then
      complain(scope, ["an exponent must lie in ", if is_constant then "0..100000" else "0..256 by its type"], []);
  growth::written_out(term::build(^, [base, exponent]), scope)
);

// Checked expressions whose types must be of one kind.
joinable := proc(items, scope)(
  let common := Nothing;
  let results := [];
  for item in items do (
    let result := checked(item, scope);
    if ~types::alike(common, type_of(result)) then
      complain(at(scope, item), ["expected ", described(common), ", found ", found(result)], []);
    common := types::join(common, type_of(result));
    results := [result, ..results]
  );
  list::reverse(results)
);

comparison := proc(operator, a, b, scope)(
  let [left, right] := joinable([a, b], scope);
  if (type_of(left), type_of(right)) is (Enum(?these), Enum(?those)) & ~is_value([left, right])
      & ~types::overlap(Enum(these), Enum(those)) & map::at(scope, Active) == #{} then
    complain(scope, [found(left), " can never equal ", found(right)], []);
  computed(operator, [left, right])
);

/// The scope with a list of `(name, type)` bound, and their variables. `tag` tells them from others of the same name.
export bind := proc(scope, parameters, tag)(
  let (inner, bound) := (scope, []);
  for (written, t) in parameters do (
    let name := without_places(written);
    if list::any(bound, proc(x)(x is Variable(($name, _), _))) then
      complain(at(scope, written), [quoted(name), " is declared twice"], []);
    let x := Variable((name, tag), resolve(t, scope));
    inner := map::put(inner, Locals, map::put(map::at(inner, Locals), name, x));
    bound := [x, ..bound]
  );
  (inner, list::reverse(bound))
);

// The depth of nesting tags a bound variable, so a definition never captures a variable of its arguments.
quantified := proc(quantifier, parameters, body, scope)(
  let depth := map::get_or(scope, Forall, 0) + 1;
  let (inner, bound) := bind(map::put(scope, Forall, depth), parameters, depth);
  list::fold(list::reverse(bound), typed(body, Bool, inner), proc(p, x)(term::build(quantifier, [x, p])))
);

named := proc(name, arguments, scope)(
  if map::get(map::at(scope, Locals), name) is some(?e) then (require_count(name, arguments, 0, scope); return e);
  let declared := map::get(scope, Value(name));
  let shadowed := declared is some(attribute(_, [_], _, _)) | declared is some(define(_, [_], _));
  if list::contains([old, head, tail, length], name) & arguments != [] & ~shadowed then (
    require_count(name, arguments, 1, scope);
    return built_in(name, list::get(arguments, 0), scope)
  );
  case declared of (
    some(attribute(_, ?indices, ?t, _)) = (
      let target :=
        remembered(scope, Value(name), proc()(declared_attribute(name, [], indices, t, inside(scope, Value(name)))));
      Read(target, typed_all(name, arguments, list::get(term::args(target), 1), scope))
    ),
    some(define(_, ?parameters, ?body)) = (
      require_count(name, arguments, list::length(parameters), scope);
      expanded(name, parameters, list::map(arguments, proc(e)(checked(e, scope))), body, scope)
    ),
    some(const(_, ?body)) = (
      require_count(name, arguments, 0, scope);
      remembered(scope, Value(name), proc()(growth::written_out(constant(body, inside(scope, Value(name))), scope)))
    ),
    some(_) = (require_count(name, arguments, 0, scope); name),
    none = unknown_value(name, scope),
  )
);

unknown_value := proc(name, scope)(
  for owner in names(scope, Actor) do
    if map::has(members_of(owner, scope), name) then (
      let instance := term::name(owner) ++ (if agent_indices(owner, scope) == [] then "" else "(..)");
      let hint := "name the agent: `" ++ instance ++ "." ++ term::name(name) ++ "`";
      complain(scope, [quoted(name), " belongs to an agent"], [hint])
    );
  if map::has(scope, Actor(name)) then complain(scope, ["the agent ", quoted(name), " is not a value"], []);
  let known := map::keys(map::at(scope, Locals)) ++ names(scope, Value);
  unknown(scope, "name", name, [true, false, old, head, tail, length, ..known])
);

/// The body of a definition with checked expressions for its parameters.
export expanded := proc(name, parameters, arguments, body, scope)(
  let setting := list::map([Forall, InPost, Untyped], proc(key)(map::get(scope, key)));
  remembered(scope, define(name, arguments, setting), proc()(
    let locals := map::from_list(list::zip(without_places(parameters), arguments));
    growth::written_out(checked(body, map::put(inside(scope, Value(name)), Locals, locals)), scope)
  ))
);

built_in := proc(name, argument, scope)(
  if name == old then (
    if ~map::has(scope, InPost) then complain(scope, ["`old` belongs in `post`"], []);
    return Old(checked(argument, scope))
  );
  let e := typed(argument, List(Nothing, Unbounded), scope);
  let call := case name of (
    head   = Head(e, types::default(element(type_of(e)))),
    tail   = Tail(e),
    length = Length(e),
  );
  if is_value(e) & (e != [] | name == length) then fold(call) else call
);

/// The attribute that a declaration describes, after the index types of its agent.
export declared_attribute := proc(path, owner_indices, indices, t, scope)(
  Attribute(path, owner_indices ++ list::map(indices, proc(index)(resolve(index, scope))), resolve(t, scope))
);

/// The types of an agent's indices.
export agent_indices := proc(name, scope)(
  let (indices, _) := map::at(scope, Actor(name));
  remembered(scope, Actor(name), proc()(list::map(indices, proc(index)(resolve(index, inside(scope, Actor(name)))))))
);

// A map from the names of an agent's attributes to their declarations.
members_of := proc(owner, scope)(
  let (_, members) := map::at(scope, Actor(owner));
  remembered(scope, Agent(owner), proc()(
    map::from_list(list::map(members, proc(each)((without_places(term::arg(each, 0)), each))))
  ))
);

/// A term as its head and its arguments, whether or not it has a place.
export split := rs(t)(t @ _ = split(t), t = (term::head(t), term::args(t)));

/// An instance of an agent, as `Agent(name, indices, index types)`.
export actor := proc(e, outer)(
  let ((name, arguments), scope) := (split(e), at(outer, e));
  if ~is_symbol(name) then complain(scope, ["expected an agent"], []);
  if ~map::has(scope, Actor(name)) then unknown(scope, "agent", name, names(scope, Actor));
  let wanted := agent_indices(name, scope);
  Agent(name, typed_all(name, arguments, wanted, scope), wanted)
);

member := proc(owner, selected, outer)(
  let Agent(name, indices, wanted) := actor(owner, outer);
  let ((field, arguments), scope) := (split(selected), at(outer, selected));
  let (members, path) := (members_of(name, scope), Member(name, list::length(wanted), field));
  if ~map::has(members, field) then unknown(scope, "attribute", field, map::keys(members));
  let attribute(_, own, t, _) := map::at(members, field);
  let target := remembered(scope, path, proc()(declared_attribute(path, wanted, own, t, inside(scope, Actor(name)))));
  let own_types := list::drop(term::arg(target, 1), list::length(wanted));
  Read(target, indices ++ typed_all(field, arguments, own_types, scope))
);

// Resolves the names in the expressions and types of a specification, and checks their types.
strict;
marks div, old, head, tail, length, bool, int, real, members, expansion;
import "../report/text.apl"::{counted};
import "../model/expression.apl"::{Bound, Type, Value, Variable};
import "../model/types.apl" as types;
import "../model/typing.apl"::{element};
import "../model/formula.apl"::{fold, is_value};
import "reader.apl"::{Declaration, Notation, Written, split, without_places};
import "checked.apl"::{Agent, Attribute, Checked, Path, type_of};
import "scope.apl"::{Key, Scope, at, complain, inside, names, quoted, remembered, unknown};
import "growth.apl" as growth;
import "show.apl" as show;

/// The type that a type expression names.
export resolve: (Written, Scope) -> Type := rs(t, scope, low, high, constants, n)(
  resolve(t @ n, scope) = resolve(t, at(scope, t @ n)),
  is_symbol(t) & map::get(scope#declared, type_name(t)) is some(type(_, ?body)) -> resolve(t, scope) =
    remembered(scope, type_name(t), proc()(growth::written_out(resolve(body, inside(scope, type_name(t))), scope))),
  resolve(bool, _) = Bool,
  resolve(int, _)  = types::INTEGER,
  resolve(real, _) = Real,
  resolve(low..high, scope) = case (integer(low, scope), integer(high, scope)) of (
    a > b -> (?a, ?b) = complain(scope, "the range \(a)..\(b) is empty", []),
    (?a, ?b)          = Range(a, b),
  ),
  resolve(enumeration(constants), scope) = case without_places(constants) of (
    listed != [] & list::unique(listed) == listed -> ?listed = Enum(listed),
    _ = complain(scope, "an enumeration lists one or more different names", []),
  ),
  resolve(`list`(t), scope)    = List(resolve(t, scope), Unbounded),
  resolve(`list`(t, n), scope) = growth::bounded_list(resolve(t, scope), capacity(n, scope), scope),
  types::is_tuple(t) -> resolve(t, scope) = Tuple([resolve(part, scope) for part in term::args(t)]),
  is_symbol(t) -> resolve(t, scope) = unknown(scope, "type", t, [bool, int, real, ..names(scope, type_name)]),
  resolve(_, scope) = complain(scope, "this is not a type", [
    "a type is bool, int, real, LOW..HIGH, {a, b}, (T, U), list(T), list(T, CAPACITY) or a name declared by `type`",
  ]),
);

/// The value of a constant expression.
export constant := proc(e: Written, scope: Scope): Value (
  let value := checked(e, scope);
  if is_value(value) then value else complain(at(scope, e), "this must be a constant with a defined value", [])
);

integer := proc(e: Written, scope: Scope): Int (fitted(constant(e, scope), types::INTEGER, at(scope, e)));

capacity := proc(e: Written, scope: Scope): Int (
  if integer(e, scope) is ?n & n >= 0 then n else complain(at(scope, e), "a capacity cannot be negative", [])
);

// Whether some value of the first type could do for the second. What is only out of range is a failure of the step.
fits: (Type, Type) -> Bool := rs(a, b)(
  fits(Real, Range(_, _))      = false,
  fits(List(a, _), List(b, _)) = fits(a, b),
  fits(Tuple(a), Tuple(b))     = types::alike(Tuple(a), Tuple(b)) & list::all(list::zip(a, b), fits),
  fits(Enum(a), Enum(b))       = types::overlap(Enum(a), Enum(b)),
  fits(a, b)                   = types::alike(a, b),
);

fitted := proc(e: T, wanted: Type, scope: Scope): T (if fits(type_of(e), wanted) then e else misfit(e, wanted, scope));

misfit := proc(e: Checked, wanted: Type, scope: Scope)(
  complain(scope, "expected \(described(wanted)), found \(found(e))", [])
);

described: (Type) -> String := rs(t)(
  Real        = "a number",
  Range(_, _) = "an integer",
  Bool        = "a formula",
  t           = "a value of type \(show::type(t))",
);

found := proc(e: Checked): String (
  "`\(show::expression(e))`" ++ if is_value(e) then "" else " of type \(show::type(type_of(e)))"
);

/// A checked expression that must fit a type.
export typed := proc(e: Written, wanted: Type, scope: Scope): Checked (fitted(checked(e, scope), wanted, at(scope, e)));

// Checked expressions, one for each of the types, as the arguments of `name`.
typed_all := proc(name: Symbol, arguments: List[Written], wanted: List[Type], scope: Scope): List[Checked] (
  require_count(name, arguments, list::length(wanted), scope);
  [typed(e, t, scope) for (e, t) in list::zip(arguments, wanted)]
);

/// Raises a mistake unless `name` has been given so many arguments.
export require_count := proc(name: Symbol, arguments: List[Written], count: Int, scope: Scope)(
  if list::length(arguments) != count then
    complain(scope, "\(quoted(name)) takes \(counted(count, "argument")), not \(list::length(arguments))", [])
);

/// A checked expression.
export checked: (Written, Scope) -> Checked := rs(e, scope, operator, a, b, c, span)(
  checked(e @ span, scope) = checked(e, at(scope, e @ span)),
  is_number(e) | e == true | e == false -> checked(e, _) = e,
  is_list(e) -> checked(e, scope) = joinable(e, scope),
  types::is_tuple(e) -> checked(e, scope) = term::map_args(e, proc(part)(checked(part, scope))),
  checked(a.b, scope)   = member(actor(a, scope), split(b), at(scope, b)),
  checked(~a, scope)    = ~typed(a, Bool, scope),
  checked(-a, scope)    = -typed(a, Real, scope),
  checked(a ^ b, scope) = power(typed(a, Real, scope), typed(b, types::INTEGER, scope), at(scope, b)),
  checked(a ++ b, scope) = (
    let [first, second] := joinable([a, b], scope);
    computed(Concat, [fitted(first, List(Nothing, Unbounded), at(scope, a)), second])
  ),
  operator == `=` | operator == `!=` -> checked(operator(a, b), scope) = comparison(operator, a, b, scope),
  map::get(OPERAND_TYPES, operator) is some(?wanted) -> checked(operator(a, b), scope) = growth::modest(
    computed(if operator == div then Div else operator, [typed(a, wanted, scope), typed(b, wanted, scope)]), scope,
  ),
  checked(`if`(c, a, b), scope) = computed(If, [typed(c, Bool, scope), ..joinable([a, b], scope)]),
  checked(forall(a, b), scope)  = quantified(Forall, a, b, scope),
  checked(exists(a, b), scope)  = quantified(Exists, a, b, scope),
  checked(_.._, scope) = complain(scope, "a range is a type, not a value", ["write `LOW <= x & x <= HIGH`"]),
  checked(enumeration([_, .._]), scope) = complain(scope, "an enumeration is a type, not a value", []),
  is_symbol(term::head(e)) -> checked(e, scope) = named(term::head(e), term::args(e), scope),
  checked(e, scope) = complain(scope, "\(term::show(e)) is not an expression", []),
);

OPERAND_TYPES: Map[Symbol, Type] := {
  operator: wanted
  for (operators, wanted) in [([&, |, ->, <->], Bool), ([+, -, *, /, <, <=, >, >=], Real), ([%, div], types::INTEGER)]
  for operator in operators
};

// An operation, with its value in its place if its operands are values and it is defined on them.
computed := proc(operator: Symbol, operands: List[Checked]): Checked (
  let e := term::build(operator, operands);
  if ~is_value(operands) | list::contains([/, %, Div], operator) & operands is [_, 0] then e
  else case e of (
    ?a > ?b      = a > b,
    ?a >= ?b     = a >= b,
    `!=`(?a, ?b) = a != b,
    (?a -> ?b)   = ~a | b,
    (?a <-> ?b)  = a == b,
    _            = fold(e),
  )
);

power := proc(base: Checked, exponent: Checked, scope: Scope): Checked (
  let is_constant := is_number(base) & is_number(exponent);
  if type_of(exponent) is Range(?low, ?high) then
    if types::at_most(0, low) & types::at_most(high, if is_constant then 100000 else 256) then (
      growth::require_power(base, high, scope);
      if is_constant then return base ^ exponent
    )
    else if scope#is_typed then
      complain(scope, "an exponent must lie in \(if is_constant then "0..100000" else "0..256 by its type")", []);
  growth::written_out(term::build(^, [base, exponent]), scope)
);

// Checked expressions whose types must be of one kind.
joinable := proc(items: List[Written], scope: Scope): List[Checked] (
  let (common, results) := (Nothing, []);
  for item in items do (
    let result := checked(item, scope);
    if ~types::alike(common, type_of(result)) then misfit(result, common, at(scope, item));
    common := types::join(common, type_of(result));
    results := [result, ..results]
  );
  list::reverse(results)
);

comparison := proc(operator: Symbol, a: Written, b: Written, scope: Scope): Checked (
  let [left, right] := joinable([a, b], scope);
  if (type_of(left), type_of(right)) is (Enum(?these), Enum(?those)) & ~is_value([left, right])
      & ~types::overlap(Enum(these), Enum(those)) & scope#active == #{} then
    complain(scope, "\(found(left)) can never equal \(found(right))", []);
  computed(operator, [left, right])
);

/// The scope with some `(name, type)` bound, and their variables. Its depth tells them from others of the same name, so
/// a definition never captures a variable of its arguments.
export bind := proc(scope: Scope, parameters: List[(Written, Written)]): (Scope, List[Variable]) (
  let (locals, bound) := (scope#locals, []);
  for (written, t) in parameters do (
    let name := without_places(written);
    if list::any(bound, proc(x)(x is Variable(($name, _), _))) then
      complain(at(scope, written), "\(quoted(name)) is declared twice", []);
    bound := [Variable((name, scope#depth), resolve(t, scope)), ..bound];
    locals := map::put(locals, name, bound#(0))
  );
  (Scope{..scope, locals}, list::reverse(bound))
);

quantified := proc(quantifier: Symbol, parameters: List[(Written, Written)], body: Written, scope: Scope): Checked (
  let (inner, bound) := bind(Scope{..scope, depth: scope#depth + 1}, parameters);
  list::fold(list::reverse(bound), typed(body, Bool, inner), proc(p, x)(quantifier(x, p)))
);

named := proc(name: Symbol, arguments: List[Written], scope: Scope): Checked (
  let (key, plain) := (value_name(name), proc(meaning)(require_count(name, arguments, 0, scope); meaning()));
  let declared := map::get(scope#declared, key);
  let is_shadowed := declared is some(attribute(_, [_], _, _)) | declared is some(define(_, [_], _));
  if map::has(scope#locals, name) then plain(proc()(scope#locals#(name)))
  else if list::contains([old, head, tail, length], name) & arguments != [] & ~is_shadowed then (
    require_count(name, arguments, 1, scope);
    built_in(name, arguments#(0), scope)
  )
  else case declared of (
    some(attribute(_, ?indices, ?t, _)) = (
      let target := remembered(scope, key, proc()(declared_attribute(name, [], indices, t, inside(scope, key))));
      Read(target, typed_all(name, arguments, target#(1), scope))
    ),
    some(define(_, ?parameters, ?body)) = (
      require_count(name, arguments, list::length(parameters), scope);
      expanded(name, parameters, [checked(e, scope) for e in arguments], body, scope)
    ),
    some(const(_, ?body)) =
      plain(proc()(remembered(scope, key, proc()(growth::written_out(constant(body, inside(scope, key)), scope))))),
    some(_) = plain(proc()(name)),
    none    = unknown_value(name, scope),
  )
);

unknown_value := proc(name: Symbol, scope: Scope)(
  for owner in names(scope, agent_name) do
    if map::has(members_of(owner, scope), name) then (
      let instance := term::name(owner) ++ (if agent_indices(owner, scope) == [] then "" else "(..)");
      complain(scope, "\(quoted(name)) belongs to an agent", ["name the agent: `\(instance).\(term::name(name))`"])
    );
  if map::has(scope#declared, agent_name(name)) then complain(scope, "the agent \(quoted(name)) is not a value", []);
  let known := map::keys(scope#locals) ++ names(scope, value_name);
  unknown(scope, "name", name, [true, false, old, head, tail, length, ..known])
);

/// The body of a definition with checked expressions for its parameters.
export expanded := proc(
  name: Symbol, parameters: List[Written], arguments: List[Checked], body: Written, scope: Scope,
): Checked (
  remembered(scope, expansion(name, arguments, scope#depth, scope#is_post, scope#is_typed), proc()(
    let locals := map::from_list(list::zip(without_places(parameters), arguments));
    growth::written_out(checked(body, Scope{..inside(scope, value_name(name)), locals}), scope)
  ))
);

built_in := proc(name: Symbol, argument: Written, scope: Scope): Checked (
  if name == old then
    return if scope#is_post then Old(checked(argument, scope)) else complain(scope, "`old` belongs in `post`", []);
  let e := typed(argument, List(Nothing, Unbounded), scope);
  let call := case name of (
    head   = Head(e, types::default(element(type_of(e)))),
    tail   = Tail(e),
    length = Length(e),
  );
  if is_value(e) & (e != [] | name == length) then fold(call) else call
);

/// The attribute that a declaration describes, after the index types of its agent.
export declared_attribute := proc(
  path: Path, owner_indices: List[Type], indices: List[Written], t: Written, scope: Scope,
): Attribute (Attribute(path, owner_indices ++ [resolve(index, scope) for index in indices], resolve(t, scope)));

/// The types of an agent's indices.
export agent_indices := proc(name: Symbol, scope: Scope): List[Type] (
  let key := agent_name(name);
  let agent(_, indices, _) := scope#declared#(key);
  remembered(scope, key, proc()([resolve(index, inside(scope, key)) for index in indices]))
);

members_of := proc(owner: Symbol, scope: Scope): Map[Symbol, Declaration] (
  let agent(_, _, own) := scope#declared#(agent_name(owner));
  remembered(scope, members(owner), proc()({without_places(each#(0)): each for each in own}))
);

/// An instance of an agent.
export actor := proc(e: Written, outer: Scope): Agent (
  let ((name, arguments), scope) := (split(e), at(outer, e));
  if ~is_symbol(name) then complain(scope, "expected an agent", []);
  if ~map::has(scope#declared, agent_name(name)) then unknown(scope, "agent", name, names(scope, agent_name));
  let wanted := agent_indices(name, scope);
  Agent(name, typed_all(name, arguments, wanted, scope), wanted)
);

member := proc(Agent(name, indices, wanted), (field, arguments), scope: Scope): Checked (
  let (own, path) := (members_of(name, scope), Member(name, list::length(wanted), field));
  if ~map::has(own, field) then unknown(scope, "attribute", field, map::keys(own));
  let attribute(_, further, t, _) := own#(field);
  let target :=
    remembered(scope, path, proc()(declared_attribute(path, wanted, further, t, inside(scope, agent_name(name)))));
  Read(target, indices ++ typed_all(field, arguments, list::drop(target#(1), list::length(wanted)), scope))
);

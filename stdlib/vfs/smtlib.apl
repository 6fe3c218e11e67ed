// Formulas as SMT-LIB text, and the values that a solver answers with.
//
// A constant of an enumeration is a number, a tuple is a datatype, a list is a sequence, and a type's bounds are
// asserted. No name from the user's file reaches the solver.
strict;
marks Bool, Real, Range, Enum, Tuple, List, Array, Unbounded, Table, Variable, Script, Unreadable, skip;
marks Within, Forall, Exists, Div, If, Pick, Concat, Head, Tail, Length, Select, Store, Atom, Bracket;
import "types.apl" as types;
import "typing.apl"::{element, type_of};
import "formula.apl" as formula;

/// An empty script: it numbers the variables, constants and datatypes that its formulas use.
export script := proc()(Script(table::new(), table::new(), table::new()));

numbered := proc(names, key)(table::insert(names, key, true); table::index_of(names, key));

call := proc(parts)("(" ++ string::join(parts, " ") ++ ")");

name := rs(variables, x)(name(Script(variables, _, _), x) = string::concat(["v", numbered(variables, x)]));

code := rs(constants, constant)(code(Script(_, constants, _), constant) = numbered(constants, constant));

sort := rs(s, parts, index, type)(
  sort(_, Bool)               = "Bool",
  sort(_, Real)               = "Real",
  sort(s, List(type, _))      = call(["Seq", sort(s, type)]),
  sort(s, Array(index, type)) = call(["Array", sort(s, index), sort(s, type)]),
  s is Script(_, _, ?tuples) -> sort(s, Tuple(parts)) =
    string::concat(["T", numbered(tuples, list::map(parts, proc(part)(sort(s, part))))]),
  sort(_, _)                  = "Int",
);

/// The commands that declare the free variables of a formula and assert it.
export assertion := proc(s, p)(
  let free := formula::variables(p);
  let declarations := list::flat_map(free, proc(x)([
    call(["declare-const", name(s, x), sort(s, type_of(x))]),
    call(["assert", domain(s, x, p)]),
  ]));
  let asserted := call(["assert", text(s, p, Bool)]);
  let Script(_, _, tuples) := s;
  string::join(list::map(list::enumerate(table::keys(tuples)), datatype) ++ declarations ++ [asserted], "\n")
);

// Solvers often fail to find a model of a quantified formula, so one that has no quantifier is not given any.
domain := proc(s, x, p)(
  if type_of(x) is Array(_, ?type) & ~formula::has_part(p, formula::is_quantifier)
  then conjunction(list::map(points(x, p), proc(at)(belongs(s, own(s, Select(x, at)), type, 0))))
  else belongs(s, name(s, x), type_of(x), 0)
);

/// A distant index of an array, and then those that a formula names outside its quantifiers.
export points := proc(x, p)(
  let (Array(index, _), free) := (type_of(x), set::from_list(formula::variables(p)));
  let is_free := proc(e)(set::is_subset(set::from_list(formula::variables(e)), free));
  [distant(index), ..list::filter(list::unique(indices_in(p, index)), is_free)]
);

indices_in := proc(e, index)(
  let inner := list::flat_map(formula::children(e), proc(part)(indices_in(part, index)));
  case e of (
    type_of(whole) is Array($index, _) -> Select(?whole, ?at)   = [at, ..inner],
    type_of(whole) is Array($index, _) -> Store(?whole, ?at, _) = [at, ..inner],
    Table(Array($index, _), _, ?entries)                        = map::keys(entries),
    _                                                           = inner,
  )
);

distant := rs(parts, type)(
  Tuple(parts) = types::tuple(list::map(parts, distant)),
  types::contains(type, 1000003) -> type = 1000003,
  type = types::default(type),
);

datatype := rs(k, sorts)((k, sorts) = (
  let title := string::concat(["T", k]);
  let fields := list::map(list::enumerate(sorts), rs(i, t)((i, t) = call([string::concat([title, "_", i]), t])));
  call(["declare-datatypes", call([call([title, 0])]), call([call([call(["make" ++ title, ..fields])])])])
));

conjunction := proc(parts)(
  case list::filter(parts, proc(part)(part != "true")) of ([] = "true", [?only] = only, ?many = call(["and", ..many]))
);

// `depth` names the bound variables apart.
belongs := rs(s, e, depth, low, high, constants, parts, type, capacity, index)(
  belongs(_, e, Range(low, high), _) = conjunction([
    if low == Unbounded then "true" else call(["<=", integer(low), e]),
    if high == Unbounded then "true" else call(["<=", e, integer(high)]),
  ]),
  belongs(s, e, Enum(constants), _) =
    call(["or", "false", ..list::map(constants, proc(c)(call(["=", e, code(s, c)])))]),
  belongs(s, e, Tuple(parts), depth) = conjunction(list::map(list::enumerate(parts), rs(i, part)(
    (i, part) = belongs(s, call([string::concat([sort(s, Tuple(parts)), "_", i]), e]), part, depth),
  ))),
  belongs(s, e, List(type, capacity), depth) = (
    let (i, length) := (string::concat(["i", depth]), call(["seq.len", e]));
    let item := proc(at)(guarded(call(["<", at, length]), belongs(s, call(["seq.nth", e, at]), type, depth + 1)));
    if types::at_most(capacity, 64) then
      conjunction([call(["<=", length, capacity]), ..list::map(list::range(0, capacity - 1), item)])
    else conjunction(
      [belongs(s, length, Range(Unbounded, capacity), depth), every(i, "Int", guarded(call(["<=", 0, i]), item(i)))]
    )
  ),
  belongs(s, e, Array(index, type), depth) = (
    let i := string::concat(["i", depth]);
    every(i, sort(s, index), belongs(s, call(["select", e, i]), type, depth + 1))
  ),
  belongs(_, _, _, _) = "true",
);

guarded := proc(condition, body)(if body == "true" | condition == "true" then body else call(["=>", condition, body]));

every := proc(x, sort_name, body)(
  if body == "true" then body else call(["forall", call([call([x, sort_name])]), body])
);

integer := proc(n)(if n < 0 then call(["-", -n]) else string::concat([n]));

/// An expression as a term of the sort of `type`.
export text := proc(s, e, type)(
  if type == Real & ~is_number(e) & type_of(e) != Real then call(["to_real", translated(s, e, type_of(e))])
  else translated(s, e, type)
);

translated := rs(s, e, type, a, b, c, operator)(
  e == true | e == false -> translated(_, e, _) = term::name(e),
  is_number(e) -> translated(_, e, Real) =
    call(["/", call(["to_real", integer(math::numerator(e))]), call(["to_real", math::denominator(e)])]),
  is_number(e) -> translated(_, e, _) = integer(e),
  is_symbol(e) -> translated(s, e, _) = integer(code(s, e)),
  e is Variable(_, _) -> translated(s, e, _) = name(s, e),
  translated(s, [], type) = call(["as", "seq.empty", sort(s, type)]),
  translated(s, [a], type) = call(["seq.unit", text(s, a, element(type))]),
  is_list(e) -> translated(s, e, type) = call(["seq.++", ..list::map(e, proc(item)(text(s, [item], type)))]),
  types::is_tuple(e) -> translated(s, e, Tuple(a)) =
    call(["make" ++ sort(s, Tuple(a)), ..list::map(list::zip(term::args(e), a), rs(x, t)((x, t) = text(s, x, t)))]),
  translated(s, ~a, _)    = call(["not", text(s, a, Bool)]),
  translated(s, a & b, _) = call(["and", ..list::map(formula::conjuncts(a & b), proc(p)(text(s, p, Bool)))]),
  translated(s, a | b, _) = call(["or", ..list::map(formula::disjuncts(a | b), proc(p)(text(s, p, Bool)))]),
  translated(s, Forall(a, b), _) =
    binder(s, "forall", a, guarded(belongs(s, name(s, a), type_of(a), 0), text(s, b, Bool))),
  translated(s, Exists(a, b), _) =
    binder(s, "exists", a, conjunction([belongs(s, name(s, a), type_of(a), 0), text(s, b, Bool)])),
  translated(s, Within(a, b), _) = belongs(s, text(s, a, types::join(type_of(a), b)), b, 0),
  translated(s, If(c, a, b), type) = call(["ite", text(s, c, Bool), text(s, a, type), text(s, b, type)]),
  translated(s, Pick(a, b), type) = bound([("p", own(s, a))], list::fold(
    list::enumerate(b), text(s, list::last(b), type),
    rs(rest, k, entry)((rest, (k, entry)) = call(["ite", call(["=", "p", k]), text(s, entry, type), rest])),
  )),
  // SMT-LIB keeps the remainder positive, and ours has the sign of the divisor.
  translated(s, Div(a, b), _) = by_sign(s, a, b, "(div a b)", "(div (- a) (- b))"),
  translated(s, a % b, _)     = by_sign(s, a, b, "(mod a b)", "(- (mod (- a) (- b)))"),
  translated(s, Concat(a, b), type) = call(["seq.++", text(s, a, type), text(s, b, type)]),
  translated(s, Head(a, _), _) = call(["seq.nth", own(s, a), 0]),
  translated(s, Tail(a), type) = bound([("a", text(s, a, type))], "(seq.extract a 1 (- (seq.len a) 1))"),
  translated(s, Length(a), _)  = call(["seq.len", own(s, a)]),
  type_of(a) is Array(?index, _) -> translated(s, Select(a, b), _) = call(["select", own(s, a), text(s, b, index)]),
  type_of(a) is Array(?index, ?t) -> translated(s, Store(a, b, c), _) =
    call(["store", own(s, a), text(s, b, index), text(s, c, t)]),
  translated(s, Table(Array(c, type), a, b), _) = list::fold(
    map::entries(b), call([call(["as", "const", sort(s, Array(c, type))]), literal(s, a, type)]),
    rs(rest, k, v)((rest, (k, v)) = call(["store", rest, text(s, k, c), text(s, v, type)])),
  ),
  translated(s, operator(a, b), _) = (
    let common := if operator == `/` then Real else types::join(type_of(a), type_of(b));
    call([term::name(operator), text(s, a, common), text(s, b, common)])
  ),
);

// The default of a constant array must be written as a value.
literal := proc(s, e, type)(
  if type != Real then return text(s, e, type);
  let magnitude := call(
    ["/", string::concat([math::abs(math::numerator(e)), ".0"]), string::concat([math::denominator(e), ".0"])]
  );
  if e < 0 then call(["-", magnitude]) else magnitude
);

own := proc(s, e)(text(s, e, type_of(e)));

binder := proc(s, word, x, body)(call([word, call([call([name(s, x), sort(s, type_of(x))])]), body]));

bound := proc(pairs, body)(call(["let", call(list::map(pairs, proc(pair)(call(term::args(pair))))), body]));

by_sign := proc(s, a, b, positive, negative)(
  let body := if is_number(b) then (if b > 0 then positive else negative)
    else call(["ite", "(> b 0)", positive, negative]);
  bound([("a", own(s, a)), ("b", own(s, b))], body)
);

TOKENS := [(skip, "\\s+"), (Bracket, ["(", ")"]), (Atom, "[^\\s()\"]+|\"[^\"]*\"")];

/// An answer as nested lists of strings, with its `let`s expanded.
export read := proc(answer)(expanded(nested_lists(parse::cursor(answer, TOKENS)), {}));

nested_lists := proc(c)(
  if ~parse::accept(c, "(") then return parse::expect_kind(c, Atom, "a value");
  let items := [];
  while ~parse::accept(c, ")") do items := [nested_lists(c), ..items];
  list::reverse(items)
);

expanded := rs(t, names, pairs, body)(
  expanded(["let", pairs, body], names) =
    expanded(body, map::merge(names, map::from_list(list::map(pairs, rs(x, e)([x, e] = (x, expanded(e, names))))))),
  is_list(t) -> expanded(t, names) = list::map(t, proc(part)(expanded(part, names))),
  expanded(t, names) = map::get_or(names, t, t),
);

/// The value of a type that an answer stands for. It raises `Unreadable` for one that has none, such as a root of 2.
export value := rs(s, t, type, a, b, parts)(
  value(_, "true", Bool)  = true,
  value(_, "false", Bool) = false,
  s is Script(_, ?codes, _) -> value(s, t, Enum(_)) = (
    let k := value(s, t, types::INTEGER);
    if k < 0 | k >= table::size(codes) then raise(Unreadable) else table::key_at(codes, k)
  ),
  value(s, [_, ..a], Tuple(parts)) =
    types::tuple(list::map(list::zip(a, parts), rs(x, part)((x, part) = value(s, x, part)))),
  value(_, ["as", "seq.empty", _], List(_, _))  = [],
  value(_, "seq.empty", List(_, _))             = [],
  value(s, ["seq.unit", a], List(type, _))      = [value(s, a, type)],
  a == "seq.++" | a == "str.++" -> value(s, [a, ..parts], type) =
    list::flat_map(parts, proc(part)(value(s, part, type))),
  value(s, ["-", a], type)    = -value(s, a, type),
  value(s, ["/", a, b], type) = value(s, a, type) / value(s, b, type),
  is_string(t) & string::to_number(t) is some(?n) -> value(_, t, _) = n,
  value(_, _, _) = raise(Unreadable),
);

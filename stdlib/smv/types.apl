// SMV's type rules. A typed expression is a pair of a flat expression (evaluate.apl) and one of the types
//   boolean   integer   symbolic   mixed   words(signed, width)   set_of(type)   array_of(low, high, type)
// The expression of an array is `row([e, ..])`, which lasts only until its elements are selected or assigned.
strict;
marks boolean, integer, symbolic, mixed, words, set_of, array_of, row, apply, cases, one_of, word;
import "errors.apl"::{reject, quoted};
import "evaluate.apl"::{constant, to_word};
import "expressions.apl"::{WIDEST_WORD};
import "domains.apl" as domains;

/// The type of a value.
export of_value := proc(value)(
  if is_int(value) then integer
  else if is_string(value) then symbolic
  else if value is word(?signed, ?width, _) then words(signed, width)
  else boolean
);

/// The type of a variable with this domain.
export of_domain := rs(signed, width, first, rest)(
  of_domain(_.._)                 = integer,
  of_domain(words(signed, width)) = words(signed, width),
  of_domain([first, ..rest])      = list::fold(rest, of_value(first), proc(type, each)(join(type, of_value(each)))),
);

/// A type in words.
export describe := rs(signed, width, low, high, type)(
  describe(boolean)                   = "a boolean",
  describe(integer)                   = "an integer",
  describe(symbolic)                  = "a symbolic value",
  describe(mixed)                     = "an integer or symbolic value",
  describe(words(signed, width))      = (if signed then "a " else "an ") ++ domains::describe(words(signed, width)),
  describe(set_of(type))              = "a set to choose " ++ describe(type) ++ " from",
  describe(array_of(low, high, type)) =
    string::concat(["an array ", low, "..", high, " with ", describe(type), " in each place"]),
);

/// The type of the members of a set; any other type is its own.
export member_type := rs(type)(member_type(set_of(type)) = type, member_type(type) = type);

is_enumerated := proc(type)(type == integer | type == symbolic | type == mixed);

is_scalar := proc(type)(type == boolean | is_enumerated(type));

/// The least type that covers two, or `none`.
export join := rs(a, b, low, high)(
  join(a, a) = a,
  is_enumerated(a) & is_enumerated(b) -> join(a, b) = mixed,
  join(set_of(a), b) = (let inner := join(a, member_type(b)); if inner == none then none else set_of(inner)),
  join(a, set_of(b)) = join(set_of(b), a),
  join(a, b) != none -> join(array_of(low, high, a), array_of(low, high, b)) = array_of(low, high, join(a, b)),
  join(_, _) = none,
);

/// Whether something of the second type may be assigned to something of the first.
export accepts := rs(low, high, target, source)(
  accepts(array_of(low, high, target), array_of(low, high, source)) = accepts(target, source),
  accepts(target, source) = join(target, member_type(source)) == target,
);

comparable := proc(a, b)(a == b | a == mixed & is_enumerated(b) | b == mixed & is_enumerated(a));

/// `f(expressions)`, for expressions of one type; if that is an array, then place by place.
export across := proc(type, expressions, f)(
  case type of (
    array_of(?low, ?high, ?inner) = (
      let rows := list::map(expressions, rs(elements)(row(elements) = array::from_list(elements)));
      row(list::map(list::range(0, high - low), proc(place)(
        across(inner, list::map(rows, proc(elements)(array::get(elements, place))), f)
      )))
    ),
    _ = f(expressions),
  )
);

/// The typed expression for an operator or function applied to typed operands, or `none` if their types forbid it.
export operation := proc(operator, operands, span)(
  let (expressions, types) := (list::map(operands, rs(e)((e, _) = e)), list::map(operands, rs(type)((_, type) = type)));
  if operator == "count" then
    return if list::all(types, proc(type)(type == boolean)) then (count(expressions), integer) else none;
  case (expressions, types) of (
    ([?a], [?type])                = unary(operator, a, type),
    ([?a, ?b], [?first, ?second])  = binary(operator, a, b, first, second, span),
    ([?a, ?high, ?low], [words(_, ?width), integer, integer]) = (
      let last := integer_constant(high, 0, width - 1, "the high bit", span);
      let first := integer_constant(low, 0, last, "the low bit", span);
      (apply("[:]", [a, last, first]), words(false, last - first + 1))
    ),
    _ = none,
  )
);

count := rs(first, rest)(
  count([first])         = apply("toint", [first]),
  count([first, ..rest]) = apply("+", [count([first]), count(rest)]),
);

/// The value of an expression that must be a constant integer between two bounds. `what` names it in a message.
export integer_constant := proc(e, low, high, what, span)(
  let number := constant(e);
  if ~is_int(number) then reject(span, what ++ " must be an integer that does not depend on the state", []);
  if number < low | number > high then
    reject(span, string::concat([what, " must be from ", low, " to ", high, ", but it is ", number]), []);
  number
);

unary := proc(operator, a, type)(
  case (operator, type) of (
    ("!", boolean)                     = ('(~$a), boolean),
    ("!", words(_, _))                 = (apply("!", [a]), type),
    ("-", integer)                     = (if is_int(a) then -a else apply("-", [a]), integer),
    ("-", words(_, _))                 = (apply("-", [a]), type),
    ("abs", integer)                   = (cases([(apply("<", [a, 0]), apply("-", [a])), (true, a)]), integer),
    ("toint", integer)                 = (a, integer),
    ("toint", boolean)                 = (apply("toint", [a]), integer),
    ("toint", words(_, _))             = (apply("toint", [a]), integer),
    ("bool", boolean)                  = (a, boolean),
    ("bool", integer)                  = ('(~$(apply("=", [a, 0]))), boolean),
    ("bool", words(false, 1))          = (apply("=", [a, word(false, 1, 1)]), boolean),
    ("word1", boolean)                 = (apply("word1", [a]), words(false, 1)),
    ("signed", words(false, ?width))   = (apply("signed", [a]), words(true, width)),
    ("unsigned", words(true, ?width))  = (apply("unsigned", [a]), words(false, width)),
    ("sizeof", words(_, ?width))       = (width, integer),
    _                                  = none,
  )
);

/// The operators that join two booleans.
export CONNECTIVES := #{"&", "|", "->", "<->", "xor", "xnor"};

/// Two conditions joined by one of the `CONNECTIVES`.
export connect := rs(p, q)(
  connect("&", p, q)    = '($p & $q),
  connect("|", p, q)    = '($p | $q),
  connect("->", p, q)   = '($p -> $q),
  connect("<->", p, q)  = '($p <-> $q),
  connect("xnor", p, q) = '($p <-> $q),
  connect("xor", p, q)  = '(~($p <-> $q)),
);

bitwise := rs(a, b, operator)(
  bitwise("->", a, b)     = apply("|", [apply("!", [a]), b]),
  bitwise("<->", a, b)    = apply("!", [apply("xor", [a, b])]),
  bitwise("xnor", a, b)   = bitwise("<->", a, b),
  bitwise(operator, a, b) = apply(operator, [a, b]),
);

binary := proc(operator, a, b, first, second, span)(
  let is_word := first is words(_, _);
  if set::has(CONNECTIVES, operator) then
    if first != second then none
    else if first == boolean then (connect(operator, a, b), boolean)
    else if is_word then (bitwise(operator, a, b), first)
    else none
  else if operator == "=" | operator == "!=" then
    if ~comparable(first, second) | ~(is_scalar(first) | is_word) then none
    else (
      let equal := if first == boolean then connect("<->", a, b) else apply("=", [a, b]);
      (if operator == "=" then equal else '(~$equal), boolean)
    )
  else if operator == "in" then
    if is_scalar(member_type(first)) & comparable(member_type(first), member_type(second))
    then (apply("in", [a, b]), boolean) else none
  else if first == second & (first == integer | is_word) & numeric(operator, a, b, first) is (?e, ?type) then (e, type)
  else sized(operator, a, b, first, second, span)
);

numeric := rs(a, b, type, operator)(
  numeric("<", a, b, _)      = (apply("<", [a, b]), boolean),
  numeric(">", a, b, _)      = (apply("<", [b, a]), boolean),
  numeric("<=", a, b, _)     = ('(~$(apply("<", [b, a]))), boolean),
  numeric(">=", a, b, _)     = ('(~$(apply("<", [a, b]))), boolean),
  numeric("min", a, b, type) = (cases([(apply("<", [a, b]), a), (true, b)]), type),
  numeric("max", a, b, type) = (cases([(apply("<", [a, b]), b), (true, a)]), type),
  list::contains(["+", "-", "*", "/", "mod"], operator) -> numeric(operator, a, b, type) =
    (apply(operator, [a, b]), type),
  numeric(_, _, _, _)        = none,
);

// The operations in which the second operand is a distance or a width, or adds to the width.
sized := proc(operator, a, b, first, second, span)(
  let width_of := proc(e)(integer_constant(e, 1, WIDEST_WORD, "the width of a word", span));
  case (operator, first, second) of (
    operator == "<<" | operator == ">>" -> (_, words(_, _), integer)         = (apply(operator, [a, b]), first),
    operator == "<<" | operator == ">>" -> (_, words(_, _), words(false, _)) = (apply(operator, [a, b]), first),
    ("::", words(_, ?high), words(_, ?low)) = (apply("::", [a, b]), words(false, width_of(high + low))),
    ("resize", words(?signed, _), integer)  = (apply("resize", [a, width_of(b)]), words(signed, width_of(b))),
    ("extend", words(_, ?width), integer)   =
      sized("resize", a, width + integer_constant(b, 0, WIDEST_WORD, "the extension", span), first, second, span),
    operator == "uwconst" | operator == "swconst" -> (_, integer, integer) = (
      let (signed, width) := (operator == "swconst", width_of(b));
      let low := if signed then -(2 ^ (width - 1)) else 0;
      let number := integer_constant(a, low, low + 2 ^ width - 1, "the value of this word", span);
      (to_word(signed, width, number), words(signed, width))
    ),
    _ = none,
  )
);

/// The set of some typed operands, or `none` if they cannot be in one.
export union := proc(operands)(
  let [(_, first), .._] := operands;
  let type := list::fold(operands, first, proc(so_far, each)(let (_, other) := each; join(so_far, other)));
  if ~is_scalar(member_type(type)) then none
  else if operands is [?only] then only
  else (one_of(list::map(operands, rs(e)((e, _) = e))), set_of(member_type(type)))
);

/// What to tell someone who applied an operator to these types.
export advice := proc(operator, types)(
  let has := proc(wanted)(list::any(types, wanted));
  if operator == "!" then ["`!` binds tighter than a comparison: write `!(x = 1)` or `x != 1`"]
  else if has(proc(type)(type is set_of(_))) then ["a set can be assigned, or follow " ++ quoted("in")]
  else if has(proc(type)(type is array_of(_, _, _))) then ["select an element, as in `a[0]`"]
  else if has(proc(type)(type is words(_, _))) & list::contains(types, integer) then
    ["words and integers do not mix: write a word constant such as `0ud8_1`, or convert with `toint`"]
  else if list::contains(types, boolean) & list::contains(types, integer) then ["convert with `toint` or `bool`"]
  else []
);

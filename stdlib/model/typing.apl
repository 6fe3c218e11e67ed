// The type of an expression. For integers this is interval arithmetic, so `1 - bit` has the type 0..1.
strict;
import "expression.apl"::{Bound, Expr, Type};
import "types.apl"::{INTEGER, as_range, at_most, bounded, is_tuple, join, meet, of_value, plus};

/// What is known in some place: the value of an expression, and under `Bounds(e)` a range that holds `e`.
export sort Facts = Map[Expr | `Bounds`(Expr), Expr | Type];

// Each part of a long sum or of a shared expression is asked about again and again. The table is emptied when it grows
// large.
recent := table::new();

/// The type of an expression.
export type_of := proc(e: Expr): Type (
  if e is Variable(_, ?type) then return type;
  if term::arity(e) == 0 then return inferred(e, {});
  if table::get(recent, e) is some(?type) then return type;
  let type := inferred(e, {});
  if table::size(recent) == 2^16 then table::clear(recent);
  table::put(recent, e, type);
  type
);

/// The type of an expression, given facts that may narrow the range of an integer part.
export type_given := proc(e: Expr, facts: Facts): Type (
  if facts == {} then return type_of(e);
  let type := inferred(e, facts);
  if map::get(facts, Bounds(e)) is some(?known) & type is Range(_, _) then meet(type, known) else type
);

inferred: (Expr, Facts) -> Type := rs(e, a, b, type, facts, operator)(
  inferred(Variable(_, type), _)    = type,
  is_number(e) | is_symbol(e) | is_string(e) -> inferred(e, _) = of_value(e),
  inferred(If(_, a, b), facts)      = join(type_given(a, facts), type_given(b, facts)),
  inferred(Pick(_, e), facts)       = joined(e, facts),
  inferred(OneOf(e), facts)         = joined(e, facts),
  inferred(AnyOf(type), _)          = type,
  inferred(_ / _, _)                = Real,
  inferred(Length(e), facts)        = Range(0, capacity(type_given(e, facts))),
  inferred(Head(e, _), facts)       = element(type_given(e, facts)),
  inferred(Tail(e), facts)          = type_given(e, facts),
  inferred(Concat(a, b), facts)     = appended(type_given(a, facts), type_given(b, facts)),
  inferred(Select(e, _), facts)     = element(type_given(e, facts)),
  inferred(Store(e, _, _), facts)   = type_given(e, facts),
  inferred(Table(type, _, _), _)    = type,
  is_list(e) -> inferred(e, facts)  = List(joined(e, facts), list::length(e)),
  is_tuple(e) -> inferred(e, facts) = Tuple([type_given(part, facts) for part in term::args(e)]),
  set::has(ARITHMETIC, operator) -> inferred(operator(a, b), facts) =
    arithmetic(operator, as_range(type_given(a, facts)), as_range(type_given(b, facts))),
  inferred(_, _)                    = Bool,
);

ARITHMETIC := #{+, -, *, %, Div, BitAnd, BitOr, BitXor};

joined := proc(parts: List[Expr], facts: Facts): Type (
  list::fold([type_given(e, facts) for e in parts], Nothing, join)
);

/// The type of the elements of a list or array type.
export element: (Type) -> Type := rs(type)(List(type, _) = type, Array(_, type) = type, _ = Nothing);

capacity: (Type) -> Bound := rs(n)(List(_, n) = n, _ = Unbounded);

appended := proc(a: Type, b: Type): Type (List(join(element(a), element(b)), plus(capacity(a), capacity(b))));

minus := proc(a: Bound, b: Bound): Bound (bounded(proc(x, y)(x - y), a, b));

/// The least range that holds some integers.
export hull := proc(numbers: List[Int]): Type (as_range(Enum(numbers)));

arithmetic: (Symbol, Type, Type) -> Type := rs(operator, x, y, a, b, c, d)(
  x == Real | y == Real -> arithmetic(_, x, y)   = Real,
  arithmetic(+, Range(a, b), Range(c, d))        = Range(plus(a, c), plus(b, d)),
  arithmetic(-, Range(a, b), Range(c, d))        = Range(minus(a, d), minus(b, c)),
  at_most(c, d) -> arithmetic(%, _, Range(c, d)) = Range(math::min(c + 1, 0), math::max(d - 1, 0)),
  at_most(a, b) & at_most(c, d) -> arithmetic(operator, Range(a, b), Range(c, d)) = corners(operator, a, b, c, d),
  arithmetic(_, _, _)                            = INTEGER,
);

corners: (Symbol, Int, Int, Int, Int) -> Type := rs(a, b, c, d)(
  corners(*, a, b, c, d)                    = hull([x * y for x in [a, b] for y in [c, d]]),
  c > 0 | d < 0 -> corners(Div, a, b, c, d) = hull([math::div(x, y) for x in [a, b] for y in [c, d]]),
  corners(Div, a, b, _, _)                  = hull([a, b, -a, -b, 0]),
  // An operation on bits needs no more of them than its operands have.
  corners(_, a, b, c, d)                    = (
    let limit := 2^math::bit_length(list::fold([-a - 1, b, -c - 1, d], 0, math::max));
    Range(if a < 0 | c < 0 then -limit else 0, limit - 1)
  ),
);

test "intervals" (
  let (bit, digit) := (Variable("bit", Range(0, 1)), Variable("digit", Range(-3, 9)));
  assert(type_of(1 - bit) == Range(0, 1) & type_of(digit * digit) == Range(-27, 81));
  assert(type_of(digit % 4) == Range(0, 3) & type_of(BitXor(digit, bit)) == Range(-16, 15));
  assert(type_of(Div(digit, 2)) == Range(-2, 4) & type_of(Concat([bit], [5])) == List(Range(0, 5), 2));
  assert(type_given(digit + 1, {Bounds(digit): Range(Unbounded, 2)}) == Range(-2, 3) & type_of(bit < 1) == Bool);
);

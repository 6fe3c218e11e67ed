// Types, as sets of values.
strict;
import "../table/cache.apl"::{positions};
import "expression.apl"::{Bound, Type, Value};

/// The type of all integers.
export INTEGER: Type := Range(Unbounded, Unbounded);

TUPLE := term::head((0, 0));

/// Whether a term is a tuple.
export is_tuple := proc(t): Bool (term::head(t) == TUPLE & term::arity(t) > 1);

/// The tuple of the listed parts, or the only one.
export tuple: (List[Any]) -> Any := rs(part, parts)([part] = part, parts = term::build(TUPLE, parts));

/// The type of `tuple(parts)`, given those of the parts.
export tuple_type: (List[Type]) -> Type := rs(part, parts)([part] = part, parts = Tuple(parts));

/// `f(a, b)` if both are numbers, and otherwise `Unbounded`.
export bounded := proc(f: (Int, Int) -> Int, a: Bound, b: Bound): Bound (
  if a == Unbounded | b == Unbounded then Unbounded else f(a, b)
);

/// The sum of two bounds.
export plus := proc(a: Bound, b: Bound): Bound (bounded(proc(x, y)(x + y), a, b));

/// The product of two bounds.
export times := proc(a: Bound, b: Bound): Bound (bounded(proc(x, y)(x * y), a, b));

tighter := proc(f: (Int, Int) -> Int, a: Bound, b: Bound): Bound (
  if a == Unbounded then b else if b == Unbounded then a else f(a, b)
);

/// Whether the bounds are both numbers and `a <= b`.
export at_most := proc(a: Bound, b: Bound): Bool (a != Unbounded & b != Unbounded & a <= b);

/// The position of a constant in an enumeration's list, or -1.
export position := proc(constants: List[Value], constant): Int (
  if constants is [?only] then (if only == constant then 0 else -1) else table::index_of(positions(constants), constant)
);

/// How many values a type has.
export size: (Type) -> Bound := rs(low, high, constants, parts, element, capacity)(
  Bool                    = 2,
  Range(low, high)        = bounded(proc(a, b)(math::max(b - a + 1, 0)), low, high),
  Enum(constants)         = table::size(positions(constants)),
  Tuple(parts)            = list::fold(list::map(parts, size), 1, times),
  List(_, 0)              = 1,
  List(element, capacity) = bounded(sequences, size(element), capacity),
  Nothing                 = 1,
  _                       = Unbounded,
);

sequences := proc(n: Int, capacity: Int): Int (if n == 1 then capacity + 1 else (n^(capacity + 1) - 1) / (n - 1));

/// Whether a type has finitely many values.
export is_finite := proc(type: Type): Bool (size(type) != Unbounded);

/// The value number `k` of a finite type, counting from 0.
export nth: (Type, Int) -> Value := rs(k, low, constants, parts, element, type)(
  nth(Bool, k)             = k == 1,
  nth(Range(low, _), k)    = low + k,
  nth(Enum(constants), k)  = table::key_at(positions(constants), k),
  nth(Tuple(parts), k)     = tuple(digits(list::reverse(parts), k, [])),
  nth(List(_, _), 0)       = [],
  nth(List(element, _), k) =
    [nth(element, (k - 1) % size(element)), ..nth(List(element, Unbounded), math::div(k - 1, size(element)))],
  nth(type, _)             = default(type),
);

digits: (List[Type], Int, List[Value]) -> List[Value] := rs(part, rest, k, found)(
  digits([], _, found)             = found,
  digits([part, ..rest], k, found) = digits(rest, math::div(k, size(part)), [nth(part, k % size(part)), ..found]),
);

/// The values of a finite type, in the order of `nth`.
export values := proc(type: Type): List[Value] ([nth(type, k) for k in 0..size(type) - 1]);

/// The value of a type that stands in where any would do.
export default: (Type) -> Value := rs(low, high, first, parts, index, element)(
  Bool                  = false,
  Range(low, high)      = tighter(math::min, high, tighter(math::max, low, 0)),
  Enum([first, .._])    = first,
  Tuple(parts)          = tuple(list::map(parts, default)),
  List(_, _)            = [],
  Array(index, element) = Table(Array(index, element), default(element), {}),
  _                     = 0,
);

/// The least type that holds a value.
export of_value: (Value) -> Type := rs(x, type)(
  is_int(x) -> x              = Range(x, x),
  is_number(x) -> x           = Real,
  x == true | x == false -> x = Bool,
  is_list(x) -> x             = List(list::fold(list::map(x, of_value), Nothing, join), list::length(x)),
  is_tuple(x) -> x            = Tuple(list::map(term::args(x), of_value)),
  Table(type, _, _)           = type,
  x                           = Enum([x]),
);

/// Whether a value belongs to a type.
export contains: (Type, Any) -> Bool := rs(x, low, high, constants, type)(
  contains(Bool, x)             = x == true | x == false,
  contains(Enum(constants), x)  = position(constants, x) >= 0,
  contains(Range(low, high), x) = is_int(x) & (low == Unbounded | low <= x) & (high == Unbounded | x <= high),
  contains(type, x)             = is_subtype(of_value(x), type),
);

pairwise := proc(xs: List[Type], ys: List[Type], holds: (Type, Type) -> Bool): Bool (
  list::length(xs) == list::length(ys) & list::all(list::zip(xs, ys), proc((x, y))(holds(x, y)))
);

/// Whether every value of the first type belongs to the second.
export is_subtype: (Type, Type) -> Bool := rs(a, b, low, high, m, n)(
  is_subtype(a, a)                          = true,
  is_subtype(Nothing, _)                    = true,
  is_subtype(Range(_, _), Real)             = true,
  is_subtype(Range(a, b), Range(low, high)) =
    (low == Unbounded | at_most(low, a)) & (high == Unbounded | at_most(b, high)),
  is_subtype(Range(low, high), Enum(b))     =
    at_most(size(Range(low, high)), list::length(b)) & is_subtype(Enum(values(Range(low, high))), Enum(b)),
  b is Enum(_) | b is Range(_, _) -> is_subtype(Enum(a), b) = list::all(a, proc(constant)(contains(b, constant))),
  is_subtype(Tuple(a), Tuple(b))            = pairwise(a, b, is_subtype),
  is_subtype(List(a, m), List(b, n))        = is_subtype(a, b) & (n == Unbounded | at_most(m, n)),
  is_subtype(_, _)                          = false,
);

/// Whether two types are of one kind.
export alike: (Type, Type) -> Bool := rs(a, b)(
  alike(a, a)                   = true,
  a == Nothing | b == Nothing -> alike(a, b) = true,
  alike(Enum(_), Enum(_))       = true,
  alike(Tuple(a), Tuple(b))     = pairwise(a, b, alike),
  alike(List(a, _), List(b, _)) = alike(a, b),
  alike(a, b)                   = is_numeric(a) & is_numeric(b),
);

/// Whether a type is that of the reals or a range.
export is_numeric := proc(type: Type): Bool (type == Real | type is Range(_, _));

/// The least range that holds an enumeration of integers. Any other type is its own.
export as_range: (Type) -> Type := rs(constants, type)(
  constants is [?first, .._] & list::all(constants, is_int) -> Enum(constants) =
    Range(list::fold(constants, first, math::min), list::fold(constants, first, math::max)),
  type = type,
);

/// A type that holds two others. It is the least if they are alike.
export join: (Type, Type) -> Type := rs(a, b, c, d)(
  join(a, a)                     = a,
  join(Nothing, b)               = b,
  join(a, Nothing)               = a,
  join(Range(a, b), Range(c, d)) = Range(bounded(math::min, a, c), bounded(math::max, b, d)),
  is_subtype(b, Enum(a)) -> join(Enum(a), b) = Enum(a),
  is_subtype(a, Enum(b)) & (a is Enum([_]) | a is Range(_, _)) -> join(a, Enum(b)) = Enum(b),
  join(Enum(a), Enum(b))         = Enum(list::unique(a ++ b)),
  join(Tuple(a), Tuple(b))       = Tuple([join(x, y) for (x, y) in list::zip(a, b)]),
  join(List(a, c), List(b, d))   = List(join(a, b), bounded(math::max, c, d)),
  (as_range(a), as_range(b)) != (a, b) -> join(a, b) = join(as_range(a), as_range(b)),
  join(a, b)                     = if is_numeric(a) & is_numeric(b) then Real else Scalar,
);

/// The integers that lie in both of two ranges.
export meet := proc(Range(a, b), Range(c, d)): Type (Range(tighter(math::max, a, c), tighter(math::min, b, d)));

/// Whether two types may have a value in common.
export overlap: (Type, Type) -> Bool := rs(a, b, c, d)(
  a == Scalar | b == Scalar | a == Nothing | b == Nothing -> overlap(a, b) = true,
  overlap(Range(a, b), Range(c, d)) = size(meet(Range(a, b), Range(c, d))) != 0,
  overlap(a, Enum([c]))             = contains(a, c),
  overlap(Enum(a), b)               = list::any(a, proc(constant)(contains(b, constant))),
  overlap(a, Enum(b))               = overlap(Enum(b), a),
  overlap(Tuple(a), Tuple(b))       = pairwise(a, b, overlap),
  overlap(a, b)                     = alike(a, b),
);

test "types are sets of values" (
  assert(values(Tuple([Bool, Range(2, 3)])) == [(false, 2), (false, 3), (true, 2), (true, 3)]);
  assert(values(List(Range(0, 1), 2)) == [[], [0], [1], [0, 0], [1, 0], [0, 1], [1, 1]]);
  assert(contains(List(Real, 2), [1, 1 / 2]) & ~contains(List(Real, 1), [1, 2]) & ~contains(INTEGER, 1 / 2));
  assert(join(Range(0, 1), Range(5, Unbounded)) == Range(0, Unbounded) & ~overlap(Range(0, 1), Range(2, Unbounded)));
  assert(default(Range(-9, -3)) == -3 & default(Range(4, 5)) == 4 & size(List(Bool, Unbounded)) == Unbounded);
);

test "an enumeration may hold integers" (
  let (odd, mixed) := (Enum([5, 1, 3]), Enum([0, "idle"]));
  assert(overlap(odd, Range(2, 3)) & ~overlap(Range(4, 4), odd) & overlap(Range(0, 9), mixed));
  assert(join(odd, Range(0, 0)) == Range(0, 5) & join(mixed, Range(0, 0)) == mixed);
  assert(join(mixed, Range(1, 1)) == Scalar);
  assert(is_subtype(odd, Range(1, 5)) & ~is_subtype(Range(1, 5), odd) & ~is_subtype(mixed, INTEGER));
);

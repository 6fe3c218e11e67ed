// The type of an expression. For integers this is interval arithmetic, so `1 - bit` has the type 0..1.
strict;
marks Bool, Real, Range, Tuple, List, Array, Nothing, Unbounded, Table, Bounds, Attribute;
marks Variable, Read, Old, If, Div, Pick, Concat, Head, Tail, Length, Select, Store;
import "types.apl"::{INTEGER, at_most, bounded, is_tuple, join, meet, of_value, plus};

/// The type of an expression, as checked or as lowered.
export type_of := proc(e)(type_given(e, {}));

/// The type of an expression, given a map in which `Bounds(part)` may narrow the range of an integer part.
export type_given := proc(e, facts)(
  if facts == {} & (e is _ + _ | e is _ - _ | e is _ * _ | e is If(_, _, _)) then return recalled(e);
  let type := inferred(e, facts);
  if facts != {} & map::get(facts, Bounds(e)) is some(?known) & type is Range(_, _) then meet(type, known) else type
);

// A long sum or chain of `if` is asked about at each of its links. The table is emptied when it grows large.
recent := table::new();

recalled := proc(e)(
  if table::get(recent, e) is some(?type) then return type;
  let type := inferred(e, {});
  if table::size(recent) == 2^16 then table::clear(recent);
  table::put(recent, e, type);
  type
);

inferred := rs(e, a, b, type, facts, operator)(
  inferred(Variable(_, type), _)              = type,
  is_number(e) | is_symbol(e) -> inferred(e, _) = of_value(e),
  inferred(Read(Attribute(_, _, type), _), _) = type,
  inferred(Old(e), facts)                     = type_given(e, facts),
  inferred(If(_, a, b), facts)                = join(type_given(a, facts), type_given(b, facts)),
  inferred(Pick(_, e), facts)                 = joined(e, facts),
  inferred(-a, facts)                         = arithmetic(-, Range(0, 0), type_given(a, facts)),
  inferred(_ / _, _)                          = Real,
  inferred(Length(e), facts)                  = Range(0, capacity(type_given(e, facts))),
  inferred(Head(e, _), facts)                 = element(type_given(e, facts)),
  inferred(Tail(e), facts)                    = type_given(e, facts),
  inferred(Concat(a, b), facts)               = appended(type_given(a, facts), type_given(b, facts)),
  inferred(Select(e, _), facts)               = element(type_given(e, facts)),
  inferred(Store(e, _, _), facts)             = type_given(e, facts),
  inferred(Table(type, _, _), _)              = type,
  is_list(e) -> inferred(e, facts)            = List(joined(e, facts), list::length(e)),
  is_tuple(e) -> inferred(e, facts)           = Tuple(list::map(term::args(e), proc(part)(type_given(part, facts)))),
  set::has(ARITHMETIC, operator) -> inferred(operator(a, b), facts) =
    arithmetic(operator, type_given(a, facts), type_given(b, facts)),
  inferred(_, _)                              = Bool,
);

ARITHMETIC := set::from_list([+, -, *, %, ^, Div]);

joined := proc(parts, facts)(list::fold(parts, Nothing, proc(type, part)(join(type, type_given(part, facts)))));

/// The type of the elements of a list or array type.
export element := rs(type)(List(type, _) = type, Array(_, type) = type, _ = Nothing);

capacity := rs(n)(List(_, n) = n, _ = Unbounded);

appended := proc(a, b)(List(join(element(a), element(b)), plus(capacity(a), capacity(b))));

minus := proc(a, b)(bounded(proc(x, y)(x - y), a, b));

hull := proc(numbers)(Range(list::get(list::sort(numbers), 0), list::last(list::sort(numbers))));

arithmetic := rs(operator, x, y, a, b, c, d)(
  x == Real | y == Real -> arithmetic(_, x, y) = Real,
  arithmetic(+, Range(a, b), Range(c, d))      = Range(plus(a, c), plus(b, d)),
  arithmetic(-, Range(a, b), Range(c, d))      = Range(minus(a, d), minus(b, c)),
  at_most(c, d) -> arithmetic(%, _, Range(c, d)) = Range(math::min(c + 1, 0), math::max(d - 1, 0)),
  at_most(a, b) & at_most(c, d) -> arithmetic(operator, Range(a, b), Range(c, d)) = corners(operator, a, b, c, d),
  arithmetic(_, _, _)                          = INTEGER,
);

corners := rs(a, b, c, d)(
  corners(*, a, b, c, d)                     = hull([a * c, a * d, b * c, b * d]),
  c > 0 | d < 0 -> corners(Div, a, b, c, d)  = hull(list::map([(a, c), (a, d), (b, c), (b, d)], quotient)),
  corners(Div, a, b, _, _)                   = hull([a, b, -a, -b, 0]),
  a > 0 & c >= 0 -> corners(^, a, b, c, d)   = Range(a^c, b^d),
  a == 0 & c >= 0 -> corners(^, a, b, c, d)  = Range(0, math::max(b^d, 1)),
  c >= 0 -> corners(^, a, b, c, d)           = hull([math::max(-a, b)^d, -(math::max(-a, b)^d)]),
  corners(_, _, _, _, _)                     = INTEGER,
);

quotient := rs(a, b)((a, b) = math::div(a, b));

test "intervals" (
  let (bit, digit) := (Variable("bit", Range(0, 1)), Variable("digit", Range(-3, 9)));
  assert(type_of(1 - bit) == Range(0, 1) & type_of(digit * digit) == Range(-27, 81));
  assert(type_of(digit % 4) == Range(0, 3));
  assert(type_of(Div(digit, 2)) == Range(-2, 4) & type_of(Concat([bit], [5])) == List(Range(0, 5), 2));
  assert(type_given(digit + 1, {Bounds(digit): Range(Unbounded, 2)}) == Range(-2, 3) & type_of(bit < 1) == Bool);
);

// Refuses what a short text can make huge: definitions that double at each use, powers of powers, lists of long lists.
strict;
marks size_of, locations;
import "../model/expression.apl"::{Type, Variable};
import "datatypes.apl"::{DataType, MOST_CASES, is_data, is_finite, is_small, size};
import "checked.apl"::{Attribute, Checked, type_of};
import "scope.apl"::{Scope, complain, remembered};

MOST_PARTS := 1000000;
MOST_LOCATIONS := 1000000;
MOST_BITS := 2^22;

// The size as a tree of an expression or a type, in which a shared part counts each time and a power is a product.
parts := proc(t, scope: Scope): Int (
  if t is Variable(_, _) then table::get_or(scope#known, size_of(t), 1)
  else if term::arity(t) == 0 | t is Attribute(_, _, _) | t is Enum(_) then 1
  else if t is Over(_, _, Every(?type), ?body) then size(type) * parts(body, scope)
  else if t is ?base^?exponent & type_of(exponent) is Range(_, ?most) & is_int(most) then
    math::max(most, 1) * parts(base, scope) + parts(exponent, scope)
  else remembered(scope, size_of(t), proc()(1 + list::sum([parts(part, scope) for part in term::args(t)])))
);

/// An expression or a type that a name stands for, unless it is too large to write out.
export written_out := proc(t: T, scope: Scope): T (
  if parts(t, scope) <= MOST_PARTS then t else complain(scope, "written out, this has more than a million parts", [])
);

/// Notes that a variable stands for an expression, which is written out wherever it is used.
export stands_for := proc(x: Variable, e: Checked, scope: Scope)(
  table::put(scope#known, size_of(x), parts(written_out(e, scope), scope))
);

bits := rs(x: Number, low, high)(
  x                = math::max(math::bit_length(math::numerator(x)), math::bit_length(math::denominator(x))),
  Range(low, high) = math::max(bits(low), bits(high)),
  _                = 0,
);

require_bits := proc(count: Int, scope: Scope)(
  if count > MOST_BITS then complain(scope, "this number can have more than 2^22 bits", [])
);

/// An expression, unless it is too large a number.
export modest := proc(e: Checked, scope: Scope): Checked (if is_number(e) then require_bits(bits(e), scope); e);

/// Refuses a power that can be too large a number.
export require_power := proc(base: Checked, exponent: Int, scope: Scope)(
  require_bits(bits(if is_number(base) then base else type_of(base)) * exponent, scope)
);

/// The type of lists with a capacity, unless their number is too large to work with.
export bounded_list := proc(element: DataType, capacity: Int, scope: Scope): DataType (
  if is_finite(element) & math::bit_length(size(element) - 1) * capacity > MOST_BITS then
    complain(scope, "a value of this type needs more than 2^22 bits", ["leave the capacity out"]);
  List(element, capacity)
);

/// The type of sets that can be stored, unless they have too many possible elements.
export bounded_set := proc(element: DataType, scope: Scope): DataType (
  if is_small(element) then SetOf(element)
  else if is_finite(element) then complain(scope, "a set may have at most \(MOST_CASES) possible elements", [])
  else complain(scope, "the elements of a set must have a finite type", [])
);

// How many leaves a value of a type has, at most.
leaves := proc(type: DataType, scope: Scope): Int (remembered(scope, locations(type), proc()(case type of (
  ~is_data(type) -> _ = 1,
  Variant(?listed)    = 1 + list::sum([leaves(t, scope) for (_, fields) in listed for (_, t) in fields]),
  SetOf(?element)     = size(element),
  Tuple(?each)        = list::sum([leaves(t, scope) for t in each]),
  _                   = leaves(type#(0), scope),
))));

/// Counts the cells of an attribute, unless they make too many.
export count_cells := proc(Attribute(_, indices, type), scope: Scope)(
  let own := leaves(type, scope) * (if is_small(Tuple(indices)) then size(Tuple(indices)) else 1);
  table::put(scope#known, locations, table::get_or(scope#known, locations, 0) + own);
  if scope#known#locations > MOST_LOCATIONS then complain(scope, "this makes more than a million locations", [])
);

// Refuses what a short text can make huge: definitions that double at each use, powers of powers, lists of long lists.
strict;
marks Range, Enum, List, Variable, Attribute, Parts, Tuple, Locations;
import "scope.apl"::{complain, remembered};
import "lower.apl"::{is_small};
import "types.apl" as types;
import "typing.apl"::{type_of};

MOST_PARTS := 1000000;
MOST_LOCATIONS := 1000000;
MOST_BITS := 2^22;

// The size as a tree of an expression or a type, in which a shared part counts each time and a power is a product.
parts := proc(t, scope)(
  if term::arity(t) == 0 | t is Variable(_, _) | t is Attribute(_, _, _) | t is Enum(_) then 1
  else if t is ?base ^ ?exponent & type_of(exponent) is Range(_, ?most) & is_int(most) then
    math::max(most, 1) * parts(base, scope) + parts(exponent, scope)
  else remembered(scope, Parts(t), proc()(1 + list::sum(list::map(term::args(t), proc(part)(parts(part, scope))))))
);

/// An expression or a type that a name stands for, unless it is too large to write out.
export written_out := proc(t, scope)(
  if parts(t, scope) <= MOST_PARTS then t
  else complain(scope, ["written out, this has more than a million parts"], [])
);

bits := rs(x, low, high)(
  is_number(x) -> x = math::max(math::bit_length(math::numerator(x)), math::bit_length(math::denominator(x))),
  Range(low, high)  = math::max(bits(low), bits(high)),
  _                 = 0,
);

require_bits := proc(count, scope)(
  if count > MOST_BITS then complain(scope, ["this number can have more than 2^22 bits"], [])
);

/// An expression, unless it is too large a number.
export modest := proc(e, scope)(if is_number(e) then require_bits(bits(e), scope); e);

/// Refuses a power that can be too large a number.
export require_power := proc(base, exponent, scope)(
  require_bits(bits(if is_number(base) then base else type_of(base)) * exponent, scope)
);

/// The type of lists with a capacity, unless their number is too large to work with.
export bounded_list := proc(element, capacity, scope)(
  let size := types::size(element);
  if is_int(size) & math::bit_length(size - 1) * capacity > MOST_BITS then
    complain(scope, ["a value of this type needs more than 2^22 bits"], ["leave the capacity out"]);
  List(element, capacity)
);

/// Counts the locations that will be written out for an attribute with these types of indices, unless that makes too
/// many.
export count_locations := proc(indices, scope)(
  let (total, all) := (remembered(scope, Locations, proc()(array::new(1, 0))), Tuple(indices));
  array::set(total, 0, array::get(total, 0) + (if is_small(all) then types::size(all) else 1));
  if array::get(total, 0) > MOST_LOCATIONS then complain(scope, ["this makes more than a million locations"], [])
);

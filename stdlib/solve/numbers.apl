// Arithmetic on numbers whose bits depend on the state. Results are exact, and as short as they can be.
strict;
import "bit.apl" as bit;
import "bit.apl"::{Bit};

/// A number in two's complement, the lowest bit first. Its last bit, the sign, is understood to repeat for ever.
export sort Digits = List[Bit];

/// A constant.
export of_integer: (Int) -> Digits := rs(n)(
  of_integer(0)  = [false],
  of_integer(-1) = [true],
  of_integer(n)  = [n % 2 == 1, ..of_integer(math::div(n, 2))],
);

/// The same number without repeats of its sign.
export trim: (Digits) -> Digits := rs(x, rest)(
  trim([])          = [false],
  trim([x])         = [x],
  trim([x, ..rest]) = (let upper := trim(rest); if upper == [x] then upper else [x, ..upper]),
);

/// The lowest `width` bits.
export lowest := proc(a: Digits, width: Int): List[Bit] (
  let lacking := width - list::length(a);
  if lacking > 0 then a ++ list::repeat(list::last(a), lacking) else list::take(a, width)
);

// The bits of two numbers in pairs, with `extra` more than the longer has.
aligned := proc(a: Digits, b: Digits, extra: Int): List[(Bit, Bit)] (
  let width := math::max(list::length(a), list::length(b)) + extra;
  list::zip(lowest(a, width), lowest(b, width))
);

/// Where a number is below zero.
export is_negative := proc(a: Digits): Bit (list::last(a));

/// The number that has `f(x, y)` wherever two numbers have the bits `x` and `y`.
export bitwise := proc(f: (Bit, Bit) -> Bit, a: Digits, b: Digits): Digits (
  trim([f(x, y) for (x, y) in aligned(a, b, 0)])
);

/// `a` where the condition holds, and `b` elsewhere.
export choose := proc(condition: Bit, a: Digits, b: Digits): Digits (
  bitwise(proc(x, y)(bit::ite(condition, x, y)), a, b)
);

sum: (List[(Bit, Bit)], Bit) -> List[Bit] := rs(x, y, rest, carry)(
  sum([], _)                   = [],
  sum([(x, y), ..rest], carry) = (
    let differ := bit::xor(x, y);
    [bit::xor(differ, carry), ..sum(rest, bit::ite(differ, carry, x))]
  ),
);

/// `a + b`.
export add := proc(a: Digits, b: Digits): Digits (trim(sum(aligned(a, b, 1), false)));

/// `a - b`.
export subtract := proc(a: Digits, b: Digits): Digits (trim(sum(aligned(a, list::map(b, bit::not), 1), true)));

/// `-a` where the condition holds, and `a` elsewhere.
export negated_where := proc(condition: Bit, a: Digits): Digits (
  if condition == false then a else choose(condition, subtract([false], a), a)
);

/// The lowest `width` bits of `a * b`. The higher bits of a product are the costly ones, so they are never built.
export multiply_low := proc(a: Digits, b: Digits, width: Int): Digits (
  if is_constant(a) & ~is_constant(b) then return multiply_low(b, a, width);
  let (product, shifted) := (list::repeat(false, width), lowest(a, width));
  for y in lowest(b, width) do (
    if y != false then product := sum(list::zip(product, [bit::and(x, y) for x in shifted]), false);
    shifted := [false, ..shifted]
  );
  trim(product)
);

is_constant := proc(a: Digits): Bool (list::all(a, is_symbol));

/// `a * b`.
export multiply := proc(a: Digits, b: Digits): Digits (
  if exponent(b) is some(?k) then trim(list::repeat(false, k) ++ a)
  else multiply_low(a, b, list::length(a) + list::length(b))
);

// The `k` for which a number is the constant 2^k.
exponent: (Digits) -> Option[Int] := rs(rest)(
  exponent([true, false]) = some(0),
  exponent(rest) is some(?k) -> exponent([false, ..rest]) = some(k + 1),
  exponent(_)             = none,
);

/// Where `a = b`.
export equal := proc(a: Digits, b: Digits): Bit (bit::all([bit::iff(x, y) for (x, y) in aligned(a, b, 0)]));

/// Where `a < b`.
export less := proc(a: Digits, b: Digits): Bit (
  let decide := rs(x, y, rest, below)(
    ([(x, y)], below)         = bit::ite(bit::xor(x, y), x, below),
    ([(x, y), ..rest], below) = decide(rest, bit::ite(bit::xor(x, y), y, below)),
  );
  decide(aligned(a, b, 0), false)
);

/// The quotient, rounded down, and the remainder. Where `b` is zero they mean nothing.
export divide := proc(a: Digits, b: Digits): (Digits, Digits) (
  if exponent(b) is some(?k) then
    return (list::drop(a, math::min(k, list::length(a) - 1)), trim(lowest(a, k) ++ [false]));
  let (divisor, differ) := (negated_where(is_negative(b), b), bit::xor(is_negative(a), is_negative(b)));
  let (quotient, remainder) := ([false], [false]);
  for x in list::reverse(negated_where(is_negative(a), a)) do (
    remainder := [x, ..remainder];
    let fits := bit::not(less(remainder, divisor));
    remainder := list::take(choose(fits, subtract(remainder, divisor), remainder), list::length(divisor)) ++ [false];
    quotient := [fits, ..quotient]
  );
  // So far it has rounded towards zero.
  let (is_high, signed) := (bit::minus(differ, equal(remainder, [false])), negated_where(is_negative(a), remainder));
  (add(negated_where(differ, quotient), [is_high]), choose(is_high, add(signed, b), signed))
);

test "constants compute as integers do" (
  for a in -9..9 do for b in -5..5 do (
    let (x, y) := (of_integer(a), of_integer(b));
    assert(add(x, y) == of_integer(a + b) & subtract(x, y) == of_integer(a - b));
    assert(multiply(x, y) == of_integer(a * b) & less(x, y) == (a < b) & equal(x, y) == (a == b));
    assert(bitwise(bit::xor, x, y) == of_integer(math::bit_xor(a, b)));
    if b != 0 then assert(divide(x, y) == (of_integer(math::div(a, b)), of_integer(a % b)))
  );
);

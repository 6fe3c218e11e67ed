// Arithmetic on numbers whose bits are BDDs. A number is a list of bits in two's complement, the lowest first; its last
// bit, the sign, is understood to repeat for ever. Results are exact, and as short as they can be.
strict;

/// A constant.
export of_integer := rs(n)(
  of_integer(0)  = [false],
  of_integer(-1) = [true],
  of_integer(n)  = [n % 2 == 1, ..of_integer(math::div(n, 2))],
);

/// The same number without repeats of its sign.
export trim := rs(bit, rest)(
  trim([bit])         = [bit],
  trim([bit, ..rest]) = (let upper := trim(rest); if upper == [bit] then upper else [bit, ..upper]),
);

/// The lowest `width` bits.
export lowest := rs(width, bit, rest)(
  lowest(_, 0)                 = [],
  lowest([bit], width)         = list::repeat(bit, width),
  lowest([bit, ..rest], width) = [bit, ..lowest(rest, width - 1)],
);

/// The bits of two numbers in pairs, with `extra` more than the longer has.
export aligned := proc(a, b, extra)(
  let width := math::max(list::length(a), list::length(b)) + extra;
  list::zip(lowest(a, width), lowest(b, width))
);

/// Where a number is below zero.
export is_negative := list::last;

/// `a` where the condition holds, and `b` elsewhere.
export choose := proc(condition, a, b)(trim(list::map(aligned(a, b, 0), rs(x, y)((x, y) = bdd::ite(condition, x, y)))));

sum := rs(x, y, rest, carry)(
  sum([], _)                   = [],
  sum([(x, y), ..rest], carry) = (
    let differ := bdd::xor(x, y);
    [bdd::xor(differ, carry), ..sum(rest, bdd::ite(differ, carry, x))]
  ),
);

/// `a + b`.
export add := proc(a, b)(trim(sum(aligned(a, b, 1), false)));

/// `a - b`.
export subtract := proc(a, b)(trim(sum(aligned(a, list::map(b, bdd::not), 1), true)));

/// `-a`.
export negate := proc(a)(subtract([false], a));

/// `-a` where the condition holds, and `a` elsewhere.
export negated_where := proc(condition, a)(choose(condition, negate(a), a));

/// The lowest `width` bits of `a * b`. The higher bits of a product are the costly ones, so they are never built.
export multiply := proc(a, b, width)(
  let (product, shifted) := (list::repeat(false, width), lowest(a, width));
  for bit in lowest(b, width) do (
    product := sum(list::zip(product, list::map(shifted, proc(x)(bdd::and(x, bit)))), false);
    shifted := [false, ..shifted]
  );
  trim(product)
);

/// Where `a = b`.
export equal := proc(a, b)(bdd::all(list::map(aligned(a, b, 0), rs(x, y)((x, y) = bdd::iff(x, y)))));

/// Where `a < b`.
export less := proc(a, b)(
  let decide := rs(x, y, rest, below)(
    ([(x, y)], below)         = bdd::ite(bdd::xor(x, y), x, below),
    ([(x, y), ..rest], below) = decide(rest, bdd::ite(bdd::xor(x, y), y, below)),
  );
  decide(aligned(a, b, 0), false)
);

/// `(quotient, remainder)`, rounding towards zero. Where `b` is zero they mean nothing.
export divide := proc(a, b)(
  let divisor := negated_where(is_negative(b), b);
  let (quotient, remainder) := ([false], [false]);
  for bit in list::reverse(negated_where(is_negative(a), a)) do (
    remainder := [bit, ..remainder];
    let fits := bdd::not(less(remainder, divisor));
    remainder := list::take(choose(fits, subtract(remainder, divisor), remainder), list::length(divisor)) ++ [false];
    quotient := [fits, ..quotient]
  );
  (negated_where(bdd::xor(is_negative(a), is_negative(b)), quotient), negated_where(is_negative(a), remainder))
);

/// The same, rounding down.
export divide_down := proc(a, b)(
  let (quotient, remainder) := divide(a, b);
  let is_high := bdd::minus(bdd::xor(is_negative(a), is_negative(b)), equal(remainder, [false]));
  (add(quotient, [is_high]), choose(is_high, add(remainder, b), remainder))
);

/// `a` moved by `distance` places, of which no more than `width` matter. `move(a, n)` moves it by a constant.
export shift := proc(a, distance, width, move)(
  let stages := list::enumerate(lowest(distance, math::bit_length(width)));
  list::fold(stages, a, rs(moved, stage, bit)((moved, (stage, bit)) = choose(bit, move(moved, 2^stage), moved)))
);

test "constants compute as integers do" (
  for a in -9..9 do for b in -5..5 do (
    let (x, y) := (of_integer(a), of_integer(b));
    assert(add(x, y) == of_integer(a + b) & subtract(x, y) == of_integer(a - b));
    assert(multiply(x, y, 9) == of_integer(a * b) & less(x, y) == (a < b) & equal(x, y) == (a == b));
    if b != 0 then assert(divide_down(x, y) == (of_integer(math::div(a, b)), of_integer(a % b)))
  );
);

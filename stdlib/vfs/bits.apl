// Integers as vectors of BDDs, in two's complement. The least significant bit comes first, and the last bit, the sign,
// repeats for ever, so no operation overflows.
strict;

/// The vector of an integer.
export constant := proc(n)(
  if n == 0 then [false] else if n == -1 then [true] else [n % 2 == 1, ..constant(math::div(n, 2))]
);

/// The number that a list of truth values spells, with the least significant first and no sign.
export natural := rs(bit, rest)([] = 0, [bit, ..rest] = (if bit then 1 else 0) + 2 * natural(rest));

shifted := rs(bit, rest)([bit] = [bit], [_, ..rest] = rest);

extended := rs(bit, rest)(extended(bit, [bit]) = [bit], extended(bit, rest) = [bit, ..rest]);

zipped := rs(f, a, b, xs, ys)(
  zipped(f, [a], [b]) = [f(a, b)],
  xs is [?x, .._] & ys is [?y, .._] -> zipped(f, xs, ys) = extended(f(x, y), zipped(f, shifted(xs), shifted(ys))),
);

/// `xs` where the condition holds, and `ys` elsewhere.
export choose := proc(condition, xs, ys)(zipped(proc(a, b)(bdd::ite(condition, a, b)), xs, ys));

/// Where two vectors are equal.
export equal := proc(xs, ys)(bdd::all(zipped(bdd::iff, xs, ys)));

carried := proc(xs, ys, carry)(
  let ([a, ..more_xs], [b, ..more_ys]) := (xs, ys);
  let differ := bdd::xor(a, b);
  let next := bdd::ite(differ, carry, a);
  let higher := if more_xs == [] & more_ys == [] then [bdd::xor(differ, next)]
    else carried(shifted(xs), shifted(ys), next);
  extended(bdd::xor(differ, carry), higher)
);

/// The sum.
export add := proc(xs, ys)(carried(xs, ys, false));

/// The difference.
export subtract := proc(xs, ys)(carried(xs, list::map(ys, bdd::not), true));

/// Where a vector is below zero.
export is_negative := proc(xs)(list::last(xs));

/// Where `xs < ys`.
export less := proc(xs, ys)(is_negative(subtract(xs, ys)));

/// The vector with its sign changed where the condition holds.
export negated_where := proc(condition, xs)(choose(condition, subtract([false], xs), xs));

/// The product.
export multiply := rs(sign, bit, rest, ys)(
  multiply([sign], ys)        = choose(sign, subtract([false], ys), [false]),
  multiply([bit, ..rest], ys) = add(choose(bit, ys, [false]), extended(false, multiply(rest, ys))),
);

/// `(quotient, remainder)`, rounding down.
export divide := proc(xs, ys)(
  let flipped := is_negative(ys);
  let (quotient, remainder) := long_division(negated_where(flipped, xs), negated_where(flipped, ys));
  (quotient, negated_where(flipped, remainder))
);

// The divisor is positive. Of the two dividends of one bit, -1 has the quotient -1 and the remainder `divisor - 1`.
long_division := rs(sign, bit, rest, divisor)(
  long_division([sign], divisor) = ([sign], choose(sign, add(divisor, [true]), [false])),
  long_division([bit, ..rest], divisor) = (
    let (quotient, remainder) := long_division(rest, divisor);
    let doubled := extended(bit, remainder);
    let reduced := subtract(doubled, divisor);
    (extended(bdd::not(is_negative(reduced)), quotient), choose(is_negative(reduced), doubled, reduced))
  ),
);

test "vectors of constants compute as integers do" (
  for a in -9..9 do for b in -5..5 do (
    let (xs, ys) := (constant(a), constant(b));
    assert(add(xs, ys) == constant(a + b) & subtract(xs, ys) == constant(a - b) & multiply(xs, ys) == constant(a * b));
    assert(less(xs, ys) == (a < b) & equal(xs, ys) == (a == b));
    if b != 0 then assert(divide(xs, ys) == (constant(math::div(a, b)), constant(a % b)))
  );
);

// Exact arithmetic beyond the operators. Bitwise functions read integers as endless two's complement.
strict;

/// `abs(x)` is the absolute value.
export abs := proc(x: Number): Number (if x < 0 then -x else x);

/// `min(x, y)` is the smaller of two numbers.
export min := proc(x: Number, y: Number): Number (if y < x then y else x);

/// `max(x, y)` is the larger of two numbers.
export max := proc(x: Number, y: Number): Number (if y > x then y else x);

test "order" (
  assert(abs(-3) == 3 & abs(1 / 2) == 1 / 2);
  assert(min(2, -1) == -1 & max(2, -1) == 2);
);

/// `div(a, b)` is the quotient of two integers, rounded down, so that `a == b * div(a, b) + a % b`.
export div: (Int, Int) -> Int := native::math::div;

/// `gcd(a, b)` is the greatest common divisor of two integers. It is never negative.
export gcd := proc(a: Number, b: Number): Number (if b == 0 then abs(a) else gcd(b, a % b));

/// `numerator(x)` is the numerator of `x` in lowest terms. It carries the sign.
export numerator := proc(x: Number): Int (x * denominator(x));

/// `denominator(x)` is the denominator of `x` in lowest terms: 1 for an integer.
export denominator: (Number) -> Int := native::math::denominator;

/// `floor(x)` is the greatest integer that is at most `x`.
export floor := proc(x: Number): Int (div(numerator(x), denominator(x)));

/// `ceiling(x)` is the least integer that is at least `x`.
export ceiling := proc(x: Number): Int (-floor(-x));

test "division" (
  assert(div(7, 2) == 3 & div(-7, 2) == -4 & div(7, -2) == -4 & div(-(2^70) - 1, 2^69) == -3);
  assert(gcd(12, -18) == 6 & gcd(0, 0) == 0);
  assert(numerator(-6 / 4) == -3 & denominator(-6 / 4) == 2 & denominator(5) == 1);
  assert(floor(-1 / 2) == -1 & ceiling(-1 / 2) == 0 & floor(3) == 3 & ceiling(7 / 2) == 4);
);

/// `bit_and(a, b)` has the bits set in both integers.
export bit_and: (Int, Int) -> Int := native::math::bit_and;

/// `bit_or(a, b)` has the bits set in either integer.
export bit_or: (Int, Int) -> Int := native::math::bit_or;

/// `bit_xor(a, b)` has the bits set in just one of the integers.
export bit_xor: (Int, Int) -> Int := native::math::bit_xor;

/// `shift_left(a, n)` is `a * 2^n`, for `n >= 0`.
export shift_left: (Int, Int) -> Int := native::math::shift_left;

/// `shift_right(a, n)` is `div(a, 2^n)`, for `n >= 0`.
export shift_right: (Int, Int) -> Int := native::math::shift_right;

/// `bit_length(a)` is the number of binary digits in `abs(a)`: 0 for 0, and 3 for 4 to 7.
export bit_length: (Int) -> Int := native::math::bit_length;

test "bits" (
  assert(bit_and(12, 10) == 8 & bit_or(12, 10) == 14 & bit_xor(12, 10) == 6);
  assert(bit_and(-1, 2^80) == 2^80 & bit_or(-(2^80), 1) == 1 - 2^80 & bit_xor(-1, 2^80) == -(2^80) - 1);
  assert(shift_left(3, 70) == 3 * 2^70 & shift_left(-1, 30) == -(2^30));
  assert(shift_right(-5, 1) == -3 & shift_right(2^70, 69) == 2 & shift_right(-(2^70) - 1, 70) == -2);
  assert(shift_right(5, 100) == 0 & shift_right(-5, 100) == -1);
  assert(list::map([0, 1, 7, 8, -8, 2^70], bit_length) == [0, 1, 3, 4, 4, 71]);
);

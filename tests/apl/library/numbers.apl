// The laws of `math`, around the sizes where the representation of an integer changes.

integer := proc(g)(
  random::choose(g, [1, -1]) * (2^random::choose(g, [0, 3, 29, 30, 31, 32, 63, 64, 130]) + random::int(g, -3, 3))
);

test "division rounds down" (
  random::trials(1000, proc(g)(
    let (a, b) := (integer(g), integer(g));
    if b != 0 then (
      let quotient := math::div(a, b);
      assert(a == b * quotient + a % b & quotient <= a / b & a / b < quotient + 1 & quotient == math::floor(a / b))
    )
  ));
);

test "bits are two's complement" (
  random::trials(1000, proc(g)(
    let (a, b, n) := (integer(g), integer(g), random::choose(g, [0, 1, 2, 29, 30, 31, 32, 33, 64, 200]));
    assert(math::bit_and(a, b) + math::bit_or(a, b) == a + b);
    assert(math::bit_xor(a, b) == math::bit_or(a, b) - math::bit_and(a, b));
    assert(math::bit_and(a, 2^n - 1) == a % 2^n);
    assert(math::shift_left(a, n) == a * 2^n & math::shift_right(a, n) == math::div(a, 2^n));
  ));
);

test "numbers survive being written" (
  random::trials(300, proc(g)(
    let (a, base) := (integer(g), random::int(g, 2, 36));
    assert(string::to_int(string::from_int(a, base), base) == some(a));
    assert(string::to_number(string::concat([a / 7])) == some(a / 7));
    assert(string::to_number(string::decimal(a / 8, 3)) == some(a / 8));
  ));
);

test "the generator is SplitMix64" (
  let g := random::new(1234567);
  assert(random::int(g, 0, 2^64 - 1) == 6457827717110365317 & random::int(g, 0, 2^64 - 1) == 3203168211198807973);
);

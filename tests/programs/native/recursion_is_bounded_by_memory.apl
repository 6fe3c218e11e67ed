// One call of itself, two calls of itself, and two routines that call each other.
R := rs(n, x)(
  up(0) = z,          up(n) = s(up(n - 1)),
  zig(z) = 0,         zig(s(x)) = 1 + zag(x),
  zag(z) = 0,         zag(s(x)) = 2 + zig(x),
  both(z) = 1,        both(s(x)) = both(x) + both(z),
);
print(normalize(zig(up(1000000)), R), normalize(both(up(1000000)), R));  // => 1500000 1000001

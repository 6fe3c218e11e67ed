// A puzzle by narrowing. A farmer must ferry a wolf, a goat and a cabbage over a river, one at a time, and may never
// leave the goat with either of the others.
//
// The rules only check a given list of crossings. Narrowing runs them with the list unknown, and so finds one.

// `banks(farmer, wolf, goat, cabbage)` says where each is.
Crossing := rs(f, w, g, c, rest, b)(
  after([], b)                                = b,
  after([alone, ..rest], banks(f, w, g, c))   = after(rest, checked(other(f), w, g, c)),
  after([wolf, ..rest], banks(f, f, g, c))    = after(rest, checked(other(f), other(f), g, c)),
  after([goat, ..rest], banks(f, w, f, c))    = after(rest, checked(other(f), w, other(f), c)),
  after([cabbage, ..rest], banks(f, w, g, f)) = after(rest, checked(other(f), w, g, other(f))),

  other(near) = far,
  other(far)  = near,

  // The goat is with the farmer, or on its own.
  checked(f, w, f, c)            = banks(f, w, f, c),
  checked(near, near, far, near) = banks(near, near, far, near),
  checked(far, far, near, far)   = banks(far, far, near, far),
);

start := banks(near, near, near, near);
print(normalize(after([goat, alone], start), Crossing));  // => banks(near, near, far, near)

// There are ever longer solutions, so take the first two, which are the shortest.
plans := logic::narrow(after(?plan, start) = banks(far, far, far, far), Crossing);
for answer in logic::take(plans, 2) do print(answer#(?plan));
// => [goat, alone, wolf, goat, cabbage, alone, goat]
// => [goat, alone, cabbage, goat, wolf, alone, goat]

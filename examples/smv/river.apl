// CTL on the graph of a rule system. A farmer must ferry a wolf, a goat and a cabbage across a river.
other := rs()(near = far, far = near);

Crossings := rs(f, w, g, c)(
  alone:   banks(f, w, g, c) = banks(other(f), w, g, c),
  wolf:    banks(f, f, g, c) = banks(other(f), other(f), g, c),
  goat:    banks(f, w, f, c) = banks(other(f), w, other(f), c),
  cabbage: banks(f, w, g, f) = banks(other(f), w, g, other(f)),
);

safe := rs(f, w, g, c)(safe(banks(f, w, g, c)) = g == f | g != w & g != c);
across := #{banks(far, far, far, far)};

river := kripke::from_rules([banks(near, near, near, near)], Crossings);
print(list::length(kripke::states(river)));                // => 16
print(kripke::holds(river, EU(safe, across)));             // => true
print(kripke::holds(river, EBU(safe, across, 0, 6)));      // => false
print(kripke::holds(river, EBU(safe, across, 0, 7)));      // => true

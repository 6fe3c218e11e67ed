// Which variables a flat expression reads. Each subterm's answer is kept as a bit mask, two bits to a variable.
strict;
marks var, next, variable, tracker;

/// A tracker for a list of `variable(name, kind, domain)`.
export track := proc(variables)(
  let leaves := table::new();
  for variable(name, _, _) in variables do for leaf in [var(name), next(name)] do table::put(leaves, leaf, ());
  tracker(leaves, table::new())
);

mask := proc(leaves, known, e)(
  if is_int(e) | is_string(e) then return 0;
  let found := table::get_or(known, e, -1);
  if found >= 0 then return found;
  let result := 0;
  if e is var(_) | e is next(_) then result := math::shift_left(1, table::index_of(leaves, e))
  else for part in term::args(e) do result := math::bit_or(result, mask(leaves, known, part));
  table::put(known, e, result);
  result
);

/// The `var(name)` and `next(name)` in a flat expression or a list of them, in the order of declaration.
export reads := proc(tracking, e)(
  let tracker(leaves, known) := tracking;
  let (bits, found) := (mask(leaves, known, e), []);
  while bits != 0 do (
    let place := math::bit_length(bits) - 1;
    found := [table::key_at(leaves, place), ..found];
    bits := math::bit_xor(bits, math::shift_left(1, place))
  );
  found
);

/// The name in a `var` or a `next`.
export name_of := proc(leaf)(term::arg(leaf, 0));

/// The names of the variables in a flat expression or a list of them.
export names_in := proc(tracking, e)(list::unique(list::map(reads(tracking, e), name_of)));

/// `some(cycle)`, a list of keys each of which needs the one after it and the last the first, or `none`. `needs` is a
/// table from keys to lists of keys.
export find_cycle := proc(needs)(
  let is_open := table::new();
  let visit := proc(key, trail)(
    case table::get_or(is_open, key, none) of (
      false = none,
      true  = (let some(place) := list::position(trail, key); some(list::reverse(list::take(trail, place + 1)))),
      none  = (
        table::put(is_open, key, true);
        for other in table::get_or(needs, key, []) do
          if visit(other, [key, ..trail]) is some(?cycle) then return some(cycle);
        table::put(is_open, key, false);
        none
      ),
    )
  );
  for key in table::keys(needs) do if visit(key, []) is some(?cycle) then return some(cycle);
  none
);

// Which variables a flat expression reads. Each subterm's answer is kept as a bit mask, two bits to a variable.
//
// A mask is a list of `(offset, bits)` pieces, the highest first, so that its size does not depend on how many
// variables the expression leaves alone.
strict;
marks var, next, variable, tracker;

/// A tracker for a list of `variable(name, kind, domain)`.
export track := proc(variables)(
  let leaves := table::new();
  for variable(name, _, _) in variables do for leaf in [var(name), next(name)] do table::put(leaves, leaf, ());
  tracker(leaves, table::new())
);

PIECE := 512;

united := rs(a, b, i, j, these, those)(
  united(a, a)  = a,
  united(a, []) = a,
  united([], b) = b,
  united([(i, a), ..these], [(i, b), ..those]) = [(i, math::bit_or(a, b)), ..united(these, those)],
  i > j -> united([(i, a), ..these], [(j, b), ..those]) = [(i, a), ..united(these, [(j, b), ..those])],
  united(a, b)  = united(b, a),
);

mask := proc(leaves, known, e)(
  if is_int(e) | is_string(e) then return [];
  let found := table::get_or(known, e, none);
  if found != none then return found;
  let result := [];
  if e is var(_) | e is next(_) then (
    let place := table::index_of(leaves, e);
    result := [(place - place % PIECE, math::shift_left(1, place % PIECE))]
  )
  else for part in term::args(e) do result := united(result, mask(leaves, known, part));
  table::put(known, e, result);
  result
);

/// The `var(name)` and `next(name)` in a flat expression or a list of them, in the order of declaration.
export reads := proc(tracking, e)(
  let (tracker(leaves, known), found) := (tracking, []);
  for (offset, bits) in mask(leaves, known, e) do while bits != 0 do (
    let place := math::bit_length(bits) - 1;
    found := [table::key_at(leaves, offset + place), ..found];
    bits := math::bit_xor(bits, math::shift_left(1, place))
  );
  found
);

/// Names of variables, in the order of declaration.
export in_order := proc(tracking, names)(
  let tracker(leaves, _) := tracking;
  list::sort_by(names, proc(name)(table::index_of(leaves, var(name))))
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

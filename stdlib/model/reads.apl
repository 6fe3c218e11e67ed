// Which variables an expression mentions. Each part's answer is kept, as a mask with a bit for each variable.
strict;
import "expression.apl"::{Variable, next, present};

/// `numbered` is a table of the variables met so far, and `masks` one from each expression to its mask.
export sort Tracker = {numbered: Handle, masks: Handle};

// Pieces `(offset, bits)`, the highest first, so that its size does not depend on how many variables are left alone.
sort Mask = List[(Int, Int)];

PIECE := 512;

/// A tracker that lists these variables in this order, and any others after them.
export tracker := proc(variables: List[Variable]): Tracker (
  let numbered := table::new();
  for x in variables do (table::put(numbered, x, ()); table::put(numbered, next(x), ()));
  Tracker{numbered, masks: table::new()}
);

united: (Mask, Mask) -> Mask := rs(a, b, i, j, these, those)(
  united(a, a)  = a,
  united(a, []) = a,
  united([], b) = b,
  united([(i, a), ..these], [(i, b), ..those]) = [(i, math::bit_or(a, b)), ..united(these, those)],
  i > j -> united([(i, a), ..these], [(j, b), ..those]) = [(i, a), ..united(these, [(j, b), ..those])],
  united(a, b)  = united(b, a),
);

mask := proc(numbered: Handle, masks: Handle, e): Mask (
  if is_number(e) | is_string(e) | is_symbol(e) then return [];
  if table::get_or(masks, e, none) is ?found & found != none then return found;
  let result := [];
  if e is Variable(_, _) then (
    table::insert(numbered, e, ());
    let place := table::index_of(numbered, e);
    result := [(place - place % PIECE, math::shift_left(1, place % PIECE))]
  )
  else for part in term::args(e) do result := united(result, mask(numbered, masks, part));
  table::put(masks, e, result);
  result
);

/// The variables in any term, bound ones and those of the next state included, in order.
export reads := proc(tracking: Tracker, e): List[Variable] (
  let (numbered, found) := (tracking#numbered, []);
  for (offset, bits) in mask(numbered, tracking#masks, e) do while bits != 0 do (
    let place := math::bit_length(bits) - 1;
    found := [table::key_at(numbered, offset + place), ..found];
    bits := math::bit_xor(bits, math::shift_left(1, place))
  );
  found
);

/// The same, but a variable of the next state counts as that of this one.
export involves := proc(tracking: Tracker, e): List[Variable] (list::unique(list::map(reads(tracking, e), present)));

/// Variables that the tracker has met, in its order.
export in_order := proc(tracking: Tracker, variables: List[Variable]): List[Variable] (
  list::sort_by(variables, proc(x)(table::index_of(tracking#numbered, x)))
);

test "a shared expression is walked once" (
  let (x, y) := (Variable("x", 'Bool), Variable("y", 'Bool));
  let e := next(y) & x;
  for _ in 1..200 do e := e | ~e;
  assert(reads(tracker([x, y]), e) == [x, next(y)] & involves(tracker([y]), e) == [y, x]);
);

// Packed states, and code that reads and changes them.
//
// A state is `State(field, ..)`. The cells of small types share fields, as groups of bits in an integer that the engine
// holds without allocating. So does the length of a list that has a capacity. Any other cell has a field to itself.
// Code names the fields by the variables of `pattern`.
strict;
marks Bool, Range, Enum, List, Unbounded, Variable, State, Layout, Bits, Boxed, rejected, rule;
marks Within, Forall, Exists, Div, If, Pick, Concat, Head, Tail, Length, Select, Store;
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl" as formula;

WORD_BITS := 30;

// The code of a rule holds each field of two states at once.
MOST_FIELDS := 30000;

/// The layout for a list of cells.
export layout := proc(cells)(
  let (places, count, word, used) := ([], 0, -1, WORD_BITS + 1);
  for cell in list::flat_map(cells, with_length) do (
    let type := type_of(cell);
    if (type == Bool | type is Enum(_) | type is Range(_, _)) & types::at_most(types::size(type), 2^WORD_BITS) then (
      let width := math::bit_length(types::size(type) - 1);
      if used + width > WORD_BITS then (word := count; count := count + 1; used := 0);
      places := [(cell, Bits(word, used, width)), ..places];
      used := used + width
    ) else (places := [(cell, Boxed(count)), ..places]; count := count + 1)
  );
  if count > MOST_FIELDS then
    raise(rejected(string::concat(["a state needs more than ", MOST_FIELDS, " words; try --symbolic"])));
  Layout(map::from_list(places), math::max(count, 1))
);

with_length := proc(cell)(
  if type_of(cell) is List(_, ?capacity) & capacity != Unbounded then [cell, Length(cell)] else [cell]
);

// A map of updates with the lengths of its lists.
with_lengths := proc(updates)(list::flat_map(map::entries(updates), rs(cell, e)(
  with_length(cell) is [_, ?length] -> (cell, e) = [(cell, e), (length, length_of(e))],
  (cell, e) = [(cell, e)],
)));

// A fault keeps the tail of `[]` from being taken.
length_of := rs(a, b, c)(
  Tail(a)      = length_of(a) - 1,
  Concat(a, b) = length_of(a) + length_of(b),
  If(c, a, b)  = If(c, length_of(a), length_of(b)),
  a            = formula::fold(Length(a)),
);

place := rs(places, cell)(place(Layout(places, _), cell) = map::get_or(places, cell, none));

field := proc(k)(term::var(string::concat(["field", k])));

fields := rs(count)(Layout(_, count) = list::map(list::range(0, count - 1), field));

/// The pattern that matches every state.
export pattern := proc(shape)(term::build(State, fields(shape)));

mask := proc(shift, width)((2^width - 1) * 2^shift);

// A value outside its type is never stored, but may stand in code that a fault keeps from running.
ordinal := rs(low, constants, value)(
  ordinal(Bool, value)            = if value then 1 else 0,
  ordinal(Range(low, _), value)   = value - low,
  ordinal(Enum(constants), value) = math::max(types::position(constants, value), 0),
);

/// A state with the cells in a map given new values.
export changed := proc(shape, state, values)(
  let words := array::from_list(term::args(state));
  for (cell, value) in with_lengths(values) do case place(shape, cell) of (
    Boxed(?k) = array::set(words, k, value),
    Bits(?k, ?shift, ?width) = (
      let rest := math::bit_and(array::get(words, k), mask(0, WORD_BITS) - mask(shift, width));
      array::set(words, k, rest + math::shift_left(ordinal(type_of(cell), value), shift))
    ),
  );
  term::build(State, array::to_list(words))
);

/// The state of a valuation of all the cells.
export pack := proc(shape, valuation)(
  changed(shape, term::build(State, list::map(fields(shape), proc(_)(0))), valuation)
);

/// The valuation of the listed cells in a state.
export unpack := proc(shape, state, cells)(
  let words := array::from_list(term::args(state));
  map::from_list(list::map(cells, proc(cell)((cell, case place(shape, cell) of (
    Boxed(?k) = array::get(words, k),
    Bits(?k, ?shift, ?width) =
      types::nth(type_of(cell), math::bit_and(math::shift_right(array::get(words, k), shift), mask(0, width))),
  )))))
);

/// Code for the value of an expression of which `has_code` is true.
export code := rs(shape, e, a, b, c, operator)(
  formula::is_value(e) -> code(_, e) = e,
  e is (_ & _) | bit_test(shape, e) != none -> code(shape, e) = conjunction(shape, formula::conjuncts(e)),
  e is (_ | _) -> code(shape, e) =
    chain(list::map(formula::disjuncts(e), proc(p)(code(shape, p))), false, proc(p, q)(p | q)),
  place(shape, e) is Boxed(?k) -> code(shape, e) = field(k),
  place(shape, e) != none -> code(shape, e) = decoded(type_of(e), bits_of(shape, e)),
  is_int(b) & in_place(shape, a, b) is some([?x, ?y]) & (operator == `<` | operator == `<=`) ->
    code(shape, operator(a, b)) = term::build(operator, [x, y]),
  is_int(a) & in_place(shape, b, a) is some([?x, ?y]) & (operator == `<` | operator == `<=`) ->
    code(shape, operator(a, b)) = term::build(operator, [y, x]),
  bit_test(shape, a) is some((?k, ?tested, ?wanted)) -> code(shape, ~a) =
    '(math::bit_and($(field(k)), $tested) != $wanted),
  code(shape, ~(a = b))      = '($(code(shape, a)) != $(code(shape, b))),
  code(shape, (a = b))       = '($(code(shape, a)) == $(code(shape, b))),
  code(shape, If(c, a, b))   = '(if $(code(shape, c)) then $(code(shape, a)) else $(code(shape, b))),
  code(shape, Pick(a, b))    = picked(shape, code(shape, a), b),
  code(shape, Div(a, b))     = '(math::div($(code(shape, a)), $(code(shape, b)))),
  code(shape, Concat(a, [b])) = '($appended($(table::new()), $(code(shape, a)), $(code(shape, b)))),
  code(shape, Concat(a, b))  = '($(code(shape, a)) ++ $(code(shape, b))),
  code(shape, Head(a, _))    = '($first($(code(shape, a)))),
  code(shape, Tail(a))       = '($rest_of($(code(shape, a)))),
  code(shape, Length(a))     = '(list::length($(code(shape, a)))),
  code(shape, Forall(a, b))  = '(~$(searching(shape, a, formula::not(b)))),
  code(shape, Exists(a, b))  = searching(shape, a, b),
  code(shape, Within(a, b))  = '($(types::contains)($b, $(code(shape, a)))),
  e is Select(_, _) | e is Store(_, _, _) -> code(shape, e) = '($(formula::fold)($(inside(shape, e)))),
  code(shape, e)             = inside(shape, e),
);

inside := proc(shape, e)(term::map_args(e, proc(part)(code(shape, part))));

/// The function that tells whether a formula of which `has_code` is true holds in a state.
export predicate := proc(shape, p)(
  rules::make([rule(1, code(shape, p), pattern(shape), true), rule(2, true, ?other, false)])
);

// Code that tries each value of `x` in `p`. The loop runs once for each valuation of what else `p` reads.
searching := proc(shape, x, p)(
  let (free, type) := (list::filter(formula::variables(p), proc(y)(y != x)), type_of(x));
  let places := list::map(list::enumerate([x, ..free]), rs(k, y)((k, y) = (y, Boxed(k))));
  let inner := Layout(map::from_list(places), list::length(places));
  let [own, ..others] := fields(inner);
  let holds := rules::make([rule(1, code(inner, p), (own, others), true), rule(2, true, ?other, false)]);
  let has_witness := rules::memo(proc(values)(
    for k in 0..types::size(type) - 1 do if holds(types::nth(type, k), values) then return true;
    false
  ));
  '($has_witness($(code(shape, free))))
);

// A packed integer and a constant, as two numbers that compare alike without a shift.
in_place := proc(shape, cell, value)(
  if place(shape, cell) is Bits(?k, ?shift, ?width) & type_of(cell) is Range(?low, _)
  then some(['(math::bit_and($(field(k)), $(mask(shift, width)))), (value - low) * 2^shift])
  else none
);

// Appending copies a list, and a search meets the same queue in many states. The table is emptied when it grows large.
appended := proc(known, xs, x)(
  let key := [x, ..xs];
  case table::get_or(known, key, none) of (
    none = (
      if table::size(known) == 2^16 then table::clear(known);
      table::put(known, key, xs ++ [x]);
      table::get_or(known, key, none)
    ),
    ?longer = longer,
  )
);

first := rs(x)([x, .._] = x);

rest_of := rs(xs)([_, ..xs] = xs);

// `some((field, mask, bits))` for a formula that says that some bits of a field have given values.
bit_test := rs(shape, cell, value)(
  cell is Variable(_, Bool) -> bit_test(shape, cell)  = has_value(shape, cell, true),
  cell is Variable(_, Bool) -> bit_test(shape, ~cell) = has_value(shape, cell, false),
  formula::is_value(value) -> bit_test(shape, (cell = value)) = has_value(shape, cell, value),
  bit_test(_, _) = none,
);

has_value := proc(shape, cell, value)(
  if place(shape, cell) is Bits(?k, ?shift, ?width) & types::contains(type_of(cell), value)
  then some((k, mask(shift, width), ordinal(type_of(cell), value) * 2^shift))
  else none
);

// All the tests of one field are made at once, and first: they are cheap, and defined everywhere.
conjunction := proc(shape, conjuncts)(
  let (tests, others) := ({}, []);
  for p in conjuncts do case bit_test(shape, p) of (
    none = (others := [code(shape, p), ..others]),
    some((?k, ?tested, ?wanted)) = (
      let (known, bits) := map::get_or(tests, k, (0, 0));
      if math::bit_and(bits, tested) != math::bit_and(wanted, known) then return false;
      tests := map::put(tests, k, (math::bit_or(known, tested), math::bit_or(bits, wanted)))
    ),
  );
  let masked := list::map(map::entries(tests), rs(k, tested, wanted)(
    (k, (tested, wanted)) = '(math::bit_and($(field(k)), $tested) == $wanted),
  ));
  chain(masked ++ list::reverse(others), true, proc(p, q)(p & q))
);

// Code may nest only so deep, so a long chain is cut in halves.
LONGEST_CHAIN := 256;

chain := proc(operands, unit, join)(
  let count := list::length(operands);
  if count <= LONGEST_CHAIN then return list::fold(operands, unit, join);
  let half := math::div(count, 2);
  join(chain(list::take(operands, half), unit, join), chain(list::drop(operands, half), unit, join))
);

// The most values that quantifiers, one inside another, may try.
MOST_TRIES := 2^20;

/// Whether an expression has code: it does not nest too deep, and its quantifiers have few enough values to try.
export has_code := proc(e)(is_modest(e, 2000, 1));

is_modest := proc(e, allowed, tries)(
  if formula::is_quantifier(e) then tries := types::times(tries, types::size(type_of(term::arg(e, 0))));
  let parts := case e of (_ & _ = formula::conjuncts(e), _ | _ = formula::disjuncts(e), _ = formula::children(e));
  let left := allowed - (if e is (_ & _) | e is (_ | _) then math::min(list::length(parts), LONGEST_CHAIN) else 1);
  left >= 0 & types::at_most(tries, MOST_TRIES) & list::all(parts, proc(part)(is_modest(part, left, tries)))
);

extracted := proc(k, shift, width)(
  '(math::bit_and($(if shift == 0 then field(k) else '(math::shift_right($(field(k)), $shift))), $(mask(0, width))))
);

bits_of := proc(shape, cell)(let Bits(k, shift, width) := place(shape, cell); extracted(k, shift, width));

decoded := rs(bits, low, constants)(
  decoded(Bool, bits)            = '($bits == 1),
  decoded(Range(low, _), bits)   = plus(bits, low),
  decoded(Enum(constants), bits) = '(list::get($constants, $bits)),
);

plus := proc(a, b)(if a == 0 then b else if b == 0 then a else a + b);

// Cells that lie side by side in one field are reached by a shift, and others by bisection.
picked := proc(shape, position, entries)(
  let places := list::map(entries, proc(entry)(place(shape, entry)));
  if places is [Bits(?k, ?shift, ?width), .._]
      & places == list::map(list::range(0, list::length(places) - 1), proc(i)(Bits(k, shift + i * width, width))) then
    return decoded(type_of(first(entries)), extracted(k, plus(position * width, shift), width));
  if term::size(position) > 30 then return '(list::get($(code(shape, entries)), $position));
  let bisect := proc(start, part)(
    let half := math::div(list::length(part), 2);
    if half == 0 then code(shape, first(part))
    else '(if $position < $(start + half) then $(bisect(start, list::take(part, half)))
      else $(bisect(start + half, list::drop(part, half))))
  );
  bisect(0, entries)
);

/// Code for the state after a map of updates.
export successor := proc(shape, updates)(
  let (results, kept, fixed, computed) := (array::from_list(fields(shape)), {}, {}, {});
  for (cell, e) in with_lengths(updates) do case place(shape, cell) of (
    Boxed(?k) = array::set(results, k, code(shape, e)),
    Bits(?k, ?shift, ?width) = (
      kept := map::put(kept, k, map::get_or(kept, k, mask(0, WORD_BITS)) - mask(shift, width));
      let bits := encoded(shape, type_of(cell), e, shift);
      if is_int(bits) then fixed := map::put(fixed, k, map::get_or(fixed, k, 0) + bits)
      else computed := map::put(computed, k, plus(map::get_or(computed, k, 0), bits))
    ),
  );
  for (k, rest) in kept do
    array::set(results, k, plus(
      plus('(math::bit_and($(field(k)), $rest)), map::get_or(fixed, k, 0)), map::get_or(computed, k, 0),
    ));
  term::build(State, array::to_list(results))
);

// Code for the bits of a value, in their place.
encoded := rs(shape, type, e, shift, a, b, c, low)(
  formula::is_value(e) -> encoded(_, type, e, shift) = ordinal(type, e) * 2^shift,
  encoded(shape, type, If(c, a, b), shift) =
    '(if $(code(shape, c)) then $(encoded(shape, type, a, shift)) else $(encoded(shape, type, b, shift))),
  type_of(e) == type & place(shape, e) is Bits(?k, ?from, ?width) -> encoded(shape, type, e, shift) =
    if from == shift then '(math::bit_and($(field(k)), $(mask(shift, width)))) else raised(bits_of(shape, e), shift),
  encoded(shape, Bool, e, shift)            = '(if $(code(shape, e)) then $(2^shift) else 0),
  encoded(shape, Range(low, _), e, shift)   = raised(plus(code(shape, e), -low), shift),
  encoded(shape, type, e, shift)            = raised('($ordinal($type, $(code(shape, e)))), shift),
);

raised := proc(bits, shift)(if shift == 0 then bits else '(math::shift_left($bits, $shift)));

test "a valuation survives packing" (
  let cell := proc(k, type)(Variable(k, type));
  let cells := [
    cell(0, Bool), cell(1, Range(-5, 2^29)), cell(2, types::INTEGER), cell(3, Enum([Head, Tail])), cell(4, Range(7, 7)),
  ];
  let valuation := map::from_list(list::zip(cells, [true, -4, 2^70, Tail, 7]));
  assert(unpack(layout(cells), pack(layout(cells), valuation), cells) == valuation);
);

// Values that depend on the state, and SMV's operators on them. Such a value is one of
//   a BDD, for a boolean
//   choice({constant: where the value is that constant}), for symbolic values and for integers that have few values
//   number(bits), for other integers (bdd/numbers.apl)
//   mixed(choice of symbolic values, where it is an integer instead, the bits of that), for a merger of those two
//   vector(signed, bits), for a word: exactly its bits, the lowest first
// Where an operation is faulty, its result is arbitrary; faults.apl makes sure that nothing depends on it.
strict;
marks choice, number, mixed, vector, word, undefined;
import "../bdd/numbers.apl" as bits;
import "evaluate.apl"::{operate};

// An operation on two choices is tabulated if it has at most this many cases.
MOST_CASES := 512;

/// A constant.
export of_constant := rs(signed, width, code, value)(
  of_constant(true)                      = true,
  of_constant(false)                     = false,
  of_constant(word(signed, width, code)) = vector(signed, bits::lowest(bits::of_integer(code), width)),
  of_constant(value)                     = choice({value: true}),
);

// A choice from `(constant, condition)` pairs, in which a constant may recur.
gather := proc(pairs)(
  let guards := {};
  for (value, guard) in pairs do
    if guard != false & value != undefined then
      guards := map::put(guards, value, bdd::or(guard, map::get_or(guards, value, false)));
  choice(guards)
);

to_bits := rs(guards, digits)(
  to_bits(number(digits))        = digits,
  to_bits(vector(true, digits))  = digits,
  to_bits(vector(false, digits)) = digits ++ [false],
  to_bits(choice(guards)) =
    overlay(list::map(map::entries(guards), rs(value, guard)((value, guard) = (guard, bits::of_integer(value))))),
);

// One number from `(condition, bits)` pairs whose conditions exclude each other.
overlay := proc(pairs)(
  list::fold(pairs, [false], rs(rest, guard, digits)((rest, (guard, digits)) = bits::choose(guard, digits, rest)))
);

// A scalar that is no boolean, as `mixed(symbols, where it is an integer, the bits of that)`.
split := proc(value)(
  case value of (
    choice(?guards) = (
      let (integers, symbols) := list::partition(map::entries(guards), rs(constant)((constant, _) = is_int(constant)));
      let anywhere := bdd::any(list::map(integers, rs(guard)((_, guard) = guard)));
      mixed(choice(map::from_list(symbols)), anywhere, to_bits(choice(map::from_list(integers))))
    ),
    number(?digits) = mixed(choice({}), true, digits),
    _               = value,
  )
);

// Text sorts after numbers, so a choice is numeric if its last constant is.
is_numeric := rs(guards)(
  choice(guards) = guards == {} | ~is_string(list::last(map::keys(guards))),
  mixed(_, _, _) = false,
  _              = true,
);

/// One more than a value, where that is an integer. Elsewhere it equals nothing.
export successor := proc(value)(
  let mixed(_, where, digits) := split(value);
  mixed(choice({}), where, bits::add(digits, bits::of_integer(1)))
);

/// One value from `(condition, value)` pairs whose conditions exclude each other.
export merge := proc(pairs)(
  let parts := list::map(pairs, rs(value)((_, value) = value));
  let as_bits := proc()(overlay(list::map(pairs, rs(guard, value)((guard, value) = (guard, to_bits(value))))));
  case parts of (
    [vector(?signed, ?digits), .._] = vector(signed, bits::lowest(as_bits(), list::length(digits))),
    list::all(parts, proc(part)(part is choice(_))) -> _ = gather(list::flat_map(pairs, rs(outer, guards)(
      (outer, choice(guards)) =
        list::map(map::entries(guards), rs(each, guard)((each, guard) = (each, bdd::and(outer, guard))))
    ))),
    first is choice(_) | first is number(_) | first is mixed(_, _, _) -> [?first, .._] =
      if list::all(parts, is_numeric) then number(as_bits()) else (
        let pieces := list::map(pairs, rs(guard, value)((guard, value) = (guard, split(value))));
        let column := proc(place)(list::map(pieces, rs(guard, part)((guard, part) = (guard, term::arg(part, place)))));
        mixed(merge(column(0)), merge(column(1)), overlay(column(2)))
      ),
    _ = bdd::any(list::map(pairs, rs(guard, value)((guard, value) = bdd::and(guard, value)))),
  )
);

/// Where two values are equal.
export equal := proc(a, b)(
  case (a, b) of (
    (choice(?these), choice(?those)) =
      if map::size(these) > map::size(those) then equal(b, a)
      else bdd::any(list::map(map::entries(these), rs(value, guard)(
        (value, guard) = bdd::and(guard, map::get_or(those, value, false))
      ))),
    ~is_numeric(a) | ~is_numeric(b) -> _ = (
      let (mixed(these, here, digits), mixed(those, there, others)) := (split(a), split(b));
      bdd::or(equal(these, those), bdd::all([here, there, bits::equal(digits, others)]))
    ),
    a is number(_) | a is vector(_, _) | a is choice(_) -> _ = bits::equal(to_bits(a), to_bits(b)),
    _ = bdd::iff(a, b),
  )
);

/// Where a value is an integer from `low` to `high`.
export between := proc(value, low, high)(
  case value of (
    choice(?guards) = bdd::any(list::map(map::entries(guards), rs(each, guard)(
      (each, guard) = is_int(each) & low <= each & each <= high & guard
    ))),
    mixed(_, ?where, ?digits) = bdd::and(where, between(number(digits), low, high)),
    _ = (
      let digits := to_bits(value);
      bdd::not(bdd::or(bits::less(digits, bits::of_integer(low)), bits::less(bits::of_integer(high), digits)))
    ),
  )
);

/// An operator of a flat expression (evaluate.apl) applied to values.
export apply_to := proc(operator, operands)(
  case (operator, operands) of (
    ("=", [?a, ?b])               = equal(a, b),
    (_, [vector(?signed, ?digits), .._]) = on_words(operator, operands, signed, list::length(digits)),
    ("toint", [?truth])           = gather([(0, bdd::not(truth)), (1, truth)]),
    ("word1", [?truth])           = vector(false, [truth]),
    ("bit", [?a])                 = equal(a, of_constant(1)),
    ("-", [?a])                   = apply_to("-", [of_constant(0), a]),
    map::size(these) * map::size(those) <= MOST_CASES -> (_, [choice(?these), choice(?those)]) =
      tabulate(operator, map::entries(these), map::entries(those)),
    ("<", [?a, ?b])               = bits::less(to_bits(a), to_bits(b)),
    (_, [?a, ?b]) = (
      let (these, those) := (to_bits(a), to_bits(b));
      number(arithmetic(operator, these, those, list::length(these) + list::length(those)))
    ),
  )
);

tabulate := proc(operator, these, those)(
  let results := [];
  for (a, here) in these do for (b, there) in those do (
    let result := operate(operator, [a, b]);
    if result != false then results := [(result, bdd::and(here, there)), ..results]
  );
  if operator == "<" then bdd::any(list::map(results, rs(guard)((_, guard) = guard))) else gather(results)
);

arithmetic := rs(a, b, width)(
  arithmetic("+", a, b, _)     = bits::add(a, b),
  arithmetic("-", a, b, _)     = bits::subtract(a, b),
  arithmetic("*", a, b, width) = bits::multiply(a, b, width),
  arithmetic("/", a, b, _)     = (let (quotient, _) := bits::divide(a, b); quotient),
  arithmetic("mod", a, b, _)   = (let (_, remainder) := bits::divide(a, b); remainder),
);

on_words := proc(operator, operands, signed, width)(
  let like := proc(digits)(vector(signed, bits::lowest(digits, width)));
  let bitwise := proc(a, b, f)(like(list::map(bits::aligned(a, b, 0), rs(x, y)((x, y) = f(x, y)))));
  let constant := rs(guards)(choice(guards) = list::get(map::keys(guards), 0));
  case (operator, operands, list::map(operands, to_bits)) of (
    ("!", _, [?a])        = like(list::map(a, bdd::not)),
    ("-", _, [?a])        = like(bits::negate(a)),
    ("toint", _, [?a])    = number(bits::trim(a)),
    ("signed", _, [?a])   = vector(true, bits::lowest(a, width)),
    ("unsigned", _, [?a]) = vector(false, bits::lowest(a, width)),
    ("&", _, [?a, ?b])    = bitwise(a, b, bdd::and),
    ("|", _, [?a, ?b])    = bitwise(a, b, bdd::or),
    ("xor", _, [?a, ?b])  = bitwise(a, b, bdd::xor),
    ("<", _, [?a, ?b])    = bits::less(a, b),
    ("<<", _, [?a, ?b])   =
      like(bits::shift(a, b, width, proc(digits, n)(bits::lowest(list::repeat(false, n) ++ digits, width)))),
    (">>", _, [?a, ?b])   =
      like(bits::shift(a, b, width, proc(digits, n)(list::drop(bits::lowest(digits, width + n + 1), n)))),
    ("::", [vector(_, ?high), vector(_, ?low)], _) = vector(false, low ++ high),
    ("[:]", [_, ?high, ?low], [?a, _, _]) =
      vector(false, list::drop(bits::lowest(a, constant(high) + 1), constant(low))),
    ("resize", [_, ?wanted], [?a, _]) =
      if signed then vector(true, bits::lowest(a, constant(wanted) - 1) ++ [bits::is_negative(a)])
      else vector(false, bits::lowest(a, constant(wanted))),
    (_, _, [?a, ?b])      = like(arithmetic(operator, a, b, width)),
  )
);

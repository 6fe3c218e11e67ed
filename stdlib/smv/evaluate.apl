// Flat expressions, and their values in given states. Nothing here uses BDDs, so it can check what does.
//
// A flat expression has no names but those of variables, no arrays and no spans. Equal ones are `==`, and a `DEFINE`
// is a shared subterm, so every walk over one remembers what it has seen.
//   a value: `true`, `false`, an integer, a string (a symbolic constant), `word(signed, width, bits)`
//   var("x")   next("x")   ~p   p & q   p | q   p -> q   p <-> q
//   apply("operator", operands)          any other operator or function, as SMV writes it; also "[:]", and "bit",
//                                        which reads 0 or 1 as a boolean
//   cases([(guard, e), ..])              element(index, lowest index, [e, ..])
//   one_of([e, ..])   low..high          sets
//   takes(variable, e)                   an assignment, as a condition
//
// Where a value is missing or an operation is faulty, the result is `undefined`; but `&`, `|` and `->` are decided by
// either operand alone if they can be.
strict;
marks var, next, apply, cases, element, one_of, takes, word, undefined, reading;

/// Evaluates expressions with `read(leaf)` as the value of each `var` or `next`.
export valuation := proc(read)(reading(read, table::new()));

/// The valuation of a step from a state to the next, each a map from names to values. Inputs belong to the first.
export step := proc(now, later)(
  valuation(rs(name)(
    var(name)  = map::get_or(now, name, undefined),
    next(name) = map::get_or(later, name, undefined),
  ))
);

/// The value of an expression that needs no state, or `undefined`.
export constant := proc(e)(if is_value(e) then e else value(step({}, {}), e));

/// Whether an expression is just a value.
export is_value := proc(e)(is_int(e) | is_string(e) | e == true | e == false | e is word(_, _, _));

/// The value of an expression that is not a set.
export value := proc(context, e)(
  if is_value(e) then return e;
  let reading(read, known) := context;
  let found := table::get_or(known, e, none);
  if found != none then return found;
  let result := case e of (
    var(_)      = read(e),
    next(_)     = read(e),
    ~?p         = negation(value(context, p)),
    ?p & ?q     = decided_by(false, context, value(context, p), q),
    ?p | ?q     = decided_by(true, context, value(context, p), q),
    (?p -> ?q)  = decided_by(true, context, negation(value(context, p)), q),
    (?p <-> ?q) = operate("=", [value(context, p), value(context, q)]),
    takes(?target, ?source)        = is_among(value(context, target), members(context, source)),
    apply("in", [?part, ?whole])   = is_subset(members(context, part), members(context, whole)),
    apply(?operator, ?operands)    = operate(operator, list::map(operands, proc(each)(value(context, each)))),
    _ = case branch(context, e) of (some(?taken) = value(context, taken), none = undefined),
  );
  table::put(known, e, result);
  result
);

negation := proc(truth)(if truth == undefined then truth else ~truth);

decided_by := proc(decisive, context, first, q)(
  if first == decisive then return first;
  let second := value(context, q);
  if second == decisive | first != undefined then second else undefined
);

// The operand that a `cases` or an `element` chooses.
branch := proc(context, e)(
  case e of (
    cases(?arms) = (
      for (guard, result) in arms do
        case value(context, guard) of (true = return some(result), undefined = return none, false = ());
      none
    ),
    element(?index, ?low, ?elements) = (
      let place := value(context, index);
      if is_int(place) & place >= low & place - low < list::length(elements) then some(list::get(elements, place - low))
      else none
    ),
  )
);

/// The members of a set, or the value of any other expression, as a list of values and `low..high` ranges.
export members := proc(context, e)(
  case e of (
    context is reading(_, ?known) -> one_of(?parts) = (
      if ~table::has(known, e) then
        table::put(known, e, list::unique(list::flat_map(parts, proc(part)(members(context, part)))));
      table::get_or(known, e, [])
    ),
    _.._           = [e],
    e is cases(_) | e is element(_, _, _) -> _ =
      case branch(context, e) of (some(?taken) = members(context, taken), none = [undefined]),
    _ = [value(context, e)],
  )
);

is_among := proc(wanted, candidates)(
  if wanted == undefined | list::contains(candidates, undefined) then undefined
  else list::any(candidates, proc(each)(
    each == wanted | each is ?low..?high & is_int(wanted) & low <= wanted & wanted <= high
  ))
);

is_subset := proc(part, whole)(
  // The least member of a range that a set lacks is the first of the range, or follows a member of the set.
  let following := list::filter_map(whole, rs(n)(_..n = some(n + 1), is_int(n) -> n = some(n + 1), _ = none));
  let singly := list::flat_map(part, rs(low, high, other)(
    low..high = [low, ..list::filter(following, proc(n)(low < n & n <= high))],
    other     = [other],
  ));
  let answers := list::map(singly, proc(each)(is_among(each, whole)));
  if list::contains(answers, undefined) then undefined else ~list::contains(answers, false)
);

// The number that a word stands for.
to_integer := rs(signed, width, bits)(
  to_integer(word(signed, width, bits)) = if signed & bits >= 2 ^ (width - 1) then bits - 2 ^ width else bits,
);

/// The word for a number, which wraps round.
export to_word := proc(signed, width, number)(word(signed, width, number % 2 ^ width));

/// An operator applied to values.
export operate := proc(operator, operands)(
  if list::contains(operands, undefined) then undefined
  else if operator == "=" then (let [a, b] := operands; a == b)
  else if operands is [word(_, _, _), .._] then on_words(operator, operands)
  else on_scalars(operator, operands)
);

on_scalars := rs(a, b)(
  on_scalars("<", [a, b])   = a < b,
  on_scalars("+", [a, b])   = a + b,
  on_scalars("-", [a, b])   = a - b,
  on_scalars("-", [a])      = -a,
  on_scalars("*", [a, b])   = a * b,
  on_scalars("/", [a, b])   = if b == 0 then undefined else quotient(a, b),
  on_scalars("mod", [a, b]) = if b == 0 then undefined else a - b * quotient(a, b),
  on_scalars("toint", [a])  = if a then 1 else 0,
  on_scalars("word1", [a])  = word(false, 1, if a then 1 else 0),
  on_scalars("bit", [a])    = if a == 0 | a == 1 then a == 1 else undefined,
);

// SMV's division rounds towards zero.
quotient := proc(a, b)(if (a < 0) == (b < 0) then math::div(a, b) else -math::div(-a, b));

on_words := proc(operator, operands)(
  let [word(signed, width, _), .._] := operands;
  let numbers := list::map(operands, proc(each)(if is_int(each) then each else to_integer(each)));
  let like := proc(number)(if is_int(number) then to_word(signed, width, number) else number);
  case (operator, numbers) of (
    ("!", [?a])        = like(-a - 1),
    ("&", [?a, ?b])    = like(math::bit_and(a % 2 ^ width, b % 2 ^ width)),
    ("|", [?a, ?b])    = like(math::bit_or(a % 2 ^ width, b % 2 ^ width)),
    ("xor", [?a, ?b])  = like(math::bit_xor(a % 2 ^ width, b % 2 ^ width)),
    ("<<", [?a, ?b])   = if b < 0 | b > width then undefined else like(a * 2 ^ b),
    (">>", [?a, ?b])   = if b < 0 | b > width then undefined else like(math::div(a, 2 ^ b)),
    ("toint", [?a])    = a,
    ("signed", [?a])   = to_word(true, width, a),
    ("unsigned", [?a]) = to_word(false, width, a),
    ("[:]", [?a, ?high, ?low]) = to_word(false, high - low + 1, math::div(a, 2 ^ low)),
    ("::", [?a, _])    = (
      let [_, word(_, low_width, low_bits)] := operands;
      to_word(false, width + low_width, a * 2 ^ low_width + low_bits)
    ),
    signed & wanted < width -> ("resize", [?a, ?wanted]) =
      to_word(true, wanted, a % 2 ^ (wanted - 1) - (if a < 0 then 2 ^ (wanted - 1) else 0)),
    ("resize", [?a, ?wanted]) = to_word(signed, wanted, a),
    _ = like(on_scalars(operator, numbers)),
  )
);

/// A value as SMV writes it.
export show := rs(signed, width, bits, other)(
  show(true)  = "TRUE",
  show(false) = "FALSE",
  show(word(signed, width, bits)) = (
    let number := to_integer(word(signed, width, bits));
    string::concat([if number < 0 then "-" else "", if signed then "0sd" else "0ud", width, "_", math::abs(number)])
  ),
  show(other) = string::concat([other]),
);

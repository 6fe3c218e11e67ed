// Gives the variables of a flat model their bits, and turns flat expressions into BDDs.
//
// An encoding remembers every expression that it has seen. It serves any model with the same variables, so that only
// what an edit changed is encoded again.
strict;
marks encoding_of, variable, slot, var, next, apply, cases, element, one_of, takes, words, choice, number, vector;
import "../bdd/cost.apl"::{nodes};
import "order.apl"::{bit_order};
import "evaluate.apl"::{is_value};
import "../bdd/numbers.apl" as bits;
import "domains.apl" as domains;
import "values.apl" as values;

// A range with more values than this is a `number`, not a `choice`.
LARGEST_CHOICE := 32;

MANY_NODES := 10000;

/// An encoding for a flat model. `conditions` lists the flat expressions that the order should suit.
export new := proc(flat, conditions)(
  let (manager, slots) := (bdd::manager(), table::new());
  for variable(name, kind, domain) in map::at(flat, 'variables) do table::put(slots, name, slot(kind, domain, [], []));
  let order := bit_order(flat, conditions);
  for name in order do (
    let slot(kind, domain, now, later) := table::get_or(slots, name, ());
    let [bit, ..rest] := bdd::variables(manager, if kind == "IVAR" then 1 else 2);
    table::put(slots, name, slot(kind, domain, now ++ [bit], later ++ rest))
  );
  encoding_of(manager, slots, table::new(), array::from_list([]))
);

/// In a large model, forgets the values of all expressions but some. Sifting would take them for things that matter.
export keep_only := proc(encoding, expressions)(
  let encoding_of(manager, _, known, _) := encoding;
  if nodes(manager) < MANY_NODES then return ();
  let kept := list::map(expressions, proc(e)((e, value(encoding, e))));
  table::clear(known);
  for (e, found) in kept do table::put(known, e, found)
);

slot_of := proc(encoding, name)(let encoding_of(_, slots, _, _) := encoding; table::get_or(slots, name, ()));

/// The domain of a variable.
export domain_of := proc(encoding, name)(let slot(_, domain, _, _) := slot_of(encoding, name); domain);

/// Whether a variable is an input.
export is_input := proc(encoding, name)(slot_of(encoding, name) is slot("IVAR", _, _, _));

/// The BDD variables of a `var` or a `next`, the highest bit first.
export bits_of := proc(encoding, leaf)(
  let slot(_, _, now, later) := slot_of(encoding, term::arg(leaf, 0));
  if leaf is var(_) then now else later
);

/// The BDD manager.
export manager_of := proc(encoding)(let encoding_of(manager, _, _, _) := encoding; manager);

/// The pair `(now, later)` of BDD variables with this number, among those that belong to no variable of the model.
export spare_bit := proc(encoding, place)(
  let encoding_of(manager, _, _, spare) := encoding;
  while array::size(spare) <= place do (
    let [now, later] := bdd::variables(manager, 2);
    array::push(spare, (now, later))
  );
  array::get(spare, place)
);

/// Where the bits of a `var` or a `next` are the code of a value.
export is_valid := proc(encoding, leaf)(
  let size := domains::size(domain_of(encoding, term::arg(leaf, 0)));
  let code := bits_of(encoding, leaf);
  if size == 2 ^ list::length(code) then true else bits::less(unsigned(code), bits::of_integer(size))
);

unsigned := proc(code)(list::reverse([false, ..code]));

/// Where the variables have the values that a map from their names gives.
export of_values := proc(encoding, given)(
  bdd::all(list::map(map::entries(given), rs(name, constant)(
    (name, constant) = values::equal(value(encoding, var(name)), values::of_constant(constant))
  )))
);

/// The least values, in a list, that these `var`s and `next`s take in a solution of `f`, which must have one.
export pick_values := proc(encoding, f, leaves)(
  let some(picked) := bdd::pick(f, list::flat_map(leaves, proc(leaf)(bits_of(encoding, leaf))));
  let found := [];
  for leaf in leaves do (
    let code := 0;
    for _ in bits_of(encoding, leaf) do (
      let [bit, ..rest] := picked;
      code := 2 * code + (if bit then 1 else 0);
      picked := rest
    );
    found := [domains::decode(domain_of(encoding, term::arg(leaf, 0)), code), ..found]
  );
  list::reverse(found)
);

/// The value (values.apl) of a flat expression that is not a set. For a condition it is a BDD.
export value := proc(encoding, e)(
  if e == true | e == false then return e;
  let encoding_of(_, _, known, _) := encoding;
  let found := table::get_or(known, e, none);
  if found != none then return found;
  let result := case e of (
    ?p & ?q     = bdd::and(value(encoding, p), value(encoding, q)),
    ?p | ?q     = bdd::or(value(encoding, p), value(encoding, q)),
    ~?p         = bdd::not(value(encoding, p)),
    (?p -> ?q)  = bdd::implies(value(encoding, p), value(encoding, q)),
    (?p <-> ?q) = bdd::iff(value(encoding, p), value(encoding, q)),
    var(?name)  = of_code(domain_of(encoding, name), bits_of(encoding, e)),
    next(?name) = of_code(domain_of(encoding, name), bits_of(encoding, e)),
    takes(?target, ?source) = bdd::and(is_valid(encoding, target), is_among(encoding, value(encoding, target), source)),
    apply("in", [?part, ?whole]) = is_subset(encoding, part, whole),
    apply(?operator, ?operands)  = values::apply_to(operator, list::map(operands, proc(each)(value(encoding, each)))),
    is_value(e) -> _ = values::of_constant(e),
    _ = values::merge(list::map(exclusive(arms_of(encoding, e), true), rs(guard, result)(
      (guard, result) = (guard, value(encoding, result))
    ))),
  );
  table::put(known, e, result);
  result
);

of_code := proc(domain, code)(
  case domain of (
    [false, true]     = list::get(code, 0),
    words(?signed, _) = vector(signed, list::reverse(code)),
    high - low >= LARGEST_CHOICE -> ?low..?high = number(bits::add(unsigned(code), bits::of_integer(low))),
    _ = (
      let spelling := proc(place)(list::reverse(bits::lowest(bits::of_integer(place), list::length(code))));
      choice(map::from_list(list::map(list::enumerate(domains::values_of(domain)), rs(place, constant)(
        (place, constant) = (constant, bdd::minterm(code, spelling(place)))
      ))))
    ),
  )
);

/// The `(BDD, flat result)` pairs of a `cases` or an `element`, up to the first whose guard is `true`.
export arms_of := proc(encoding, e)(
  let guarded := rs(guard, result, rest)(
    [] = [],
    [(guard, result), ..rest] = (
      let truth := value(encoding, guard);
      [(truth, result), ..(if truth == true then [] else guarded(rest))]
    ),
  );
  case e of (
    cases(?arms) = guarded(arms),
    element(?index, ?low, ?elements) = guarded(list::map(list::enumerate(elements), rs(place, result)(
      (place, result) = (apply("=", [index, low + place]), result)
    ))),
  )
);

// The arms with guards that say when each wins. The last takes all that is left, since a gap is a fault.
exclusive := rs(guard, result, rest, remaining)(
  exclusive([(_, result)], remaining) = [(remaining, result)],
  exclusive([(guard, result), ..rest], remaining) = (
    let (wins, others) := (bdd::and(guard, remaining), exclusive(rest, bdd::minus(remaining, guard)));
    if wins == false then others else [(wins, result), ..others]
  ),
);

/// Where `holds` is true of a member of a flat expression, which may be a set. `holds` takes a flat expression that is
/// no set, or a range, and gives a BDD.
export some_member := proc(encoding, whole, holds)(
  let known := table::new();
  let search := proc(e)(
    if table::get(known, e) is some(?found) then return found;
    let result := case e of (
      one_of(?parts) = bdd::any(list::map(parts, search)),
      e is cases(_) | e is element(_, _, _) -> _ = (
        let [(_, last), ..earlier] := list::reverse(arms_of(encoding, e));
        list::fold(earlier, search(last), rs(rest, guard, arm)(
          (rest, (guard, arm)) = if guard == false then rest else bdd::ite(guard, search(arm), rest)
        ))
      ),
      _ = holds(e),
    );
    table::put(known, e, result);
    result
  );
  search(whole)
);

is_among := proc(encoding, wanted, whole)(
  some_member(encoding, whole, rs(low, high, e)(
    low..high = values::between(wanted, low, high),
    e         = values::equal(wanted, value(encoding, e)),
  ))
);

is_subset := proc(encoding, part, whole)(
  let is_missing := proc(wanted)(bdd::not(is_among(encoding, wanted, whole)));
  // The least member of a range that a set lacks is the first of the range, or follows a member of the set.
  let has_gap := proc(low, high)(some_member(encoding, whole, proc(member)(
    let next_up := values::successor(value(encoding, if member is _..?last then last else member));
    let is_inside := values::between(next_up, low, high);
    if is_inside == false then false else bdd::and(is_inside, is_missing(next_up))
  )));
  bdd::not(some_member(encoding, part, rs(low, high, e)(
    low..high = bdd::or(is_missing(values::of_constant(low)), has_gap(low, high)),
    e         = is_missing(value(encoding, e)),
  )))
);

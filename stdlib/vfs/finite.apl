// The built-in solver: formulas whose variables have finite types, as binary decision diagrams.
//
// A formula is encoded as a BDD, a number as `Fraction(numerator, denominator)` with vectors of bits, a constant of an
// enumeration as its number, a tuple as `Parts([..])` and a list as `Items(length, [..])`. Items beyond the length mean
// nothing.
strict;
marks Bool, Range, Enum, Tuple, List, Variable, Fraction, Parts, Items, Encoding, Sat, Unsat, Unknown;
marks Within, Forall, Exists, Div, If, Pick, Concat, Head, Tail, Length;
import "../table/cache.apl"::{cached};
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl" as formula;
import "../bdd/numbers.apl" as bits;
import "../bdd/cost.apl" as cost;

// Numbers with more bits than this have them interleaved, which keeps sums and comparisons small.
NARROW := 5;

/// Whether the built-in solver can decide a formula.
export can_decide := proc(p)(list::all(all_variables(p), proc(x)(types::is_finite(type_of(x)))));

// The free and the bound variables. Indices come first, so that a diagram decides them before what they select.
all_variables := proc(p)(
  let (seen, indices, others) := (table::new(), table::new(), table::new());
  let visit := proc(e)(
    if table::insert(seen, e, true) then (
      if e is Pick(?position, _) then for x in formula::variables(position) do table::insert(indices, x, true);
      if e is Variable(_, _) then table::insert(others, e, true) else for part in formula::children(e) do visit(part)
    )
  );
  visit(p);
  list::unique(table::keys(indices) ++ table::keys(others))
);

/// `Sat(values)`, with a map that gives each free variable a value, or `Unsat`. If `effort` is `some(steps)` and that
/// is not enough, it is `Unknown(why)`.
export solve := proc(p, effort)(
  let manager := bdd::manager();
  let decide := proc()(solved(p, manager));
  case (if effort is some(?steps) then cost::within(manager, steps, decide) else some(decide())) of (
    some(?answer) = answer,
    none          = Unknown("the decision diagrams grew too large"),
  )
);

solved := proc(p, manager)(
  let (layouts, free) := (allocated(all_variables(p), manager), formula::variables(p));
  let encoding := Encoding(layouts, table::new(), table::new());
  let domains := list::map(free, proc(x)(is_valid(type_of(x), map::at(layouts, x))));
  let solutions := bdd::all(domains);
  for conjunct in formula::conjuncts(p) do
    if solutions != false then solutions := bdd::and(solutions, encoded(conjunct, encoding));
  let wanted := list::flat_map(free, proc(x)(list::reverse(flattened(map::at(layouts, x)))));
  if solutions == false then return Unsat;
  let some(picked) := bdd::pick(solutions, wanted);
  let truth := map::from_list(list::zip(wanted, picked));
  Sat(map::from_list(list::map(free, proc(x)((x, decoded(type_of(x), map::at(layouts, x), truth))))))
);

// A layout is a list of BDD variables for a scalar, and `Parts(layouts)` otherwise. For a list the length comes last.
parts_of := rs(parts, element, capacity)(
  Tuple(parts)            = parts,
  List(element, capacity) = list::repeat(element, capacity) ++ [Range(0, capacity)],
  _                       = [],
);

width := proc(type)(math::bit_length(types::size(type) - 1));

widths := proc(type)(if parts_of(type) == [] then [width(type)] else list::flat_map(parts_of(type), widths));

allocated := proc(variables, manager)(
  let wide := list::filter(list::flat_map(variables, proc(x)(widths(type_of(x)))), proc(n)(n > NARROW));
  let shape := proc(type, scalar)(
    if parts_of(type) == [] then scalar(width(type))
    else Parts(list::reverse(list::map(list::reverse(parts_of(type)), proc(part)(shape(part, scalar)))))
  );
  let numbers := array::new(0, 0);
  let reserve := proc(n)(
    if n == 0 then [] else if n <= NARROW then bdd::variables(manager, n)
    else (array::push(numbers, []); array::size(numbers) - 1)
  );
  let shapes := list::map(variables, proc(x)((x, shape(type_of(x), reserve))));
  let pending := list::flat_map(variables, proc(x)(
    list::filter(list::reverse(widths(type_of(x))), proc(n)(n > NARROW))
  ));
  for bit in list::reverse(list::range(1, list::fold(wide, 0, math::max))) do
    for (k, n) in list::enumerate(pending) do
      if bit <= n then array::set(numbers, k, bdd::variables(manager, 1) ++ array::get(numbers, k));
  let fill := proc(layout)(
    if is_int(layout) then array::get(numbers, layout)
    else if layout is Parts(?parts) then Parts(list::map(parts, fill))
    else layout
  );
  map::map_values(map::from_list(shapes), fill)
);

flattened := rs(layout)(Parts(layout) = list::flat_map(layout, flattened), layout = layout);

unsigned := proc(layout)(bits::trim(layout ++ [false]));

is_valid := rs(type, layout)(
  is_valid(type, Parts(layout)) = bdd::all(list::map(list::zip(parts_of(type), layout), is_valid)),
  is_valid(type, layout)        = bits::less(unsigned(layout), bits::of_integer(types::size(type))),
);

decoded := rs(type, layout, truth)(
  decoded(type, Parts(layout), truth) = (
    let values := list::map(list::zip(parts_of(type), layout), rs(t, l)((t, l) = decoded(t, l, truth)));
    if type is Tuple(_) then types::tuple(values) else list::take(values, list::last(values))
  ),
  decoded(type, layout, truth) = types::nth(type, list::fold(list::reverse(layout), 0, proc(higher, bit)(
    2 * higher + (if map::at(truth, bit) then 1 else 0)
  ))),
);

whole := proc(vector)(Fraction(vector, ONE));

ONE := bits::of_integer(1);

number := proc(n)(Fraction(bits::of_integer(math::numerator(n)), bits::of_integer(math::denominator(n))));

vector_of := rs(vector)(Fraction(vector, _) = vector);

code := proc(constant, encoding)(
  let Encoding(_, codes, _) := encoding;
  table::insert(codes, constant, true);
  number(table::index_of(codes, constant))
);

of_variable := rs(type, layout, encoding, low, constants, bit)(
  of_variable(Bool, [bit], _)           = bit,
  of_variable(Range(low, _), layout, _) = whole(bits::add(unsigned(layout), bits::of_integer(low))),
  of_variable(Enum(constants), layout, encoding) =
    picked(unsigned(layout), list::map(constants, proc(constant)(code(constant, encoding)))),
  of_variable(type, Parts(layout), encoding) = (
    let parts := list::map(list::zip(parts_of(type), layout), rs(t, l)((t, l) = of_variable(t, l, encoding)));
    if type is List(_, ?capacity) then Items(vector_of(list::last(parts)), list::take(parts, capacity))
    else Parts(parts)
  ),
);

encoded := proc(e, encoding)(
  let Encoding(_, _, known) := encoding;
  cached(known, e, proc()(translated(e, encoding)))
);

translated := rs(e, encoding, a, b, type)(
  e == true | e == false -> translated(e, _) = e,
  is_number(e) -> translated(e, _)           = number(e),
  is_symbol(e) -> translated(e, encoding)    = code(e, encoding),
  e is Variable(_, ?t) & encoding is Encoding(?layouts, _, _) -> translated(e, encoding) =
    of_variable(t, map::at(layouts, e), encoding),
  translated(Exists(a, b), encoding)    = projected(a, encoded(b, encoding), encoding),
  translated(Forall(a, b), encoding)    = bdd::not(projected(a, bdd::not(encoded(b, encoding)), encoding)),
  translated(Within(a, type), encoding) = belongs(encoded(a, encoding), type, encoding),
  translated(e, encoding) = applied(term::head(e), list::map(term::args(e), proc(part)(encoded(part, encoding)))),
);

projected := proc(x, body, encoding)(
  let Encoding(layouts, _, _) := encoding;
  let layout := map::at(layouts, x);
  bdd::and_exists(is_valid(type_of(x), layout), body, bdd::all(flattened(layout)))
);

applied := rs(p, q, a, b, c, d, m, n, xs, ys, parts)(
  applied(~, [p])     = bdd::not(p),
  applied(&, [p, q])  = bdd::and(p, q),
  applied(|, [p, q])  = bdd::or(p, q),
  applied(=, [a, b])  = same(a, b),
  applied(<, [Fraction(a, b), Fraction(c, d)]) = bits::less(times(a, d), times(c, b)),
  applied(<=, [a, b]) = bdd::not(applied(<, [b, a])),
  applied(+, [Fraction(a, b), Fraction(c, d)]) = Fraction(bits::add(times(a, d), times(c, b)), times(b, d)),
  applied(-, [Fraction(a, b), Fraction(c, d)]) = Fraction(bits::subtract(times(a, d), times(c, b)), times(b, d)),
  applied(*, [Fraction(a, b), Fraction(c, d)]) = Fraction(times(a, c), times(b, d)),
  applied(/, [Fraction(a, b), Fraction(c, d)]) = Fraction(
    bits::negated_where(bits::is_negative(c), times(a, d)), bits::negated_where(bits::is_negative(c), times(b, c)),
  ),
  applied(Div, [Fraction(a, _), Fraction(b, _)]) = (let (quotient, _) := bits::divide_down(a, b); whole(quotient)),
  applied(%, [Fraction(a, _), Fraction(b, _)])   = (let (_, remainder) := bits::divide_down(a, b); whole(remainder)),
  applied(If, [p, a, b])                         = merged(p, a, b),
  applied(Pick, [Fraction(a, _), Items(_, xs)])  = picked(a, xs),
  applied(Length, [Items(n, _)])                 = whole(n),
  applied(Head, [Items(_, []), a])               = a,
  applied(Head, [Items(_, [a, .._]), _])         = a,
  applied(Tail, [Items(n, xs)])                  = Items(bits::subtract(n, ONE), list::drop(xs, 1)),
  applied(Concat, [Items(m, xs), Items(n, ys)])  = Items(bits::add(m, n), list::fold(
    list::range(0, list::length(xs)), [],
    proc(rest, k)(merged_items(bits::equal(m, bits::of_integer(k)), list::take(xs, k) ++ ys, rest)),
  )),
  applied(`[]`, xs)                              = Items(bits::of_integer(list::length(xs)), xs),
  applied(_, parts)                              = Parts(parts),
);

times := proc(a, b)(
  if b == ONE then a else if a == ONE then b else bits::multiply(a, b, list::length(a) + list::length(b))
);

picked := proc(position, entries)(
  list::fold(list::enumerate(entries), list::last(entries), rs(rest, k, entry)(
    (rest, (k, entry)) = merged(bits::equal(position, bits::of_integer(k)), entry, rest),
  ))
);

merged := rs(p, a, b, c, d, xs, ys)(
  merged(p, Fraction(a, b), Fraction(c, d)) = Fraction(bits::choose(p, a, c), bits::choose(p, b, d)),
  merged(p, Parts(xs), Parts(ys))           = Parts(merged_items(p, xs, ys)),
  merged(p, Items(a, xs), Items(b, ys))     = Items(bits::choose(p, a, b), merged_items(p, xs, ys)),
  merged(p, a, b)                           = bdd::ite(p, a, b),
);

merged_items := rs(p, x, y, xs, ys)(
  merged_items(p, [x, ..xs], [y, ..ys]) = [merged(p, x, y), ..merged_items(p, xs, ys)],
  merged_items(_, xs, ys)               = xs ++ ys,
);

same := rs(a, b, c, d, m, n, xs, ys)(
  same(Fraction(a, b), Fraction(c, d)) = bits::equal(times(a, d), times(c, b)),
  same(Parts(xs), Parts(ys))           = bdd::all(list::map(list::zip(xs, ys), same)),
  same(Items(m, xs), Items(n, ys))     = bdd::and(bits::equal(m, n), each_item(m, list::map(list::zip(xs, ys), same))),
  same(a, b)                           = bdd::iff(a, b),
);

// Where the conditions hold of all the items that a list of this length has.
each_item := proc(length, conditions)(
  bdd::all(list::map(list::enumerate(conditions), rs(k, p)(
    (k, p) = bdd::implies(bits::less(bits::of_integer(k), length), p),
  )))
);

belongs := rs(a, low, high, constants, encoding, xs, parts, n, element, capacity)(
  belongs(a, Range(low, high), _) =
    bdd::and(if is_number(low) then applied(<=, [number(low), a]) else true, not_above(a, high)),
  belongs(a, Enum(constants), encoding) =
    bdd::any(list::map(constants, proc(constant)(same(a, code(constant, encoding))))),
  belongs(Parts(xs), Tuple(parts), encoding) =
    bdd::all(list::map(list::zip(xs, parts), rs(x, t)((x, t) = belongs(x, t, encoding)))),
  belongs(Items(n, xs), List(element, capacity), encoding) =
    bdd::and(not_above(whole(n), capacity), each_item(n, list::map(xs, proc(x)(belongs(x, element, encoding))))),
  belongs(_, _, _) = true,
);

not_above := proc(a, bound)(if is_number(bound) then applied(<=, [a, number(bound)]) else true);

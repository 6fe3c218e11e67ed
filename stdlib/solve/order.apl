// A first order for the variables of BDDs, taken from the structure of some conditions. Sifting improves it later.
//
// Variables that share a condition should be close. The order of declaration often has that property; otherwise it is
// improved by FORCE (Aloul, Markov and Sakallah), which pulls each variable towards the conditions that mention it.
// Wide variables that are copied to or compared with each other have their bits interleaved, since a relation
// between two words that lie apart is exponential in their width.
strict;
import "../model/expression.apl"::{Expr, Variable, present};
import "codes.apl"::{widths};

/// A variable, and the number of one of its fields (codes.apl).
export sort Field = (Variable, Int);

// Variables by their numbers, from top to bottom, or those that share a condition.
sort Row = List[Int];

ROUNDS := 12;
NARROWEST_INTERLEAVED := 4;

/// The variables in an order that keeps each group close together.
export arranged := proc(variables: List[Variable], groups: List[List[Variable]]): List[Variable] (
  let places := table::new();
  for x in variables do table::put(places, x, ());
  let numbered := [[table::index_of(places, x) for x in group if table::has(places, x)] for group in groups];
  let edges := [edge for edge in numbered if edge is [_, _, .._]];
  let declared := list::range(0, table::size(places) - 1);
  // What a person wrote is kept unless FORCE does clearly better.
  let (best, tried, least) := (declared, declared, total_span(declared, edges) * 3 / 4);
  for _ in 1..ROUNDS do (
    tried := pulled(tried, edges);
    if total_span(tried, edges) is ?cost & cost < least then (best := tried; least := cost)
  );
  [table::key_at(places, k) for k in best]
);

positions := proc(order: Row): Handle (
  let found := array::new(list::length(order), 0);
  for (place, k) in list::enumerate(order) do array::set(found, k, place);
  found
);

total_span := proc(order: Row, edges: List[Row]): Int (
  let (place, total) := (positions(order), 0);
  for edge in edges do (
    let (first, last) := (array::size(place), 0);
    for k in edge do (first := math::min(first, array::get(place, k)); last := math::max(last, array::get(place, k)));
    total := total + last - first
  );
  total
);

// Positions are kept in sixteenths, which is exact enough and avoids fractions.
pulled := proc(order: Row, edges: List[Row]): Row (
  let place := positions(order);
  let (sums, counts) := (array::new(array::size(place), 0), array::new(array::size(place), 0));
  for edge in edges do (
    let (total, size) := (0, 0);
    for k in edge do (total := total + array::get(place, k); size := size + 1);
    for k in edge do (
      array::set(sums, k, array::get(sums, k) + math::div(16 * total, size));
      array::set(counts, k, array::get(counts, k) + 1)
    )
  );
  list::sort_by(order, proc(k)(
    let count := array::get(counts, k);
    if count == 0 then 16 * array::get(place, k) else math::div(array::get(sums, k), count)
  ))
);

widths_of: (Variable) -> List[Int] := rs(type)(Variable(_, type) = widths(type));

widest := proc(variables: List[Variable]): Int (list::fold(list::flat_map(variables, widths_of), 0, math::max));

// A function from a variable to one that stands for all the wide variables that it exchanges data with.
data_classes := proc(conditions: List[Expr]): (Variable) -> Variable (
  let (parents, carriers) := (table::new(), table::new());
  let root := proc(x)(if table::get(parents, x) is some(?parent) then root(parent) else x);
  let link := proc(classes)(case list::unique(list::map(list::concat(classes), root)) of (
    []                = [],
    [?first, ..?rest] = (for other in rest do table::put(parents, other, first); [first]),
  ));
  // The class, as a list of none or one, whose data flows into an expression.
  let carried := proc(e)(
    if table::get(carriers, e) is some(?found) then return found;
    let result := case e of (
      Variable(_, _)     = if widest([e]) >= NARROWEST_INTERLEAVED then [present(e)] else [],
      If(?p, ?a, ?b)     = (carried(p); link([carried(a), carried(b)])),
      Pick(?k, ?entries) = (carried(k); carried(entries)),
      _                  = (
        let class := link(list::map(term::args(e), carried));
        if set::has(TESTS, term::head(e)) then [] else class
      ),
    );
    table::put(carriers, e, result);
    result
  );
  for p in conditions do carried(p);
  root
);

TESTS := #{=, <, <=, Among, Within};

/// The bits of some variables from top to bottom, each named by its field, of which the highest bit comes first.
export interleaved := proc(variables: List[Variable], conditions: List[Expr]): List[Field] (
  let fields := proc(members)([((x, k), width) for x in members for (k, width) in list::enumerate(widths_of(x))]);
  let apart := proc(members)([field for (field, width) in fields(members) for _ in 1..width]);
  if widest(variables) < NARROWEST_INTERLEAVED then return apart(variables);
  let blocks := table::new();
  for (_, members) in list::group_by(variables, data_classes(conditions)) do (
    let (most, all) := (widest(members), fields(members));
    // Interleaving costs up to a factor of two for each field, so it is not for a large class of narrow ones.
    if members is [_] | list::length(all) > 2 * most & most < 12 then
      for x in members do table::put(blocks, x, apart([x]))
    else table::put(blocks, list::last(members), [field for rank in 1..most for (field, n) in all if n > most - rank])
  );
  list::flat_map(variables, proc(x)(table::get_or(blocks, x, [])))
);

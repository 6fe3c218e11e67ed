// A first order for the BDD variables, taken from the structure of a flat model. Sifting improves it later.
//
// Variables that share a law should be close. The order of declaration often has that property; otherwise it is
// improved by FORCE (Aloul, Markov and Sakallah), which pulls each variable towards the laws that mention it.
// Wide variables that are copied to or compared with each other have their bits interleaved, since a relation
// between two words that lie apart is exponential in their width.
strict;
marks variable, var, next, apply, cases, element, one_of, takes;
import "dependencies.apl"::{names_in};
import "instances.apl"::{SELECTOR};
import "domains.apl"::{bit_count};

ROUNDS := 12;
NARROWEST_INTERLEAVED := 4;

/// The bits of a flat model from top to bottom, each as the name of its variable. The highest bit comes first.
export bit_order := proc(flat, conditions)(
  let widths := table::new();
  for variable(name, _, domain) in map::at(flat, 'variables) do table::put(widths, name, bit_count(domain));
  let edges := list::map(map::at(flat, 'laws), rs(e)((_, e) = (
    list::filter(names_in(map::at(flat, 'tracker), e), proc(name)(name != SELECTOR))
  )));
  let (selector, others) := list::partition(table::keys(widths), proc(name)(name == SELECTOR));
  let names := selector ++ arrange(others, list::filter(edges, proc(edge)(edge is [_, _, .._])));
  interleave(names, widths, data_classes(widths, conditions))
);

arrange := proc(names, edges)(
  let places := table::new();
  for name in names do table::put(places, name, ());
  let numbered := list::map(edges, proc(edge)(list::map(edge, proc(name)(table::index_of(places, name)))));
  let declared := list::range(0, list::length(names) - 1);
  let (best, present) := (declared, declared);
  // What a person wrote is kept unless FORCE does clearly better.
  let least := total_span(declared, numbered) * 3 / 4;
  for _ in 1..ROUNDS do (
    present := pull(present, numbered);
    let cost := total_span(present, numbered);
    if cost < least then (best := present; least := cost)
  );
  list::map(best, proc(number)(table::key_at(places, number)))
);

positions := proc(order)(
  let found := array::new(list::length(order), 0);
  for (place, number) in list::enumerate(order) do array::set(found, number, place);
  found
);

total_span := proc(order, edges)(
  let (place, total) := (positions(order), 0);
  for edge in edges do (
    let (first, last) := (array::size(place), 0);
    for number in edge do (
      first := math::min(first, array::get(place, number));
      last := math::max(last, array::get(place, number))
    );
    total := total + last - first
  );
  total
);

// Positions are kept in sixteenths, which is exact enough and avoids fractions.
pull := proc(order, edges)(
  let place := positions(order);
  let (sums, counts) := (array::new(array::size(place), 0), array::new(array::size(place), 0));
  for edge in edges do (
    let (total, size) := (0, 0);
    for number in edge do (total := total + array::get(place, number); size := size + 1);
    for number in edge do (
      array::set(sums, number, array::get(sums, number) + math::div(16 * total, size));
      array::set(counts, number, array::get(counts, number) + 1)
    )
  );
  list::sort_by(order, proc(number)(
    let count := array::get(counts, number);
    if count == 0 then 16 * array::get(place, number) else math::div(array::get(sums, number), count)
  ))
);

// A function from the name of a variable to a name that stands for all the wide variables that it exchanges data with.
data_classes := proc(widths, conditions)(
  let (parents, carriers) := (table::new(), table::new());
  let root := proc(name)(case table::get(parents, name) of (some(?parent) = root(parent), none = name));
  let link := proc(names)(
    case list::unique(list::map(list::concat(names), root)) of (
      []                = [],
      [?first, ..?rest] = (for other in rest do table::put(parents, other, first); [first]),
    )
  );
  // The class, as a list of none or one, whose data flows into an expression.
  let carried := proc(e)(
    if table::get(carriers, e) is some(?found) then return found;
    let result := case e of (
      e is var(_) | e is next(_) -> _ =
        if table::get_or(widths, term::arg(e, 0), 0) >= NARROWEST_INTERLEAVED then term::args(e) else [],
      cases(?arms) = link(list::map(arms, rs(guard, value)((guard, value) = (carried(guard); carried(value))))),
      element(?index, _, ?elements) = (carried(index); link(list::map(elements, carried))),
      one_of(?parts)                = link(list::map(parts, carried)),
      operator == "<<" | operator == ">>" -> apply(?operator, [?shifted, _]) = carried(shifted),
      apply(?operator, ?operands) = (
        let class := link(list::map(operands, carried));
        if operator == "=" | operator == "<" | operator == "in" then [] else class
      ),
      takes(?target, ?source) = (link([carried(target), carried(source)]); []),
      _                       = (for part in term::args(e) do carried(part); []),
    );
    table::put(carriers, e, result);
    result
  );
  if list::any(table::values(widths), proc(width)(width >= NARROWEST_INTERLEAVED)) then carried(conditions);
  root
);

// Interleaving costs up to a factor of two for each member, so it is not for a large class of narrow variables.
interleave := proc(names, widths, class_of)(
  let width_of := proc(name)(table::get_or(widths, name, 0));
  let blocks := table::new();
  for (_, members) in list::group_by(names, class_of) do (
    let widest := list::fold(list::map(members, width_of), 0, math::max);
    if list::length(members) <= 2 * widest | widest >= 12 then
      table::put(blocks, list::last(members), list::flat_map(list::range(1, widest), proc(rank)(
        list::filter(members, proc(name)(width_of(name) > widest - rank))
      )))
    else for name in members do table::put(blocks, name, list::repeat(name, width_of(name)))
  );
  list::flat_map(names, proc(name)(table::get_or(blocks, name, [])))
);

// What a search has seen, as a whole: its graph, and the index from states to the protocols that lead to them.
strict;
marks Engine, Model, Store, IsSymbolic, Symbolic, Instance, rule, state;
import "../report/text.apl"::{dot_string};
import "formula.apl" as formula;
import "lower.apl" as lower;
import "symbolic.apl"::{pattern_variables, replaced};
import "space.apl" as spaces;
import "simulate.apl"::{described};
import "show.apl" as show;

/// The steps out of the expanded states, as `(number, instance, number)`, where -1 stands for a failure.
export edges := proc(space)(list::flat_map(list::range(0, spaces::size(space) - 1), proc(node)(
  if spaces::is_expanded(space, node)
  then list::map(spaces::edges(space, node), rs(label, next)((label, next) = (node, label, next)))
  else []
)));

/// The graph in the language of Graphviz. Initial states have a double border, and those not expanded a dashed one.
export dot := proc(space)(
  let (engine, steps, first_roots) := (map::at(space, Engine), edges(space), list::length(spaces::roots(space)));
  let nodes := list::map(list::range(0, spaces::size(space) - 1), proc(node)(string::concat([
    "  s", node, " [label=", dot_string(described(engine, none, spaces::state_at(space, node))),
    if node < first_roots then ", peripheries=2" else "",
    if spaces::is_expanded(space, node) then "" else ", style=dashed", "];",
  ])));
  let failure := if list::any(steps, proc(step)(step is (_, _, -1))) then ["  failure [label=\"range\", color=red];"]
    else [];
  let arrows := list::map(steps, rs(from, label, to)((from, label, to) = string::concat([
    "  s", from, " -> ", if to < 0 then "failure" else string::concat(["s", to]),
    " [label=", dot_string([show::expression(label)]), "];",
  ])));
  string::join(list::concat([["digraph states {", "  node [shape=box];"], nodes, failure, arrows, ["}", ""]]), "\n")
);

/// A state as `state([value of each cell], constraint)`, with `?v1`, `?v2`, .. for its variables.
export state_term := proc(space, node)(
  let (engine, found) := (map::at(space, Engine), spaces::state_at(space, node));
  let Symbolic(values, constraint) := if map::at(engine, IsSymbolic) then found
    else Symbolic(formula::substitute(lower::all_cells(map::at(engine, Model)), map::at(engine, Store)(found)), true);
  replaced(state(values, constraint), pattern_variables(formula::variables([values, constraint])))
);

/// The rule system whose `ndcs` at a state, whatever its variables are called, is the sum of the protocols that lead to
/// it.
export origins := proc(space)(
  let pairs := list::unique(list::filter_map(edges(space), rs(name, to)(
    to >= 0 -> (_, Instance(name, _), to) = some((to, name)),
    _ = none,
  )));
  list::fold(list::enumerate(pairs), rules::make([]), rs(index, k, to, name)((index, (k, (to, name))) = (
    let left := state_term(space, to);
    rules::add(index, rule(k + 1, '($are_distinct_variables($(term::variables(left)))), left, name))
  )))
);

// Matching alone would also accept the instances of a state.
are_distinct_variables := proc(terms)(list::all(terms, is_var) & list::unique(terms) == terms);

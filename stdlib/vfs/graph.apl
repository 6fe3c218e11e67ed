// What a search has seen, as a whole: its graph, and the index from states to the protocols that lead to them.
strict;
marks Engine, Model, Store, IsSymbolic, Symbolic, Instance, rule, state;
import "../report/text.apl"::{dot_string};
import "formula.apl" as formula;
import "lower.apl" as lower;
import "symbolic.apl"::{pattern_variables, replaced};
import "space.apl" as spaces;
import "simulate.apl"::{described};
import "limits.apl"::{affordable};
import "show.apl" as show;

/// The steps out of the expanded states, as `(number, instance, number)`, where -1 stands for a failure.
export edges := proc(space)(edges_below(space, spaces::size(space)));

edges_below := proc(space, count)(list::flat_map(list::range(0, count - 1), proc(node)(
  if spaces::is_expanded(space, node)
  then list::map(spaces::edges(space, node), rs(label, next)((label, next) = (node, label, next)))
  else []
)));

// After a limit, each state of a graph is taken to cost as much as so many steps of a trace.
STEPS_PER_STATE := 10;

/// The graph in the language of Graphviz. Initial states have a double border, and those with steps that are not shown
/// a dashed one. After a limit it has only the first states.
export dot := proc(space)(
  let (engine, first_roots) := (map::at(space, Engine), list::length(spaces::roots(space)));
  let count := math::div(affordable(map::at(engine, Model), STEPS_PER_STATE * spaces::size(space)), STEPS_PER_STATE);
  let (steps, beyond) := list::partition(edges_below(space, count), rs(to)((_, _, to) = to < count));
  let cut := set::from_list(list::map(beyond, rs(from)((from, _, _) = from)));
  let nodes := list::map(list::range(0, count - 1), proc(node)(string::concat([
    "  s", node, " [label=", dot_string(described(engine, none, spaces::state_at(space, node))),
    if node < first_roots then ", peripheries=2" else "",
    if spaces::is_expanded(space, node) & ~set::has(cut, node) then "" else ", style=dashed", "];",
  ])));
  let failure := if list::any(steps, proc(step)(step is (_, _, -1))) then ["  failure [label=\"range\", color=red];"]
    else [];
  let arrows := list::map(steps, rs(from, label, to)((from, label, to) = string::concat([
    "  s", from, " -> ", if to < 0 then "failure" else string::concat(["s", to]),
    " [label=", dot_string([show::expression(label)]), "];",
  ])));
  let caption := if count == spaces::size(space) then []
    else [string::concat(["  label=\"the first ", count, " of the ", spaces::size(space), " states found\";"])];
  string::join(
    list::concat([["digraph states {", "  node [shape=box];"], caption, nodes, failure, arrows, ["}", ""]]), "\n",
  )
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

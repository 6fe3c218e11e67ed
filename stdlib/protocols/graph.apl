// What a search has seen, as a whole: its graph, and the index from states to the protocols that lead to them.
strict;
marks rule, state;
import "../report/text.apl"::{dot_string};
import "../model/system.apl"::{Label};
import "../model/formula.apl"::{conjuncts, substitute, variables};
import "../engines/explicit/exploration.apl"::{Search};
import "../engines/explicit/machine.apl"::{Machine};
import "../engines/explicit/space.apl" as spaces;
import "../engines/explicit/space.apl"::{Broken, Space};
import "../engines/symbolic.apl"::{pattern_variables, replaced};
import "../engines/symbolic/transformer.apl"::{formula_of};
import "model.apl"::{Model};
import "run.apl"::{changes, listed};
import "results.apl"::{affordable};
import "show.apl" as show;

/// A state in words: a concrete one by what differs from an earlier state, and a symbolic one by its formula.
export described := proc(model: Model, m: Machine, earlier: Option[Any], later): List[String] (
  let cells := m#system#variables;
  if later == Failed then ["fails"]
  else if m#is_symbolic then list::map(conjuncts(formula_of(cells, later)), show::expression)
  else if earlier is some(?before) then listed(changes(model, cells, m#store(before), m#store(later)), ":=")
  else listed(changes(model, cells, {}, m#store(later)), "=")
);

/// The steps out of those of the first so many states that are expanded. -1 stands for a failure.
export edges := proc(space: Space, count: Int): List[(Int, Label, Int)] ([
  (node, label, next)
  for node in 0..count - 1 if spaces::is_expanded(space, node) for (label, next) in spaces::edges(space, node)
]);

// After a limit, each state of a graph is taken to cost as much as so many steps of a trace.
STEPS_PER_STATE := 10;

/// The graph in the language of Graphviz. Initial states have a double border, and those with steps that are not shown
/// a dashed one. After a limit it has only the first states.
export dot := proc(model: Model, Search{machine, space}): String (
  let (size, roots) := (spaces::size(space), list::length(spaces::roots(space)));
  let count := math::div(affordable(model, STEPS_PER_STATE * size), STEPS_PER_STATE);
  let (steps, beyond) := list::partition(edges(space, count), proc((_, _, to))(to < count));
  let cut := #{from for (from, _, _) in beyond};
  let node_line := proc(node)(string::concat([
    "  s\(node) [label=\(dot_string(described(model, machine, none, spaces::state_at(space, node))))",
    if node < roots then ", peripheries=2" else "",
    if spaces::is_expanded(space, node) & ~set::has(cut, node) then "" else ", style=dashed", "];",
  ]));
  string::join(list::concat([
    ["digraph states {", "  node [shape=box];"],
    if count == size then [] else ["  label=\"the first \(count) of the \(size) states found\";"],
    [node_line(node) for node in 0..count - 1],
    if list::any(steps, proc((_, _, to))(to < 0)) then ["  failure [label=\"range\", color=red];"] else [],
    [
      "  s\(from) -> \(if to < 0 then "failure" else "s\(to)") [label=\(dot_string([show::expression(label)]))];"
      for (from, label, to) in steps
    ],
    ["}", ""],
  ]), "\n")
);

/// A state as `state([value of each cell], constraint)`, with `?v1`, `?v2`, .. for its variables.
export state_term := proc(Search{machine, space}, node: Int)(
  let found := spaces::state_at(space, node);
  let whole := state(substitute(machine#system#variables, machine#store(found)), ~machine#is_symbolic | found#(1));
  replaced(whole, pattern_variables(variables(whole)))
);

/// The rule system whose `ndcs` at a state, whatever its variables are called, is the sum of the protocols that lead to
/// it.
export origins := proc(search: Search): Function (
  let steps := edges(search#space, spaces::size(search#space));
  let pairs := list::unique([(to, name) for (_, Instance(name, _), to) in steps if to >= 0]);
  list::fold(list::enumerate(pairs), rules::make([]), proc(index, (k, (to, name)))(
    let left := state_term(search, to);
    rules::add(index, rule(k + 1, '($are_distinct_variables($(term::variables(left)))), left, name))
  ))
);

// Matching alone would also accept the instances of a state.
are_distinct_variables := proc(terms: List[Any]): Bool (list::all(terms, is_var) & list::unique(terms) == terms);

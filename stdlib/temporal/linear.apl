// LTL on a graph, on the fly (Vardi and Wolper): a formula fails if the graph and the automaton of its negation have a
// fair loop together. Their product is grown in rounds, so a counterexample is found even in a graph without end.
strict;
import "formula.apl"::{Ltl, atoms};
import "premises.apl"::{Premise, is_true_now, without_premises};
import "automaton.apl"::{Automaton, automaton};
import "graph.apl" as graphs;
import "graph.apl"::{Edge, Graph, Path, deepen, expand, size, source, target, widen};
import "components.apl"::{Fairness, Test, fair_components, lasso};

/// A fair path from an initial state that violates a formula and ends in a loop, or `none` if the formula holds.
/// `is_true(x, step)` tells whether `atom(x)` is true of an edge, or of the state that it leaves.
export counterexample := proc(g: Graph, formula: Ltl, is_true: (Any, Edge) -> Bool, fairness: Fairness): Option[Path] (
  let (claim, premises) := without_premises(formula);
  let (violations, assumed) := (automaton(~claim), assuming(fairness, premises, is_true));
  let (pairs, accepted) := (product(g, violations, atoms(claim), is_true), acceptance(violations, assumed));
  // Growing by breadth finds every loop in the end, and short ones first. Growing by depth finds far ones sooner.
  let budget := 8;
  while true do (
    let is_complete := widen(pairs, budget);
    let loops := fair_components(pairs, list::range(0, size(pairs) - 1), accepted);
    if loops != [] & lasso(pairs, pairs#initial, proc(_)(true), loops, accepted) is some(?path) then
      return some(tightened([step for edge(_, (step, _), _) in path#steps], term::arg(path#loop, 0)));
    if is_complete then return none;
    deepen(pairs, budget);
    budget := 3 * budget
  )
);

// Its states are `(number in g, state of the automaton)`, and its labels `(edge of g, what the move puts off)`.
product := proc(g: Graph, a: Automaton, tests: List[Any], is_true: (Any, Edge) -> Bool): Graph (
  graphs::new([(n, a#start) for n in g#initial], proc((n, state))([
    ((step, postponed), (target(step), later))
    for step in expand(g, n)
    for (later, postponed) in a#moves(state, #{x for x in tests if is_true(x, step)})
  ]))
);

// The fairness of the product: that of the graph, and each promise kept.
acceptance := proc(a: Automaton, fairness: Fairness): Fairness (
  let lifted := proc(test)(proc(edge(_, (step, _), _))(test(step)));
  let keeping := proc(promise)(proc(edge(_, (_, postponed), _))(~set::has(postponed, promise)));
  Fairness{
    justice: list::map(a#promises, keeping) ++ list::map(fairness#justice, lifted),
    compassion: [(lifted(request), lifted(grant)) for (request, grant) in fairness#compassion],
  }
);

assuming := proc(fairness: Fairness, premises: List[Premise], is_true: (Any, Edge) -> Bool): Fairness (
  let test := proc(p): Test (proc(step)(is_true_now(p, proc(x)(is_true(x, step)))));
  Fairness{
    justice: [test(q) for (p, q) in premises if p == true] ++ fairness#justice,
    compassion: [(test(p), test(q)) for (p, q) in premises if p != true] ++ fairness#compassion,
  }
);

// The same endless path with the fewest steps. A loop of the product may go several times round one of the graph, and
// its prefix may end with a part of that.
tightened := proc(steps: List[Edge], loop: Int): Path (
  let (all, length) := (array::from_list(steps), list::length(steps) - loop);
  let repeats := proc(i, period)(array::get(all, i) == array::get(all, i + period));
  let some(period) := list::find(list::range(1, length), proc(n)(
    length % n == 0 & list::all(list::range(loop, loop + length - n - 1), proc(i)(repeats(i, n)))
  ));
  while loop > 0 & repeats(loop - 1, period) do loop := loop - 1;
  Path{start: source(steps#(0)), steps: list::take(steps, loop + period), loop: some(loop)}
);

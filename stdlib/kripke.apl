// CTL and LTL on a graph whose states are listed one by one: a Kripke structure.
//
// A state is any term, and each edge has a label. A state with no successor repeats for ever, by an edge with the label
// `stutter`, so that every path is infinite.
//
// An atom of a formula is `true`, `false`, a set of states, or a function from a state to `true` or `false`.
// Formulas are joined by `~`, `&`, `|`, `->` and `<->`. The operators of CTL are `EX`, `AX`, `EF`, `AF`, `EG`, `AG`,
// `EU(p, q)` and `AU(p, q)`; and with two bounds last `EBF`, `ABF`, `EBG`, `ABG`, `EBU` and `ABU`. Those of LTL are
// `X`, `F`, `G`, `U`, `W` (weak until) and `R` or `V` (release), and for the past `Y`, `Z`, `O`, `H`, `S` and `T`; `F`,
// `G`, `U`, `O`, `H` and `S` may have two bounds last.
strict;
import "temporal/formula.apl"::{Formula, well_formed};
import "temporal/graph.apl"::{Edge, Graph, Successors, Test, any_edge, complete, new, roots, route, size, state_at};
import "temporal/graph.apl"::{stuttering};
import "temporal/components.apl"::{Fairness};
import "temporal/subsets.apl"::{Subset, members, membership};
import "temporal/branching.apl"::{structure};
import "temporal/linear.apl"::{Atom, counterexample};
import "temporal/ctl.apl" as ctl;

sort Kripke = {graph: Graph, justice: List[Test]};

/// `explore(initial, successors)` is the structure of all that can be reached from a list of initial states.
/// `successors(state)` lists `(label, state)`.
export explore := proc(initial, successors: Successors): Kripke (
  Kripke{graph: complete(new([state for state in initial], stuttering(successors))), justice: []}
);

/// `from_edges(initial, edges)` is the structure that initial states reach by a list of `(state, label, state)`.
export from_edges := proc(initial, edges: List[(Any, Any, Any)]): Kripke (
  let leaving := map::from_list(list::group_by(edges, proc((from, _, _))(from)));
  explore(initial, proc(state)([(label, to) for (_, label, to) in map::get_or(leaving, state, [])]))
);

/// `from_rules(initial, R)` has an edge with a rule's label wherever the rule applies to a state, at its root.
export from_rules := proc(initial, R: Function): Kripke (
  explore(initial, proc(state)(rules::results(state, R)))
);

/// `with_fairness(k, conditions)` is a structure in which a path counts only if it meets each of the listed functions
/// `condition(state, label)` again and again. A formula is then true or false only of states with such a path.
export with_fairness := proc(k: Kripke, conditions: List[(Any, Any) -> Bool]): Kripke (
  let tests := [proc(from, label, _)(meets(state_at(k#graph, from), label)) for meets in conditions];
  Kripke{..k, justice: k#justice ++ tests}
);

/// `states(k)` lists the states, nearest first.
export states := proc(k: Kripke): List[Any] (array::to_list(k#graph#states));

checked := proc(formula, logic: String): Formula (
  let read := proc(p)(if p is Function | term::kind(p) == 'set then some(atom(p)) else none);
  well_formed(formula, logic, read, "a set or a test of states")
);

is_true := proc(test: Function | Set[Any], state): Bool (
  if ~(test is Function) then return set::has(test, state);
  let answer := test(state);
  if answer is Bool then answer
  else system::fail("a test of states gives `", answer, "`, which is neither `true` nor `false`")
);

test_of := proc(test: Function | Set[Any]): (Any) -> Bool (proc(state)(is_true(test, state)));

fairness := proc(k: Kripke): Fairness (Fairness{justice: k#justice, compassion: []});

numbers_satisfying := proc(k: Kripke, formula): Subset (
  ctl::states(structure(k#graph, test_of, fairness(k)), checked(formula, "CTL"))
);

/// `satisfying(k, formula)` lists the states that satisfy a CTL formula.
export satisfying := proc(k: Kripke, formula): List[Any] (
  [state_at(k#graph, n) for n in members(numbers_satisfying(k, formula))]
);

/// `holds(k, formula)` tells whether a CTL formula holds in every initial state.
export holds := proc(k: Kripke, formula): Bool (
  ctl::holds(structure(k#graph, test_of, fairness(k)), checked(formula, "CTL"))
);

/// `holds_ltl(k, formula)` tells whether an LTL formula holds on every path from an initial state.
export holds_ltl := proc(k: Kripke, formula): Bool (
  let meaning := proc(test)(in_state(proc(n)(is_true(test, state_at(k#graph, n)))));
  counterexample(k#graph, checked(formula, "LTL"), meaning, fairness(k)) == none
);

/// `path_to(k, formula)` is `some(steps)` for a shortest path from an initial state to one that satisfies a CTL
/// formula, or `none`. Each step is `(label, state)`, and the first has the label `none`.
export path_to := proc(k: Kripke, formula): Option[List[(Any, Any)]] (
  let (g, goal) := (k#graph, numbers_satisfying(k, formula));
  case route(g, roots(g), any_edge, membership(size(g), goal)) of (
    some(?path) =
      some([(none, state_at(g, path#start)), ..[(label, state_at(g, to)) for edge(_, label, to) in path#steps]]),
    none        = none,
  )
);

Collatz := rs(n)(halve: n % 2 == 0 -> n = n / 2, triple: n % 2 == 1 & n > 1 -> n = 3 * n + 1);

test "the graph of a rule system" (
  let k := from_rules([3], Collatz);
  assert(states(k) == [3, 10, 5, 16, 8, 4, 2, 1]);
  assert(holds(k, '(AF(AG($(#{1}))))) & ~holds(k, '(AG($(proc(n)(n < 16))))));
  assert(satisfying(k, '(EBF($(#{1}), 0, 1))) == [2, 1]);
  assert(path_to(k, #{5}) == some([(none, 3), ('triple, 10), ('halve, 5)]) & path_to(k, #{7}) == none);
  assert(holds_ltl(k, '(G($(#{4}) -> O($(#{16}))))) & ~holds_ltl(k, '(G(F($(#{2}))))));
);

test "what is no formula of the logic gets no verdict" (
  let k := from_rules([3], Collatz);
  let error := proc(check, formula)(system::error_of(proc()(check(k, formula))));
  assert(error(holds, 'G(true)) == some("`G(true)` is neither a formula of CTL nor a set or a test of states"));
  assert(error(holds_ltl, '(G(true | at(1)))) != none & error(holds_ltl, 'AG(true)) != none);
  assert(error(holds, 'EBF(true, 1, 0)) == some("the bounds of `EBF` must be 0 <= low <= high"));
  assert(error(holds_ltl, 'F(true, 2, 1)) != none & error(holds, proc(n)(n)) != none);
);

test "fairness leaves out paths" (
  let k := from_edges([1], [(1, "wait", 1), (1, "go", 2), (2, "back", 1)]);
  let eager := with_fairness(k, [proc(_, label)(label == "go")]);
  assert(~holds(k, '(AF($(#{2})))) & holds(eager, '(AF($(#{2})))));
  assert(~holds_ltl(k, '(G(F($(#{2}))))) & holds_ltl(eager, '(G(F($(#{2}))))));
  assert(states(explore([1], proc(_)([]))) == [1]);
);

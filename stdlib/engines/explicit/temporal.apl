// Claims of temporal logic about a machine of concrete states, by the algorithms of temporal/.
strict;
import "../../model/expression.apl"::{Expr};
import "../../model/system.apl"::{Claim, Ending, Trace, Verdict, compassion_in_ctl};
import "../../temporal/formula.apl"::{Ltl};
import "../../temporal/graph.apl" as graphs;
import "../../temporal/graph.apl"::{Edge, Graph, Path};
import "../../temporal/components.apl"::{Fairness, Test};
import "../../temporal/ctl.apl" as sets;
import "../../temporal/explain.apl"::{counterexample, is_existential, witness};
import "../../temporal/branching.apl" as branching;
import "../../temporal/linear.apl" as linear;
import "../../temporal/emptiness.apl"::{Space, violating_region};
import "space.apl" as spaces;
import "space.apl"::{Broken};
import "search.apl"::{breadth_first};
import "machine.apl"::{Machine, meets};

/// A verdict, and how to find its trace, which may cost more than the verdict did.
export sort Outcome = (Verdict, () -> Option[Trace]);

// What is raised inside this file: a graph has outgrown its allowance, or a look at a part of it has found a trace.
sort Signal = outgrown | refuted(Trace);

// So many states near the start are looked at for a short counterexample to LTL; in a long search, also this share.
FIRST_LOOK := 2048;
SHARE := 1 / 64;

// From this many states on, it pays to compile the rules a second time, in their faster form.
LARGE := 4096;

/// A condition as `p | q`, where `p` speaks only of the state and `q` is `false` or speaks of the step. A machine need
/// watch only `q`, and so weak fairness costs a step no more than telling which action takes it.
export split := proc(condition: Expr, is_about_steps: (Expr) -> Bool): (Expr, Expr) (
  if ~is_about_steps(condition) then (condition, false)
  else if condition is (?p | ?q) & ~is_about_steps(p) then (p, q)
  else (false, condition)
);

// A machine, with `split` and the function that makes the code to evaluate an expression in a state.
sort Reader = {machine: Machine, split: (Expr) -> (Expr, Expr), value: (Expr) -> Function};

/// The function that decides such claims. The machine must watch what `split` says of their atoms and of fairness. If
/// some states lie deeper than the bound, it only looks for a counterexample to LTL among the others.
export decider := proc(m: Machine, is_about_steps: (Expr) -> Bool, bound: Option[Int]): (Claim) -> Outcome (
  let r := Reader{machine: m, split: rules::memo(proc(p)(split(p, is_about_steps))), value: rules::memo(m#test)};
  if bound is some(?depth) & explored(m, bound) is ?near & ~spaces::is_complete(near) then
    return proc(claim)(
      if claim is ltl(?f) & refutation(r, f, proc(state)(table::has(near#seen, state))) is some(?trace)
      then (fails, proc()(some(trace))) else (unknown("the search stopped at depth \(depth)"), nothing)
    );
  let space := space_of(r);
  let graph := rules::memo(proc()(graph_of(m, proc(_)(true))));
  let fairness := proc()(fairness_of(r, graph(), compassion_in_ctl(m#system)));
  let structure := rules::memo(proc()(branching::structure(graph(), proc(p, state)(r#value(p)(state)), fairness())));
  let shown := proc(explain, f)(
    some(trace_of(m, graph(), explain(structure(), branching::paths(graph(), fairness()), f)))
  );
  proc(claim)(case claim of (
    ~sets::holds(structure(), f) -> ctl(?f) = (fails, proc()(shown(counterexample, f))),
    ctl(?f) = (holds, proc()(if is_existential(f) & structure()#fair() != #{} then shown(witness, f) else none)),
    ltl(?f) = by_automaton(r, space, f),
    shortest(?p, ?q) = (measured(sets::shortest(structure(), p, q)), nothing),
    longest(?p, ?q)  = (measured(sets::longest(structure(), p, q)), nothing),
    _                = (unknown("this is no claim about paths"), nothing),
  ))
);

explored := proc(m: Machine, bound: Option[Int]): spaces::Space (
  let space := spaces::new(m#graph, [], bound, proc(_, _)(false));
  spaces::start(space);
  breadth_first(space);
  space
);

nothing := proc(): Option[Trace] (none);

// The quick search may go down an endless path and miss a loop near the start, so it pauses for a look there.
by_automaton := proc(r: Reader, space: Space, f: Ltl): Outcome (
  let among := proc(admits)(refutation(r, f, admits));
  let nearby := proc(most)(
    let seen := table::new();
    let admits := proc(state)(table::put(seen, state, ()); table::size(seen) <= most | raise(outgrown));
    try among(admits) catch (outgrown = none)
  );
  let pause := proc(pairs)(if nearby(FIRST_LOOK + pairs * SHARE) is some(?trace) then raise(refuted(trace)));
  try case violating_region(space, f, pause) of (
    none          = (holds, nothing),
    some(?region) = (fails, proc()(
      case nearby(FIRST_LOOK) of (none = among(proc(state)(table::has(region, state))), ?short = short)
    )),
  ) catch (refuted(?trace) = (fails, proc()(some(trace))))
);

// A short counterexample among the states that are admitted.
refutation := proc(r: Reader, f: Ltl, admits: (Any) -> Bool): Option[Trace] (
  let g := graph_of(r#machine, admits);
  let (test, fairness) := (rules::memo(proc(p)(edge_test(r, g, p))), fairness_of(r, g, r#machine#system#compassion));
  case linear::counterexample(g, f, proc(p, step)(test(p)(step)), fairness) of (
    some(?path) = some(trace_of(r#machine, g, path)),
    none        = none,
  )
);

graph_of := proc(m: Machine, admits: (Any) -> Bool): Graph (
  let roots := array::from_list([]);
  m#graph#roots(proc(state)(if admits(state) then array::push(roots, state)));
  graphs::new(array::to_list(roots), proc(state)(
    [(label, target) for label.target in spaces::steps(m#graph, state) if target != Failed & admits(target)]
  ))
);

edge_test := proc(r: Reader, g: Graph, condition: Expr): Test (
  let (p, q) := r#split(condition);
  let (of_state, of_label) := (r#value(p), if q == false then proc(_)(false) else meets(r#machine, q));
  proc(edge(from, label, _))(of_label(label) | of_state(graphs::state_at(g, from)))
);

fairness_of := proc(r: Reader, g: Graph, compassion: List[(Expr, Expr)]): Fairness (Fairness{
  justice: [edge_test(r, g, p) for p in r#machine#system#justice],
  compassion: [(edge_test(r, g, p), edge_test(r, g, q)) for (p, q) in compassion],
});

space_of := proc(r: Reader): Space (
  let (m, waiting, expanded) := (r#machine, array::from_list([]), array::new(1, 0));
  let receive := proc(label, target)(array::push(waiting, target); array::push(waiting, label); 0);
  let system := array::new(1, m#graph#rules);
  let expand := proc(state)(
    array::set(expanded, 0, array::get(expanded, 0) + 1);
    if array::get(expanded, 0) == LARGE & m#graph#delivering is some(?make) then array::set(system, 0, make(receive));
    for label.target in summands(ndcs(state, array::get(system, 0))) do if target != Failed then receive(label, target)
  );
  let marking := proc(conditions)(
    let parts := [(2^k, r#split(p)) for (k, p) in list::enumerate(conditions)];
    let watched := [(bit, meets(m, q)) for (bit, (_, q)) in parts if q != false];
    let of_label := rules::memo(proc(label)(list::sum([bit for (bit, is_met) in watched if is_met(label)])));
    // One piece of code reads all the conditions on the state.
    let of_state := r#value(list::fold(parts, 0, proc(sum, (bit, (p, _)))(sum + If(p, bit, 0))));
    (of_state, if watched == [] then proc(_)(0) else of_label)
  );
  Space{roots: m#graph#roots, expand, waiting, marking, justice: m#system#justice, compassion: m#system#compassion}
);

trace_of := proc(m: Machine, g: Graph, path: Path): Trace (
  let steps := [label.graphs::state_at(g, to) for edge(_, label, to) in path#steps];
  let run := m#realise(graphs::state_at(g, path#start), steps, true);
  if path#loop is some(?first) then Trace{..run, ending: loops(first)} else run
);

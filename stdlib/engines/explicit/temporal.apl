// Claims of temporal logic about a machine of concrete states, by the algorithms of temporal/.
strict;
import "../../table/cache.apl"::{cached};
import "../../model/expression.apl"::{Expr};
import "../../model/system.apl"::{Claim, Ending, Trace, Verdict};
import "../../temporal/graph.apl" as graphs;
import "../../temporal/graph.apl"::{Edge, Path};
import "../../temporal/components.apl"::{Fairness, Test};
import "../../temporal/ctl.apl" as sets;
import "../../temporal/explain.apl"::{counterexample, is_existential, witness};
import "../../temporal/branching.apl" as branching;
import "../../temporal/linear.apl" as linear;
import "space.apl"::{Broken};
import "machine.apl"::{Machine, meets};

/// A verdict, and how to find its trace, which may cost more than the verdict did.
export sort Outcome = (Verdict, () -> Option[Trace]);

/// The function that decides such claims. They share one graph, which grows as far as they need. The machine must watch
/// the atoms and the conditions of fairness that speak of steps.
export decider := proc(m: Machine): (Claim) -> Outcome (
  let roots := array::from_list([]);
  m#graph#roots(proc(state)(array::push(roots, state)));
  let g := graphs::new(array::to_list(roots), proc(state)(
    [(label, target) for label.target in summands(ndcs(state, m#graph#rules)) if target != Failed]
  ));
  let (of_state, tests) := (rules::memo(m#test), table::new());
  let test := proc(p: Expr): Test (
    if table::get(tests, p) is some(?known) then known
    else cached(tests, p, proc()(
      if list::contains(m#watched, p) then (let is_met := meets(m, p); proc(edge(_, label, _))(is_met(label)))
      else (let is_true := of_state(p); proc(edge(from, _, _))(is_true(graphs::state_at(g, from))))
    ))
  );
  let fairness := Fairness{
    justice: list::map(m#system#justice, test), compassion: [(test(p), test(q)) for (p, q) in m#system#compassion],
  };
  let structure := rules::memo(proc()(branching::structure(g, proc(p, state)(of_state(p)(state)), fairness#justice)));
  let trace := proc(path: Path): Option[Trace] (
    let steps := [label.graphs::state_at(g, to) for edge(_, label, to) in path#steps];
    let run := m#realise(graphs::state_at(g, path#start), steps, true);
    some(if path#loop is some(?first) then Trace{..run, ending: loops(first)} else run)
  );
  let (paths, nothing) := (branching::paths(g, fairness#justice), proc()(none));
  proc(claim)(case claim of (
    ~sets::holds(structure(), f) -> ctl(?f) = (fails, proc()(trace(counterexample(structure(), paths, f)))),
    ctl(?f) = (holds, proc()(
      if is_existential(f) & structure()#fair() != #{} then trace(witness(structure(), paths, f)) else none
    )),
    ltl(?f) = case linear::counterexample(g, f, proc(p, step)(test(p)(step)), fairness) of (
      some(?path) = (fails, proc()(trace(path))),
      none        = (holds, nothing),
    ),
    shortest(?p, ?q) = (measured(sets::shortest(structure(), p, q)), nothing),
    longest(?p, ?q)  = (measured(sets::longest(structure(), p, q)), nothing),
  ))
);

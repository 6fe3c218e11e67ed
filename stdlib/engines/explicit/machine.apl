// A system made ready to explore, with concrete states (concrete.apl) or symbolic ones (../symbolic.apl).
strict;
import "../../model/expression.apl"::{Expr, Variable};
import "../../model/system.apl"::{Claim, Label, System, Trace};
import "../../model/formula.apl"::{and};
import "../../model/replay.apl"::{is_run};
import "../../solve/solver.apl"::{Solver, Surrender, oracle};
import "space.apl"::{Graph, Test};
import "coding.apl"::{Coding};

export sort Machine = {
  system: System, solver: Solver, graph: Graph, is_symbolic: Bool,
  // What the variables hold in a state.
  store: (Any) -> Map[Variable, Expr],
  // Makes the function that tells whether a formula can hold in a state.
  test: (Expr) -> (Any) -> Bool,
  // The formula for a state where no action is enabled, or `true` if it is enough that the state has no steps.
  stuck: Expr,
  // The conditions on steps whose truth is noted in the labels.
  watched: List[Expr],
  // The replayed trace from an initial state along some steps, after which a formula holds. It may raise `GaveUp`.
  realise: (Any, List[Any], Expr) -> Trace,
  // Why answers may have been missed: a table whose keys are formulas that were tested, or a `Doubt`.
  doubts: Handle,
  // The most ways in which values that nothing restricts are chosen, for the first state or for one step.
  width: Int,
  // Only for concrete states: how they become rows; and perhaps `(rules, make)`, where `make(summand)` is a `counter`
  // (compile.apl) that takes the steps of those rules. It is of no use if the graph has other rules.
  coding?: Coding, counting?: Option[(Function, (Function) -> Function)],
};

/// The key of the doubt that steps may be missing.
export sort Doubt = `Everything`;

/// The label of a step, with the truth of each watched condition if there are any.
export sort Noted = Label | noted(Label, List[Bool]);

/// The label of a step without its notes.
export plain_label: (Noted) -> Label := rs(label)(noted(label, _) = label, label = label);

/// A trace, once the plain evaluator has found it to be a run. Otherwise it raises `GaveUp(why)`.
export replayed := proc(system: System, trace: Trace, solver: Solver): Trace (
  if is_run(system, trace, oracle(solver)) then trace else raise(GaveUp("a trace was found that could not be replayed"))
);

/// Makes the function that tells from the label of a step whether it meets a watched condition.
export meets := proc(machine: Machine, condition: Expr): (Noted) -> Bool (
  let some(position) := list::position(machine#watched, condition);
  proc(noted(_, truths))(truths#(position))
);

/// The formula that holds at the end of a counterexample to a claim about reachable states.
export violation := proc(machine: Machine, claim: Claim): Expr (
  case claim of (
    ~list::contains(machine#watched, p) -> always(?p) = ~p,
    at_dead_ends(?p) = and(machine#stuck, ~p),
    _                = true,
  )
);

/// The test that finds such a counterexample.
export question := proc(machine: Machine, claim: Claim): Test (
  case claim of (
    never_breaks = of_break,
    list::contains(machine#watched, p) -> always(?p) = (
      let is_met := meets(machine, p);
      of_step(proc(_, label, _)(~is_met(label)))
    ),
    ~machine#is_symbolic -> at_dead_ends(_) = of_dead_end(machine#test(violation(machine, claim))),
    _ = of_state(machine#test(violation(machine, claim))),
  )
);

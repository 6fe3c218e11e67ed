// Claims about the runs of a system whose actions are owed fairness, and whose last states repeat for ever.
//
// Both are put in the terms of `System`, so that any engine can decide the claims. The system must leave its steps to
// its actions alone: it has no constraints, invariants or scheduler.
strict;
import "../model/expression.apl"::{Expr, Type, Variable};
import "../model/system.apl"::{Action, Checker, Claim, Ending, Label, Property, Step, System, Trace, Verdict};
import "../model/system.apl"::{action, states_of};
import "../model/formula.apl"::{all, and, any, exists};
import "../model/actions.apl"::{fires, may_have, unknowns};
import "../model/replay.apl"::{in_state};
import "../solve/solver.apl"::{for_options, oracle};
import "../temporal/formula.apl"::{Ltl};
import "choice.apl" as choice;
import "choice.apl"::{Engine};

/// What is owed to some actions without parameters, taken together: a step if from some moment on they can always take
/// one (`weak`), or if they can again and again (`strong`).
export sort Duty = weak(List[Label]) | strong(List[Label]);

// It says which action takes a step.
turn_among := proc(actions: List[Action]): Variable (Variable('Turn, Range(0, list::length(actions))));

REPEAT: Label := Instance("repeat", []);

can_step := proc(system: System, a: Action): Expr (exists(system#inputs ++ unknowns(a), fires(a)));

/// The system with one more action, by which a state repeats if no other has a step, and with the duties as fairness.
export endless := proc(system: System, duties: List[Duty]): System (
  let (turn, places) := (turn_among(system#actions), {a#label: (k, a) for (k, a) in list::enumerate(system#actions)});
  let actions := system#actions ++ [
    Action{..action("repeat", {}), guard: all([~can_step(system, a) for a in system#actions])},
  ];
  let conditions := proc(labels): List[(Expr, Expr)] (
    case [found for label in labels if map::get(places, label) is some(?found)] of (
      []    = [],
      ?owed = [(any([can_step(system, a) for (_, a) in owed]), any([turn = k for (k, _) in owed]))],
    )
  );
  let weakly := [pair for duty in duties if duty is weak(?labels) for pair in conditions(labels)];
  let strongly := [pair for duty in duties if duty is strong(?labels) for pair in conditions(labels)];
  if weakly == [] & strongly == [] then System{..system, actions}
  else System{
    ..system, inputs: [turn, ..system#inputs], scheduler: some(turn),
    actions: [Action{..a, guard: and(turn = k, a#guard)} for (k, a) in list::enumerate(actions)],
    justice: [~can | taken for (can, taken) in weakly], compassion: strongly, binds_ctl: true,
  }
);

/// An engine at work on claims of CTL and LTL. Its traces are those of the system itself: where the last state repeats,
/// the loop starts after all the steps.
export open := proc(
  engine: Engine, system: System, duties: List[Duty], properties: List[Property], options: Map[Symbol, Any],
): Checker (
  let checker := choice::open(engine, endless(system, duties), properties, map::put(options, 'repeating, REPEAT));
  Checker{..checker, explain: proc(claim)(case checker#explain(claim) of (
    // An engine refutes an invariant by a path without a loop. `X(false)` keeps it from seeing one.
    trace#ending == stops & claim is ltl(?f) & checker#decide(ltl(f | X(false))) == fails
      & checker#explain(ltl(f | X(false))) is some(?lasso) -> some(?trace) = some(without_repeats(system, lasso)),
    some(?trace) = some(without_repeats(system, trace)),
    none         = none,
  ))}
);

without_repeats := proc(system: System, trace: Trace): Trace (
  let turn := turn_among(system#actions);
  let steps := [Step{..step, chosen: map::remove(step#chosen, turn)} for step in trace#steps if step#label != REPEAT];
  let count := list::length(steps);
  Trace{..trace, steps, ending: if count < list::length(trace#steps) then loops(count) else trace#ending}
);

/// The actions that have a step somewhere in the loop of a trace, and take none. One with parameters keeps them.
export starved := proc(system: System, trace: Trace): List[Label] (
  let first := if trace#ending is loops(?n) then n else return [];
  let (taken, solver) := (list::drop(trace#steps, first), oracle(for_options({})));
  let values := [in_state(state, solver) for state in list::drop(states_of(trace), first)];
  let is_taken := proc(a)(list::any(taken, proc(step)(may_have(a, step#label))));
  [a#label for a in system#actions if ~is_taken(a) & list::any(values, proc(value)(value(can_step(system, a))))]
);

// What an engine of your own needs. It sees protocols and SMV models alike, as a transition system.
//
// An engine is a file that exports `check(system, properties, options)`, which gives one `Answer` for each property.
// A system, a property, a state and an answer are only for this module to look into. Equal states are equal terms.
strict;
marks rejected;
import "model/system.apl" as core;
import "model/system.apl"::{Claim, Ending, Trace, Verdict, last_state};
import "model/expression.apl" as expression;
import "model/reads.apl"::{tracker};
import "model/replay.apl"::{in_state, in_steps};
import "solve/solver.apl"::{for_options, oracle};
import "engines/claims.apl" as claims;
import "engines/claims.apl"::{about_states, is_about_steps};
import "engines/choice.apl" as engines;
import "engines/explicit/partial.apl"::{Refusal};
import "engines/explicit/stepper.apl" as stepping;

/// The variables of a model, its first states and its steps.
export sort System = core::System;

/// Something that is claimed of a system.
export sort Property = core::Property;

/// A value for each variable of a system.
export sort State = expression::State;

/// One step of a system. `step#state` is the state that it leads to.
export sort Step = core::Step;

/// `answer#verdict` is `holds`, `fails`, or `unknown(reason)`.
export sort Answer = core::Answer;

stepper := rules::memo(stepping::stepper);

solver := rules::memo(proc()(oracle(for_options({}))));

/// `starts(system)` lists the first states. Like `steps`, it is an error if there are too many to try one by one.
export starts := proc(system: System): List[State] (listed(proc()(stepper(system)#initial)));

/// `steps(system, state)` lists the steps from a state.
export steps := proc(system: System, state: State): List[Step] (listed(proc()(stepper(system)#steps(state))));

listed := proc(work: () -> List[T]): List[T] (
  try work() catch (TooWide = raise(rejected("a choice has too many values to try them one by one")))
);

// The claim about reachable states that says the same as a property.
plain := rules::memo(proc(system: System, Property{claim}): Option[Claim] (
  if claims::is_safety(system, claim) then about_states(claim) else none
));

/// `is_safety(system, property)`: whether the property holds unless `refutation` finds fault with some run.
export is_safety := proc(system: System, property: Property): Bool (plain(system, property) != none);

/// `refutation(system, property, start, steps)` is the answer `fails` if the property is one of safety, and the run
/// that takes the steps from a first state ends in a state that violates it, or can do so by one more step.
export refutation := proc(system: System, property: Property, start: State, taken: List[Step]): Option[Answer] (
  let run := Trace{start, steps: taken, ending: stops};
  let last := last_state(run);
  let (onward, broken) := (proc()(steps(system, last)), proc()(listed(proc()(stepper(system)#breaks(last)))));
  let is_false := proc(p)(~in_state(last, solver())(p));
  let is_false_of := proc(p, step)(~in_steps(Trace{start: last, steps: [step], ending: stops}, solver())#(0)(p));
  let found := case plain(system, property) of (
    is_about_steps(system, tracker([]), p) -> some(always(?p)) =
      [Trace{..run, steps: taken ++ [step]} for step in onward() if is_false_of(p, step)],
    is_false(p) -> some(always(?p)) = [run],
    is_false(p) & onward() == [] & broken() == [] -> some(at_dead_ends(?p)) = [run],
    some(never_breaks) = [Trace{..run, ending} for ending in broken()],
    _ = [],
  );
  if found is [?trace, .._] then some(Answer{verdict: fails, trace: some(trace)}) else none
);

/// `SHOWN`: the answer `holds`. It cannot be checked, so give it only for what your engine has shown.
export SHOWN: Answer := Answer{verdict: holds, trace: none};

/// `undecided(reason)` is the answer `unknown`.
export undecided := proc(reason: String): Answer (Answer{verdict: unknown(reason), trace: none});

/// `ask(name, system, properties, options)` lists the answers of an engine of the library, such as `"bdd"`.
export ask := proc(name: String, system: System, properties: List[Property], options: Map[Symbol, Any]): List[Answer] (
  let checker := engines::open(name, system, properties, options);
  [
    Answer{verdict, trace: if verdict == fails then checker#explain(claim) else none}
    for Property{claim} in properties if checker#decide(claim) is ?verdict
  ]
);

// States and traces as a user of SMV sees them: by name, and with words as words.
strict;
import "../model/expression.apl"::{State};
import "../model/system.apl"::{Ending, Trace, states_of};
import "types.apl"::{SmvValue, lifted, lowered};
import "declarations.apl"::{declaration_of};
import "model.apl"::{Model};

/// Values by the names of their variables.
export sort Values = Map[String, SmvValue];

/// Each step is a state, with the inputs of the move out of it. The second part is the position of the step that
/// follows the last. Without one, the last step has no inputs.
export sort Run = trace(List[Values], Option[Int]);

/// A state, or some inputs, by name.
export named := proc(model: Model, state: State): Values ({
  declared#name: lifted(declared#type, v) for (x, v) in state if declaration_of(model#signature, x) is ?declared
});

/// The way back.
export unnamed := proc(model: Model, values: Values): State (
  {table::get_or(model#signature#by_name, name, ())#variable: lowered(v) for (name, v) in values}
);

/// The run of a trace.
export run_of := proc(model: Model, found: Trace): Run (
  let inputs := [step#chosen for step in found#steps] ++ (if found#ending == stops then [{}] else []);
  trace(
    [named(model, map::merge(state, given)) for (state, given) in list::zip(states_of(found), inputs)],
    if found#ending is loops(?first) then some(first) else none,
  )
);

/// The same, if there is a trace.
export shown_as_run := proc(model: Model, found: Option[Trace]): Option[Run] (
  if found is some(?given) then some(run_of(model, given)) else none
);

/// The pairs of a step in the order of declaration: its inputs, or else its state.
export pairs_of := proc(model: Model, values: Values, are_inputs: Bool): List[(String, SmvValue)] ([
  (each#name, v) for each in model#signature#declarations
  if (each#kind == "IVAR") == are_inputs & map::get(values, each#name) is some(?v)
]);

/// The pairs of a state that differ from those in another, or in `{}`.
export changes := proc(model: Model, before: Values, values: Values): List[(String, SmvValue)] (
  [(name, v) for (name, v) in pairs_of(model, values, false) if map::get(before, name) != some(v)]
);

/// Whether a run leaves out variables, since they cannot matter to its formula.
export is_partial := proc(model: Model, steps: List[Values]): Bool (
  list::length(pairs_of(model, steps#(0), false)) < list::length(model#system#variables)
);

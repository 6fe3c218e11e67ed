// A model with its BDDs, for those who work with sets of states: scripts, repair, random runs and graphs.
strict;
import "../model/system.apl"::{Checker};
import "../solve/encode.apl"::{is_valid};
import "../solve/diagrams.apl"::{Bdd, picked};
import "../engines/bdd.apl" as engine;
import "../engines/confirm.apl"::{confirmed};
import "../engines/bdd/context.apl"::{Context, context, edited, machine};
import "../engines/bdd/machine.apl"::{Machine};
import "../engines/bdd/traces.apl"::{enumerate, moves};
import "../solve/finite.apl"::{is_satisfiable};
import "../report/text.apl"::{dot_string};
import "model.apl"::{Model, claims_of, inspected};
import "traces.apl"::{named};
import "report.apl"::{equations};

export sort Encoded = {model: Model, context: Context};

/// A model, inspected and made ready for BDDs.
export encode := proc(model: Model): Encoded (
  Encoded{model, context: context(inspected(model)#system, claims_of(model))}
);

/// The same for a changed model. If its variables are those of the earlier one, their sets of states can be mixed, and
/// only what has changed is encoded.
export reencode := proc(earlier: Encoded, model: Model): Encoded (
  Encoded{model, context: edited(earlier#context, inspected(model)#system)}
);

/// The engine `bdd` at work on a model. Every trace that it gives has been replayed.
export checker_of := proc(given: Encoded): Checker (
  confirmed(given#model#system, engine::checker(given#context), is_satisfiable)
);

/// The machine of the whole model.
export whole := proc(given: Encoded): Machine (machine(given#context));

/// Calls `write` for each statement of the reachable graph in Graphviz's DOT language. Initial states have a double
/// border. An edge shows the first inputs that take it, unless all do.
export to_dot := proc(given: Encoded, write: (String) -> Any)(
  let (m, model, borders, place) := (whole(given), given#model, table::new(), 0);
  for state in enumerate(m, m#initial, m#system#variables) do table::put(borders, state, ", peripheries=2");
  while place < table::size(borders) do (
    let state := table::key_at(borders, place);
    let label := dot_string(equations(model, named(model, state), false));
    write("s\(place) [label=\(label)\(table::value_at(borders, place))];");
    for (inputs, to) in moves(m, state) do (
      table::insert(borders, to, "");
      write("s\(place) -> s\(table::index_of(borders, to))\(edge_label(model, m, inputs));")
    );
    place := place + 1
  )
);

edge_label := proc(model: Model, m: Machine, inputs: Bdd): String (
  if inputs == bdd::all([is_valid(m#encoding, x) for x in m#system#inputs]) then return "";
  let others := bdd::count(inputs, m#input_bits) - 1;
  let first := equations(model, named(model, picked(m#encoding, inputs, m#system#inputs)), true);
  " [label=\(dot_string(first ++ (if others == 0 then [] else ["(or \(others) more)"])))]"
);

// The command `aplan smv graph`.
strict;
import "../solve/encode.apl"::{is_valid};
import "../solve/diagrams.apl"::{Bdd, picked};
import "../engines/progress.apl" as progress;
import "../engines/bdd/machine.apl"::{Machine, count, reachable};
import "../engines/bdd/traces.apl"::{enumerate, moves};
import "../report/text.apl"::{dot_string, stopped_early};
import "model.apl"::{Model};
import "traces.apl"::{named};
import "report.apl"::{equations};
import "symbolic.apl"::{Encoded, encode, whole};
import "command.apl"::{Job, Options};

/// The job of the command.
export job := proc(model: Model, options: Options): Job (
  let (most, total, lines) := (options#max_states, array::new(1, 0), array::from_list([]));
  let work := proc()(
    let encoded: Encoded := encode(model);
    progress::begin("the model");
    array::set(total, 0, count(whole(encoded), reachable(whole(encoded))));
    if array::get(total, 0) <= most then to_dot(encoded, proc(line)(array::push(lines, "  " ++ line)))
  );
  let finish := proc()(
    if array::get(total, 0) > most then (
      native::cli::complain("the model has \(array::get(total, 0)) reachable states; --max-states is \(most)");
      return 3
    );
    if system::stopped() is some(?why) then array::push(lines, "  label=\"\(stopped_early(why))\";");
    print(string::join(["digraph states {", "  node [shape=box];", ..array::to_list(lines)] ++ ["}"], "\n"));
    if system::stopped() == none then 0 else 3
  );
  Job{work, finish}
);

// Calls `write` for each statement of the reachable graph in Graphviz's DOT language. Initial states have a double
// border. An edge shows the first inputs that take it, unless all do.
to_dot := proc(given: Encoded, write: (String) -> Any)(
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

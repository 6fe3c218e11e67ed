// A model's states one at a time: random runs, enumeration, and the whole graph of a small model.
strict;
marks path, trace, var;
import "../report/text.apl"::{dot_string};
import "model.apl"::{machine};
import "machine.apl"::{image, inputs_between};
import "encode.apl"::{of_values, is_valid};
import "traces.apl"::{of_path, values_in, replay_step};
import "report.apl"::{equations};

// A random solution of `f`, as a minterm over some of its variables.
at_random := proc(generator, f, bits)(
  let chosen := true;
  for bit in bits do (
    let literal := bdd::xor(bit, random::chance(generator, 1 / 2));
    chosen := bdd::and(chosen, if bdd::intersects(f, bdd::and(chosen, literal)) then literal else bdd::not(literal))
  );
  chosen
);

/// Makes a random run with this many steps, or fewer if it meets a dead end. It calls `visit(inputs, state)` for each
/// state, with the inputs of the step into it, which are `{}` for the first.
export simulate := proc(model, length, generator, visit)(
  let m := machine(model);
  let choose := proc(states)(at_random(generator, states, map::at(m, 'now)));
  if map::at(m, 'initial) == false then return ();
  let state := choose(map::at(m, 'initial));
  let trace([values], _) := of_path(model, m, path([(state, true)], none));
  visit({}, values);
  for _ in 1..length do (
    let successors := image(m, state);
    if successors == false then break;
    let successor := choose(successors);
    let chosen := at_random(generator, inputs_between(m, state, true, successor), map::at(m, 'input_bits));
    let (inputs, later) := (values_in(m, chosen, map::at(m, 'inputs)), values_in(m, successor, map::at(m, 'states)));
    replay_step(model, map::merge(values, inputs), later);
    visit(inputs, later);
    state := successor;
    values := later
  )
);

/// The solutions of `f` over some variables of a machine, in order, each as a map from names to values.
export enumerate := proc(m, f, names)(
  let (remaining, found) := (f, []);
  while remaining != false do (
    let values := values_in(m, remaining, names);
    found := [values, ..found];
    remaining := bdd::minus(remaining, of_values(map::at(m, 'encoding), values))
  );
  list::reverse(found)
);

states_in := proc(m, f)(enumerate(m, f, map::at(m, 'states)));

// The `(BDD of inputs, state)` pairs for the steps out of a state.
moves := proc(m, state)(
  let encoding := map::at(m, 'encoding);
  let from := of_values(encoding, state);
  list::map(states_in(m, image(m, from)), proc(to)((inputs_between(m, from, true, of_values(encoding, to)), to)))
);

/// The reachable graph as a structure of the module `kripke`, with maps of inputs as labels.
export to_kripke := proc(model)(
  let m := machine(model);
  kripke::explore(states_in(m, map::at(m, 'initial)), proc(state)(
    list::flat_map(moves(m, state), rs(inputs, to)(
      (inputs, to) = list::map(enumerate(m, inputs, map::at(m, 'inputs)), proc(values)((values, to)))
    ))
  ))
);

/// Calls `write(parts)` for each statement of the reachable graph in Graphviz's DOT language. Initial states have a
/// double border. An edge shows the first inputs that take it, unless all do.
export to_dot := proc(model, write)(
  let (m, borders) := (machine(model), table::new());
  for state in states_in(m, map::at(m, 'initial)) do table::put(borders, state, ", peripheries=2");
  let place := 0;
  while place < table::size(borders) do (
    let state := table::key_at(borders, place);
    write(["s", place, " [", label(equations(model, state, false)), table::value_at(borders, place), "];"]);
    for (inputs, to) in moves(m, state) do (
      table::insert(borders, to, "");
      write(["s", place, " -> s", table::index_of(borders, to), edge_label(model, m, inputs), ";"])
    );
    place := place + 1
  )
);

edge_label := proc(model, m, inputs)(
  let names := map::at(m, 'inputs);
  if inputs == bdd::all(list::map(names, proc(name)(is_valid(map::at(m, 'encoding), var(name))))) then return "";
  let others := bdd::count(inputs, map::at(m, 'input_bits)) - 1;
  let more := if others == 0 then [] else [string::concat(["(or ", others, " more)"])];
  " [" ++ label(equations(model, values_in(m, inputs, names), true) ++ more) ++ "]"
);

label := proc(lines)("label=" ++ dot_string(lines));

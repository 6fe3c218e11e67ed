// A model's states one at a time: random runs, enumeration, and the whole graph of a small model.
strict;
marks path;
import "model.apl"::{machine};
import "machine.apl"::{image, inputs_between};
import "encode.apl"::{of_values, is_valid};
import "traces.apl"::{of_path, values_in};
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

/// `some(trace)` of a random run with this many steps, or fewer if it meets a dead end; `none` with no initial state.
export simulate := proc(model, length, generator)(
  let m := machine(model);
  let choose := proc(states)(at_random(generator, states, map::at(m, 'now)));
  if map::at(m, 'initial) == false then return none;
  let (state, steps) := (choose(map::at(m, 'initial)), []);
  for _ in 1..length do (
    let successors := image(m, state);
    if successors == false then break;
    let successor := choose(successors);
    let inputs := at_random(generator, inputs_between(m, state, true, successor), map::at(m, 'input_bits));
    steps := [(state, inputs), ..steps];
    state := successor
  );
  some(of_path(model, m, path(list::reverse([(state, true), ..steps]), none)))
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

/// `(initial, successors)`: the initial states as maps, and a function from a state to its `(inputs, state)` pairs.
export transitions := proc(model)(
  let m := machine(model);
  let (states_in, set_of) := (proc(f)(enumerate(m, f, map::at(m, 'states))), proc(state)(of_values(map::at(m, 'encoding), state)));
  (states_in(map::at(m, 'initial)), proc(state)(
    list::flat_map(states_in(image(m, set_of(state))), proc(successor)(
      let inputs := inputs_between(m, set_of(state), true, set_of(successor));
      list::map(enumerate(m, inputs, map::at(m, 'inputs)), proc(values)((values, successor)))
    ))
  ))
);

/// The reachable graph in Graphviz's DOT language. Initial states have a double border. An edge shows the first inputs
/// that take it, unless any do.
export to_dot := proc(model)(
  let (m, numbers) := (machine(model), table::new());
  let encoding := map::at(m, 'encoding);
  let label := proc(values, are_inputs, ending)(
    let lines := string::join(equations(model, values, are_inputs) ++ ending, "\n");
    "label=\"" ++ list::fold([("\\", "\\\\"), ("\"", "\\\""), ("&", "&amp;"), ("\n", "\\n")], lines, rs(text, old, new)(
      (text, (old, new)) = string::replace(text, old, new)
    )) ++ "\""
  );
  let states_in := proc(f)(enumerate(m, f, map::at(m, 'states)));
  for state in states_in(map::at(m, 'initial)) do table::put(numbers, state, ", peripheries=2");
  let any_inputs := list::fold(map::at(m, 'inputs), true, proc(f, name)(bdd::and(f, is_valid(encoding, 'var($name)))));
  let (lines, place) := (["digraph states {", "  node [shape=box];"], 0);
  let output := array::from_list(lines);
  while place < table::size(numbers) do (
    let state := table::key_at(numbers, place);
    array::push(output, string::concat(["  s", place, " [", label(state, false, []), table::value_at(numbers, place), "];"]));
    for successor in states_in(image(m, of_values(encoding, state))) do (
      table::insert(numbers, successor, "");
      let inputs := inputs_between(m, of_values(encoding, state), true, of_values(encoding, successor));
      let others := bdd::count(inputs, map::at(m, 'input_bits)) - 1;
      let shown :=
        if inputs == any_inputs then ""
        else " [" ++ label(values_in(m, inputs, map::at(m, 'inputs)), true, if others == 0 then [] else [string::concat(["(or ", others, " more)"])]) ++ "]";
      array::push(output, string::concat(["  s", place, " -> s", table::index_of(numbers, successor), shown, ";"]))
    );
    place := place + 1
  );
  string::join(array::to_list(output) ++ ["}", ""], "\n")
);

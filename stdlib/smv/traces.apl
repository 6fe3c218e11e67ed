// Paths as a user sees them, and their replay on the model without BDDs.
//
// A trace is `trace(steps, loop)`. Each step is a map from names to values (evaluate.apl): a state, with the inputs of
// the move out of it. `loop` is `none`, or `some(position)` of the step that follows the last. The last step of a trace
// without a loop has no inputs.
strict;
marks trace, path, variable, constraint, takes, var;
import "machine.apl"::{inputs_between};
import "encode.apl"::{pick_values};
import "evaluate.apl"::{step, value};
import "dependencies.apl"::{name_of};
import "cone.apl"::{widener};
import "domains.apl" as domains;

// How many steps may be added to a trace so that the variables outside a cone repeat too.
LONGEST_WIDENING := 256;

/// The least values that these variables take in a solution of `f`, as a map.
export values_in := proc(m, f, names)(
  map::from_list(list::zip(names, pick_values(map::at(m, 'encoding), f, list::map(names, proc(name)(var(name))))))
);

/// The trace of a path (paths.apl) of a machine for a flat model. It is an error if it does not replay.
export of_path := proc(flat, m, found)(
  let path(steps, loop) := found;
  let successors := list::drop(steps, 1) ++ (case loop of (some(?place) = [list::get(steps, place)], none = [none]));
  let inputs := map::at(m, 'inputs);
  let narrow := trace(list::map(list::zip(steps, successors), rs(state, condition, successor)(
    inputs != [] -> ((state, condition), (successor, _)) =
      map::merge(values_in(m, state, map::at(m, 'states)),
        values_in(m, inputs_between(m, state, condition, successor), inputs)),
    ((state, _), _) = values_in(m, state, map::at(m, 'states)),
  )), loop);
  let is_whole := list::length(map::at(m, 'states) ++ inputs) == list::length(map::at(flat, 'variables));
  let result := if is_whole then narrow else widen(flat, narrow);
  if ~is_run(flat, result) | ~is_fair(flat, result) then system::fail("a trace was found that the model cannot take");
  result
);

// The trace with all variables. Those outside the cone may need several rounds of the loop to repeat; if they need too
// many, they stay out.
widen := proc(flat, narrow)(
  let trace(steps, loop) := narrow;
  let (fill, given, wide, seen) := (widener(flat), array::from_list(steps), array::from_list([]), table::new());
  let (place, before) := (0, none);
  while array::size(wide) <= array::size(given) + LONGEST_WIDENING do (
    let values := fill(array::get(given, place), before);
    if loop == none & place == array::size(given) - 1 then
      return trace(array::to_list(wide) ++ [list::fold(input_names(flat), values, map::remove)], none);
    if ~table::insert(seen, (place, values), ()) then
      return trace(array::to_list(wide), some(table::index_of(seen, (place, values))));
    array::push(wide, values);
    before := some(values);
    place := if place + 1 < array::size(given) then place + 1 else term::arg(loop, 0)
  );
  narrow
);

// The names of the inputs of a flat model.
input_names := proc(flat)(
  list::filter_map(map::at(flat, 'variables), rs(name)(variable(name, "IVAR", _) = some(name), _ = none))
);

/// A valuation for each step of a trace, with the state after it if there is one.
export valuations := proc(found)(
  let trace(steps, loop) := found;
  let last := case loop of (some(?place) = list::get(steps, place), none = {});
  list::map(list::zip(steps, list::drop(steps, 1) ++ [last]), rs(now, later)((now, later) = step(now, later)))
);

/// Whether a flat model can take a trace. Assignments to variables that the trace leaves out are not looked at.
export is_run := proc(flat, found)(
  let trace([first, ..rest], loop) := found;
  let laws := list::filter(map::at(flat, 'laws), rs(target)(
    (_, takes(target, _)) = map::has(first, name_of(target)),
    _ = true,
  ));
  for variable(name, _, domain) in map::at(flat, 'variables) do for values in [first, ..rest] do
    if map::get(values, name) is some(?given) & domains::encode(domain, given) == none then return false;
  let last := if loop == none then list::length(rest) else -1;
  for (place, valuation) in list::enumerate(valuations(found)) do for (time, e) in laws do (
    let applies := time == "always" | time == "init" & place == 0 | time == "next" & place != last;
    if applies & value(valuation, e) != true then return false
  );
  true
);

/// It is an error unless a flat model can go from a state, with its inputs, to another.
export replay_step := proc(flat, now, later)(
  let (moving, arrived) := (step(now, later), step(later, {}));
  for (time, e) in map::at(flat, 'laws) do
    if time != "init" & value(if time == "next" then moving else arrived, e) != true then
      system::fail("a step was found that the model cannot take")
);

// Whether the loop of a trace, if it has one, meets each `FAIRNESS` constraint of a flat model.
is_fair := proc(flat, found)(
  meets_all(flat, found, rs(recurs, e)((recurs, constraint("FAIRNESS", e, _)) = recurs(e), _ = true))
);

/// Likewise for `COMPASSION`, which only LTL heeds.
export is_compassionate := proc(flat, found)(
  meets_all(flat, found, rs(recurs, p, q)(
    (recurs, constraint("COMPASSION", [p, q], _)) = ~recurs(p) | recurs(q),
    _                                             = true,
  ))
);

meets_all := proc(flat, found, meets)(
  case found of (
    trace(_, none) = true,
    trace(_, some(?start)) = (
      let looping := list::drop(valuations(found), start);
      let recurs := proc(e)(list::any(looping, proc(valuation)(value(valuation, e) == true)));
      list::all(map::at(flat, 'constraints), proc(each)(meets(recurs, each)))
    ),
  )
);

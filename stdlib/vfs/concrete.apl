// The concrete engine: a state is a packed valuation, and each protocol instance is one rule specialised to it.
// engine.apl says what an engine offers.
strict;
marks Rules, Delivering, Roots, Test, Stuck, Store, Merger, Realise, Transition, Effect, Instance, Failed;
marks TooWide, rule;
import "types.apl" as types;
import "typing.apl"::{type_given, type_of};
import "formula.apl" as formula;
import "formula.apl"::{not, substitute};
import "simplify.apl"::{assume, simplify};
import "lower.apl" as lower;
import "transition.apl" as transition;
import "packing.apl" as packing;
import "solver.apl"::{satisfiable};
import "trace.apl" as trace;

// The most values of wide types that are tried for one step, or for the initial states.
MOST_TRIES := 2^24;

// The same for a step that every state can take and that keeps the value chosen, since each successor takes it again.
MOST_FREE_TRIES := 2^14;

/// The parts of the concrete engine for a model and its transitions. They raise `TooWide` where a choice has too many
/// values to try.
export parts := proc(model, transitions, solver)(
  let cells := lower::all_cells(model);
  let shape := packing::layout(cells);
  let valuation := proc(state)(packing::unpack(shape, state, cells));
  let system := proc(summand)(rules::make(list::map(transitions, proc(step)(rule_of(step, shape, solver, summand)))));
  {
    Rules: system(proc(label, state)(label.state)),
    Delivering: proc(receive)(system(proc(label, state)('($receive($state); $label)))),
    Roots: proc(emit)(initial_valuations(model, cells, solver, proc(values)(emit(packing::pack(shape, values))))),
    Test: proc(p)(predicate(simplify(p, true), shape, solver)),
    Stuck: true,
    Store: valuation,
    Merger: proc()(none),
    Realise: proc(root, steps, _)(trace::replayed(model, solver, valuation(root), list::map(steps, rs(label, state)(
      label.state = (label, if state == Failed then Failed else valuation(state)),
    )))),
  }
);

// `summand(instance, code for the next state)` is the code for a step that succeeds.
rule_of := proc(step, shape, solver, summand)(
  let Transition(label, parameters, enabled, fault, Effect(choices, constraint, updates)) := step;
  let (state, failing) := (packing::pattern(shape), formula::or(fault, not(constraint)));
  if parameters ++ choices != [] | ~packing::has_code([enabled, failing, ..map::values(updates)]) then (
    let guard := if parameters == [] & packing::has_code(enabled) then packing::code(shape, enabled) else true;
    return rule(label, guard, state, '($(interpreted(step, shape, solver))($state)))
  );
  let success := summand(label, packing::successor(shape, updates));
  let result := if failing == false then success
    else '(if $(packing::code(shape, failing)) then $(label.Failed) else $success);
  rule(label, packing::code(shape, enabled), state, result)
);

predicate := proc(p, shape, solver)(
  if ~packing::has_code(p) then (
    let cells := formula::variables(p);
    proc(state)(satisfiable(solver, substitute(p, packing::unpack(shape, state, cells))))
  ) else packing::predicate(shape, p)
);

// A transition that has values to choose is interpreted, once for each valuation of the cells that it reads.
interpreted := proc(step, shape, solver)(
  let Transition(_, _, enabled, fault, Effect(_, constraint, updates)) := step;
  let unknowns := transition::unknowns(step);
  let used := formula::variables([enabled, fault, constraint, ..map::values(updates)]);
  let cells := list::filter(used, proc(x)(~list::contains(unknowns, x)));
  let is_free := list::all(formula::variables([enabled, constraint]), proc(x)(list::contains(unknowns, x)))
    & list::any(map::values(updates), proc(e)(list::contains(unknowns, e)));
  let most := if is_free then MOST_FREE_TRIES else MOST_TRIES;
  let remembered := rules::memo(proc(valuation)(outcomes(step, valuation, most, solver)));
  proc(state)(list::fold(remembered(packing::unpack(shape, state, cells)), 0, rs(sum, label, changes)(
    (sum, (label, Failed))  = sum + label.Failed,
    (sum, (label, changes)) = sum + label.packing::changed(shape, state, changes),
  )))
);

// The pairs of an instance and either the values that it gives to cells or `Failed`.
outcomes := proc(step, valuation, most, solver)(
  let Transition(Instance(name, arguments), parameters, enabled, fault, Effect(choices, constraint, updates)) := step;
  let found := array::new(0, 0);
  each_solution(parameters, substitute(enabled, valuation), valuation, most, solver, proc(given)(
    let (label, before) := (Instance(name, substitute(arguments, given)), array::size(found));
    if ~satisfiable(solver, substitute(fault, given)) then
      each_solution(choices, substitute(constraint, given), given, most, solver, proc(chosen)(
        array::push(found, (label, map::map_values(updates, proc(e)(
          trace::closed_value(substitute(e, chosen), solver)
        ))))
      ));
    if array::size(found) == before then array::push(found, (label, Failed))
  ));
  array::to_list(found)
);

// Calls `emit` with each extension of a map by values of the variables that satisfy a formula.
each_solution := proc(variables, p, values, most, solver, emit)(
  if p == false then return ();
  if variables is [?x, ..?rest] then (
    let facts := assume({}, p);
    let with := proc(value, left)(
      each_solution(rest, substitute(p, {x: value}), map::put(values, x, value), left, solver, emit)
    );
    if map::get(facts, x) is some(?value) then (if types::contains(type_of(x), value) then with(value, most))
    else (
      let candidates := type_given(x, facts);
      let left := if lower::is_small(candidates) then most else math::div(most, types::size(candidates));
      if left == 0 then raise(TooWide);
      for k in 0..types::size(candidates) - 1 do with(types::nth(candidates, k), left)
    )
  ) else if satisfiable(solver, p) then emit(values)
);

initial_valuations := proc(model, cells, solver, emit)(
  let given := lower::initial_store(model);
  let free := list::filter(cells, proc(cell)(~map::has(given, cell)));
  each_solution(free, lower::initial_condition(model), given, MOST_TRIES, solver, emit)
);

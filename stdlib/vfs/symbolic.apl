// The symbolic engine: each protocol is a rule that applies the predicate transformer, and a state that those visited
// already cover is not visited again. engine.apl says what an engine offers.
strict;
marks Rules, Roots, Test, Stuck, Store, Merger, Realise, Symbolic, Transition, Failed, GaveUp, Unsat, Shape, Visited;
marks Everything, rule;
import "formula.apl" as formula;
import "formula.apl"::{all, and, not, substitute};
import "eliminate.apl"::{eliminate};
import "lower.apl" as lower;
import "transition.apl" as transition;
import "transformer.apl" as transformer;
import "solver.apl"::{satisfiable, solve};

/// The parts of the symbolic engine. With `must`, a protocol applies only where the state implies its precondition.
export parts := proc(model, transitions, solver, must, doubts)(
  let cells := lower::all_cells(model);
  let store := remembering_last(proc(state)(transformer::store_of(cells, state)));
  let doubting := proc(key, otherwise, decide)(
    try decide() catch (GaveUp(?why) = (table::put(doubts, key, why); otherwise))
  );
  let by_label := map::from_list(list::map(transitions, proc(step)((transition::label_of(step), step))));
  {
    Rules: rules::make(list::map(transitions, proc(step)(
      let apply := applying(step, cells, store, solver, must, doubts);
      rule(transition::label_of(step), true, ?state, '(
        $(proc(state)(doubting(Everything, 0, proc()(apply(state)))))(?state)
      ))
    ))),
    Roots: proc(emit)(
      if doubting(Everything, none, proc()(transformer::initial_state(model, solver))) is some(?state) then emit(state)
    ),
    Test: proc(p)(proc(state)(doubting(p, false, proc()(possible(state, substitute(p, store(state)), solver))))),
    Stuck: stuck(transitions),
    Store: store,
    Merger: proc()(some(subsumption(solver, must))),
    Realise: proc(_, steps, condition)(
      let path := list::map(steps, rs(label, state)(label.state = (map::at(by_label, label), state == Failed)));
      transformer::realise(model, path, condition, solver)
    ),
  }
);

// Every rule and every test asks for the store of the same state.
remembering_last := proc(f)(
  let last := array::new(1, none);
  proc(x)(if ~(array::get(last, 0) is ($x, _)) then array::set(last, 0, (x, f(x))); term::arg(array::get(last, 0), 1))
);

/// The formula for the states in which none of the transitions is enabled.
export stuck := proc(transitions)(not(formula::any(list::map(transitions, some_instance_enabled))));

some_instance_enabled := rs(parameters, enabled)(
  Transition(_, [], enabled, _, _)         = enabled,
  Transition(_, parameters, enabled, _, _) = formula::exists(parameters, eliminate(parameters, enabled)),
);

possible := rs(constraint, p, solver)(
  possible(Symbolic(_, constraint), p, solver) = satisfiable(solver, and(constraint, p)),
);

// The function from a state to the sum of its steps by one transition.
applying := proc(step, cells, store_of, solver, must, doubts)(
  let Transition(label, _, enabled, _, _) := step;
  let (failing, disabled) := (transition::fails(step), if must then not(some_instance_enabled(step)) else false);
  proc(state)(
    let (Symbolic(_, constraint), store) := (state, store_of(state));
    if ~possible(state, substitute(enabled, store), solver) then return 0;
    if possible(state, substitute(disabled, store), solver) then (
      table::insert(doubts, Everything, "--must left out steps that only some valuations of a state allow");
      return 0
    );
    let failure := if possible(state, substitute(failing, store), solver) then label.Failed else 0;
    if transformer::forward(cells, store, constraint, step, solver) is some(?next) then failure + label.next
    else failure
  )
);

/// The map from each listed variable to a variable of patterns.
export pattern_variables := proc(variables)(
  map::from_list(list::map(list::enumerate(variables), rs(k, x)((k, x) = (x, term::var(string::concat(["v", k + 1]))))))
);

/// A term with the keys of a map replaced by their values, and nothing folded.
export replaced := proc(t, values)(
  if map::has(values, t) then map::at(values, t) else term::map_args(t, proc(part)(replaced(part, values)))
);

/// The function from a state to a visited one, if those visited cover it, or else to itself, which is then visited.
/// The visited states are left sides in a rule system, so `ndcs` finds those of which the new one is an instance.
export subsumption := proc(solver, must)(
  let (index, known) := (array::new(1, rules::make([])), table::new());
  proc(state)(
    let Symbolic(values, _) := state;
    if table::get(known, state) is some(?representative) then return representative;
    let shape := term::build(Shape, values);
    let candidates := list::map(summands(ndcs(shape, array::get(index, 0))), rs(k)(
      Visited(k) = table::key_at(known, k),
    ));
    let covered := if must then list::filter(candidates, proc(other)(is_equivalent(state, other, solver)))
      else if candidates != [] & is_covered(state, candidates, solver) then candidates
      else [];
    if covered is [?first, .._] then (table::put(known, state, first); return first);
    if ~formula::is_value(values) then (
      let pattern := replaced(shape, pattern_variables(formula::variables(values)));
      array::set(index, 0, rules::add(
        array::get(index, 0), rule(table::size(known), true, pattern, Visited(table::size(known))),
      ))
    );
    table::put(known, state, state);
    state
  )
);

is_covered := proc(state, candidates, solver)(
  let Symbolic(values, constraint) := state;
  let outside := list::map(candidates, proc(other)(
    let Symbolic(general, _) := other;
    let names := pattern_variables(formula::variables(general));
    let some(found) := term::match(replaced(general, names), values);
    not(substitute(transformer::closed_constraint(other), map::map_values(names, proc(x)(map::at(found, x)))))
  ));
  solve(solver, all([constraint, ..outside])) == Unsat
);

// Under `must` a smaller state may allow more, so only an equal one can stand for it.
is_equivalent := proc(state, other, solver)(
  (state, other) is (Symbolic(?values, _), Symbolic(?values, _))
    & is_covered(state, [other], solver) & is_covered(other, [state], solver)
);

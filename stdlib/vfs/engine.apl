// An engine is a model made ready to explore. It is a map with these keys:
//
//   Rules     the rule system whose `ndcs` at a state is the sum of `instance.state`, or `instance.Failed` for a fault
//   Roots     `Roots(emit)` calls `emit` with each initial state
//   Test      `Test(p)` is the function that tells whether a formula can hold in a state
//   Stuck     the formula for a state where nothing is enabled; `true` if it is enough that `ndcs` gives nothing
//   Store     `Store(state)` maps the cells to what they hold
//   Merger    `Merger()` is `none`, or `some` new function from a state to the visited one that stands for it
//   Realise   `Realise(root, steps, p)` is a concrete trace along summands of `ndcs`, after which `p` holds
//   Doubts    a table of why the solver gave up: on a tested formula, or on a step, under the key `Everything`
//   Check     `Check(e)` is the checked form of a user's expression
//   Model, Solver, IsSymbolic
//
// The concrete engine also has `Delivering(receive)`: the same rules, except that a rule may hand its next state to
// `receive` and give the bare instance. That spares building `instance.state`, which is a third of a large search.
strict;
marks Model, Solver, IsSymbolic, Doubts, Initial, Final, Properties, Protocols, Check;
marks Protocol, Post, TooWide, guide, symbolic, must, solver, solver_timeout;
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl" as formula;
import "lower.apl" as lower;
import "model.apl"::{expression_in};
import "transition.apl" as transition;
import "solver.apl" as solving;
import "concrete.apl" as concrete_engine;
import "symbolic.apl" as symbolic_engine;

/// The solver that the options ask for.
export solver_for := proc(options)(solving::new(map::get(options, solver), map::get_or(options, solver_timeout, 10)));

/// `work(engine)` with the engine for a model: the concrete one, unless the options or an infinite choice call for the
/// symbolic one. If a choice turns out to have too many values to try, the work starts again with that.
export using := proc(model, options, work)(
  try work(new(model, options)) catch (TooWide = work(new(model, map::put(options, symbolic, true))))
);

new := proc(model, options)(
  let (prover, doubts, implied) := (solver_for(options), table::new(), map::get_or(options, must, false));
  let is_symbolic := map::get_or(options, symbolic, false) | implied | has_infinite_choice(model);
  // `must` is a condition on each instance, and a guide names instances.
  let transitions := transition::of_model(model, is_symbolic & ~implied & ~map::has(options, guide));
  let parts := if is_symbolic then symbolic_engine::parts(model, transitions, prover, implied, doubts)
    else concrete_engine::parts(model, transitions, prover);
  let check := rules::memo(proc(e)(expression_in(model, e)));
  map::merge(parts, {Model: model, Solver: prover, IsSymbolic: is_symbolic, Doubts: doubts, Check: check})
);

has_infinite_choice := proc(model)(
  let (given, protocols) := (lower::initial_store(model), map::at(model, Protocols));
  let free := list::filter(lower::all_cells(model), proc(cell)(~map::has(given, cell)));
  let chosen := list::flat_map(protocols, rs(protocol)(
    protocol is Protocol(_, ?own, _, _, _, Post(_, [])) -> protocol = own,
    protocol is Protocol(_, ?own, _, _, _, _) -> protocol =
      own ++ transition::unknowns(transition::of_instance(protocol, own, {})),
  ));
  let is_infinite := proc(x)(~types::is_finite(type_of(x)));
  let written := [map::at(model, Initial), map::at(model, Final), map::at(model, Properties), protocols];
  list::any(free ++ chosen, is_infinite)
    | formula::has_part(written, proc(e)(formula::is_quantifier(e) & is_infinite(list::get(term::args(e), 0))))
);

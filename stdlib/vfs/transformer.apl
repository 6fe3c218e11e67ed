// Symbolic states and the predicate transformers.
//
// A state is `Symbolic(values, constraint)`, with an expression for each cell. It stands for the valuations that the
// values take where the constraint holds. What is known stays a value, and a list of known length stays a list. Every
// other place holds a variable of its own, named after the place. `Hidden` variables occur in the constraint alone.
strict;
marks Symbolic, Variable, Item, Hidden, Fresh, Tuple, List, Array, Store, Unsat;
marks Failed, GaveUp;
import "types.apl" as types;
import "formula.apl" as formula;
import "formula.apl"::{all, and, conjuncts, equal, is_value, not, substitute};
import "simplify.apl"::{assume};
import "eliminate.apl"::{eliminate, tidy};
import "lower.apl" as lower;
import "transition.apl" as transition;
import "solver.apl" as solver;
import "trace.apl" as trace;

/// The store of a state.
export store_of := rs(cells, values)(store_of(cells, Symbolic(values, _)) = map::from_list(list::zip(cells, values)));

// `some` state for the valuations that a store takes where a formula holds, or `none` if there are none.
state_of := proc(cells, store, p, prover)(
  if ~solver::satisfiable(prover, p) then return none;
  let contents := list::map(cells, proc(cell)(lower::content(store, cell)));
  if is_value(contents) then return some(Symbolic(contents, true));
  let (values, renaming, equations) := abstracted(cells, contents);
  let (joined, own) := (substitute(and(p, equations), renaming), formula::variables(values));
  let constraint := eliminate(list::filter(formula::variables(joined), proc(x)(~list::contains(own, x))), joined);
  while known_values(constraint) is ?known & known != {} do (
    values := substitute(values, known);
    constraint := tidy(substitute(constraint, known))
  );
  some(named(values, essential(constraint, prover)))
);

// The contents with a variable `Variable(Fresh(place), type)` at each unknown place, and what the variables stand for:
// a renaming where a variable was there already, and equations elsewhere.
abstracted := proc(cells, contents)(
  let (renaming, equations) := (table::new(), array::new(0, 0));
  let abstract := proc(e, name, type)(
    let inner := proc(parts, part_types)(list::map(list::enumerate(list::zip(parts, part_types)), rs(k, part, t)(
      (k, (part, t)) = abstract(part, Item(name, k), t),
    )));
    if is_value(e) then return e;
    if is_list(e) & type is List(?element, _) then return inner(e, list::map(e, proc(_)(element)));
    if types::is_tuple(e) & type is Tuple(?parts) then return types::tuple(inner(term::args(e), parts));
    if e is Store(_, _, _) & type is Array(?index, ?element) then
      return term::build(Store, inner(term::args(e), [type, index, element]));
    let x := Variable(Fresh(name), type);
    if ~(e is Variable(_, $type) & table::insert(renaming, e, x)) then array::push(equations, equal(x, e));
    x
  );
  let values := list::map(list::zip(cells, contents), rs(name, type, e)(
    (Variable(name, type), e) = abstract(e, name, type),
  ));
  (values, map::from_list(table::entries(renaming)), all(array::to_list(equations)))
);

known_values := proc(p)(map::from_list(list::filter(map::entries(assume({}, p)), rs(x)((x, _) = x is Variable(_, _)))));

// Drops each conjunct that follows from the others.
essential := proc(p, prover)(
  let (kept, left) := ([], conjuncts(p));
  while left is [?q, ..?rest] do (
    if solver::solve(prover, all([not(q), ..kept ++ rest])) != Unsat then kept := [q, ..kept];
    left := rest
  );
  all(list::reverse(kept))
);

named := proc(values, constraint)(
  let (names, hidden) := ({}, 0);
  for x in formula::variables([values, constraint]) do case x of (
    Variable(Fresh(?name), ?type) = (names := map::put(names, x, Variable(name, type))),
    Variable(_, ?type) = (names := map::put(names, x, Variable(Hidden(hidden), type)); hidden := hidden + 1),
  );
  Symbolic(substitute(values, names), all(list::sort(conjuncts(substitute(constraint, names)))))
);

/// The constraint of a state, with its hidden variables quantified.
export closed_constraint := rs(p)(
  Symbolic(_, p) = formula::exists(list::filter(formula::variables(p), proc(x)(x is Variable(Hidden(_), _))), p),
);

/// A state as a formula over the cells.
export formula_of := proc(cells, state)(
  let Symbolic(values, constraint) := state;
  let p := and(formula::equal_lists(cells, values), constraint);
  formula::exists(list::filter(formula::variables(p), proc(x)(~list::contains(cells, x))), p)
);

/// `some` state of all the initial valuations of a model, or `none`.
export initial_state := proc(model, prover)(
  state_of(lower::all_cells(model), lower::initial_store(model), lower::initial_condition(model), prover)
);

/// The strongest postcondition: `some` state of all that a transition can lead to from a store under a constraint, or
/// `none`.
export forward := proc(cells, store, constraint, step, prover)(
  let guard := substitute(transition::fires(step), store);
  if guard == false then return none;
  let after := map::merge(store, map::map_values(transition::updates_of(step), proc(e)(substitute(e, store))));
  state_of(cells, after, and(constraint, guard), prover)
);

/// The formula for the states from which a transition can lead to one where `p` holds.
export backward := proc(step, p)(
  let unknowns := transition::unknowns(step);
  formula::exists(
    unknowns, eliminate(unknowns, and(transition::fires(step), substitute(p, transition::updates_of(step)))),
  )
);

/// A trace along a list of `(transition, whether it fails)` from an initial state, after which `condition` holds. Each
/// valuation of a state has a predecessor in the state before, so they are chosen from the last backwards, and
/// replayed.
export realise := proc(model, path, condition, prover)(
  let cells := lower::all_cells(model);
  let present := rs(x)(some(x) = x, none = raise(GaveUp("a symbolic trace has no concrete instance")));
  let solution := proc(state, p)(
    let Symbolic(values, constraint) := state;
    let found := present(solver::solution(prover, and(constraint, substitute(p, store_of(cells, state)))));
    (found, map::from_list(list::zip(cells, solver::value_under(found, values))))
  );
  let (state, sources) := (present(initial_state(model, prover)), []);
  for (step, failing) in path do (
    let Symbolic(_, constraint) := state;
    sources := [(state, step, failing), ..sources];
    if ~failing then state := present(forward(cells, store_of(cells, state), constraint, step, prover))
  );
  let (_, last) := solution(state, condition);
  let (now, steps) := (last, []);
  for (source, step, failing) in sources do (
    let updates := transition::updates_of(step);
    let arrives := all(list::map(cells, proc(cell)(equal(lower::content(updates, cell), map::at(now, cell)))));
    let (found, before) := solution(
      source, if failing then transition::fails(step) else and(arrives, transition::fires(step)),
    );
    steps := [(solver::value_under(found, transition::label_of(step)), if failing then Failed else now), ..steps];
    now := before
  );
  if ~solver::satisfiable(prover, substitute(condition, last)) then
    raise(GaveUp("a trace was found that could not be replayed"));
  trace::replayed(model, prover, now, steps)
);

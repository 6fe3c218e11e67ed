// Symbolic states and the predicate transformers.
//
// A state is `Symbolic(values, constraint)`, with an expression for each cell. It stands for the valuations that the
// values take where the constraint holds. What is known stays a value, and a list of known length stays a list. Every
// other place holds a variable of its own, named after the place. `Hidden` variables occur in the constraint alone.
strict;
marks Symbolic, Variable, Item, Hidden, Fresh, Initial, Tuple, List, Array, Store, Unsat, Instance;
marks Failed, GaveUp;
import "types.apl" as types;
import "typing.apl"::{type_of};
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

/// `some` state for the valuations that a store takes where a formula holds, or `none` if there are none.
export state_of := proc(cells, store, p, prover)(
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

/// What `init` and the declared values say of the cells without a declared value.
export initial_condition := proc(model)(
  lower::holds(map::at(model, Initial), lower::context({}, lower::initial_store(model), false))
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

/// A trace along a list of `(transition, whether it fails)` from an initial state, after which `condition` holds. It is
/// found by one query about the whole path, and replayed.
export realise := proc(model, path, condition, prover)(
  let cells := lower::all_cells(model);
  let contents := proc(store)(list::map(cells, proc(cell)(lower::content(store, cell))));
  let store := lower::initial_store(model);
  let (start, demands, steps) := (contents(store), [initial_condition(model)], []);
  for (k, (step, failing)) in list::enumerate(path) do (
    let given := map::merge(store, formula::renaming(transition::unknowns(step), k));
    let Instance(name, arguments) := transition::label_of(step);
    demands := [substitute(if failing then transition::fails(step) else transition::fires(step), given), ..demands];
    if ~failing then (
      let after := map::merge(store, map::map_values(transition::updates_of(step), proc(e)(substitute(e, given))));
      let (values, equations) := named_apart(cells, contents(after), k);
      demands := [equations, ..demands];
      store := map::from_list(list::zip(cells, values))
    );
    steps := [(name, substitute(arguments, given), if failing then Failed else contents(store)), ..steps]
  );
  let values := case solver::solution(prover, all(list::reverse([substitute(condition, store), ..demands]))) of (
    some(?found) = found,
    none         = raise(GaveUp("a symbolic trace has no concrete instance")),
  );
  let valuation := proc(e)(map::from_list(list::zip(cells, solver::value_under(values, e))));
  let run := trace::replayed(model, prover, valuation(start), list::map(list::reverse(steps), rs(name, arguments, next)(
    (name, arguments, next) =
      (Instance(name, solver::value_under(values, arguments)), if next == Failed then next else valuation(next)),
  )));
  if ~solver::satisfiable(prover, substitute(condition, trace::last_valuation(run))) then
    raise(GaveUp("a trace was found that could not be replayed"));
  run
);

// Naming each computed value keeps the formula of a path from growing exponentially. Arrays keep their expressions,
// since solvers are asked only for the elements that are read.
named_apart := proc(cells, contents, k)(
  let pairs := list::map(list::zip(cells, contents), rs(cell, e)(
    is_value(e) | e is Variable(_, _) | is_list(e) | type_of(cell) is Array(_, _) -> (cell, e) = (e, true),
    (cell, e) = (formula::renamed(cell, k), equal(formula::renamed(cell, k), e)),
  ));
  (list::map(pairs, rs(e)((e, _) = e)), all(list::map(pairs, rs(p)((_, p) = p))))
);

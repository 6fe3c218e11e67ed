// Symbolic states and the predicate transformers.
//
// A state is `Symbolic(values, constraint)`, with an expression for each variable of the system, or
// *cell*. It stands for the valuations that the values take where the constraint holds. What is known stays a value,
// and a list of known length stays a list. Every other place holds a variable of its own, named after the place.
// `Hidden` variables occur in the constraint alone.
strict;
import "../../model/expression.apl"::{Expr, Type, Variable, is_next};
import "../../model/system.apl"::{Action, Ending, Step, System, Trace};
import "../../model/types.apl" as types;
import "../../model/formula.apl" as formula;
import "../../model/formula.apl"::{all, and, conjuncts, equal, is_value, not, substitute};
import "../../model/simplify.apl"::{assume};
import "../../model/actions.apl"::{breaking, fires, label_for, unknowns};
import "../../solve/finite.apl"::{Solution};
import "../../solve/solver.apl" as solver;
import "../../solve/solver.apl"::{Solver, Surrender};
import "../explicit/machine.apl"::{replayed};
import "../explicit/partial.apl"::{is_choice};
import "eliminate.apl"::{eliminate, tidy};

export sort SymbolicState = `Symbolic`(List[Expr], Expr);

/// What the cells hold. One that is left out stands for itself.
export sort Store = Map[Variable, Expr];

/// The names of the variables that a state has of its own.
export sort Place = `Item`(Any, Int) | `Hidden`(Int) | `Fresh`(Any);

/// Whether the transformers say all that a system does: its actions assign, and nothing else restricts a step.
export is_plain := proc(system: System): Bool (
  let is_assigned := proc(e)(~is_choice(e) & ~list::any(formula::variables(e), is_next));
  [system#inputs, system#invariants, system#constraints] == [[], [], []] & system#definitions == {}
    & is_value(map::values(system#starts))
    & list::all(system#actions, proc(a)(list::all(map::values(a#updates), is_assigned)))
);

/// The store of a state.
export store_of := proc(cells: List[Variable], Symbolic(values, _)): Store (map::from_list(list::zip(cells, values)));

// `some` state for the valuations that a store takes where a formula holds, or `none` if there are none.
state_of := proc(cells: List[Variable], store: Store, p: Expr, prover: Solver): Option[SymbolicState] (
  if ~solver::satisfiable(prover, p) then return none;
  let contents := [map::get_or(store, cell, cell) for cell in cells];
  if is_value(contents) then return some(Symbolic(contents, true));
  let (values, renaming, equations) := abstracted(cells, contents);
  let (joined, own) := (substitute(and(p, equations), renaming), formula::variables(values));
  let constraint := eliminate([x for x in formula::variables(joined) if ~list::contains(own, x)], joined);
  while known_values(constraint) is ?known & known != {} do (
    values := substitute(values, known);
    constraint := tidy(substitute(constraint, known))
  );
  some(named(values, essential(constraint, prover)))
);

// The contents with a variable `Variable(Fresh(place), type)` at each unknown place, and what the variables stand for:
// a renaming where a variable was there already, and equations elsewhere.
abstracted := proc(cells: List[Variable], contents: List[Expr]): (List[Expr], Store, Expr) (
  let (renaming, equations) := (table::new(), array::new(0, 0));
  let abstract := proc(e, name, type)(
    let inner := proc(parts, part_types)(
      [abstract(part, Item(name, k), t) for (k, (part, t)) in list::enumerate(list::zip(parts, part_types))]
    );
    if is_value(e) then return e;
    if is_list(e) & type is List(?element, _) then return inner(e, [element for _ in e]);
    if types::is_tuple(e) & type is Tuple(?parts) then return types::tuple(inner(term::args(e), parts));
    if e is Store(_, _, _) & type is Array(?index, ?element) then
      return term::build(Store, inner(term::args(e), [type, index, element]));
    let x := Variable(Fresh(name), type);
    if ~(e is Variable(_, $type) & table::insert(renaming, e, x)) then array::push(equations, equal(x, e));
    x
  );
  let values := [abstract(e, name, type) for (Variable(name, type), e) in list::zip(cells, contents)];
  (values, map::from_list(table::entries(renaming)), all(array::to_list(equations)))
);

known_values := proc(p: Expr): Store ({x: value for (x, value) in assume({}, p) if x is Variable(_, _)});

// Drops each conjunct that follows from the others.
essential := proc(p: Expr, prover: Solver): Expr (
  let (kept, left) := ([], conjuncts(p));
  while left is [?q, ..?rest] do (
    if solver::solve(prover, all([not(q), ..kept ++ rest])) != Unsat then kept := [q, ..kept];
    left := rest
  );
  all(list::reverse(kept))
);

named := proc(values: List[Expr], constraint: Expr): SymbolicState (
  let (names, hidden) := ({}, 0);
  for x in formula::variables([values, constraint]) do case x of (
    Variable(Fresh(?name), ?type) = (names := map::put(names, x, Variable(name, type))),
    Variable(_, ?type)            = (names := map::put(names, x, Variable(Hidden(hidden), type)); hidden := hidden + 1),
  );
  Symbolic(substitute(values, names), all(list::sort(conjuncts(substitute(constraint, names)))))
);

/// The constraint of a state, with its hidden variables quantified.
export closed_constraint := proc(Symbolic(_, p)): Expr (
  formula::exists([x for x in formula::variables(p) if x is Variable(Hidden(_), _)], p)
);

/// A state as a formula over the cells.
export formula_of := proc(cells: List[Variable], Symbolic(values, constraint)): Expr (
  let p := and(formula::equal_lists(cells, values), constraint);
  formula::exists([x for x in formula::variables(p) if ~list::contains(cells, x)], p)
);

/// `some` state of all the initial valuations of a system, or `none`.
export initial_state := proc(system: System, prover: Solver): Option[SymbolicState] (
  state_of(system#variables, system#starts, substitute(all(system#initial), system#starts), prover)
);

/// The strongest postcondition: `some` state of all that an action can lead to from a store under a constraint, or
/// `none`.
export forward := proc(
  cells: List[Variable], store: Store, constraint: Expr, a: Action, prover: Solver,
): Option[SymbolicState] (
  let guard := substitute(fires(a), store);
  if guard == false then return none;
  let after := map::merge(store, {cell: substitute(e, store) for (cell, e) in a#updates});
  state_of(cells, after, and(constraint, guard), prover)
);

/// The formula for the states from which an action can lead to one where `p` holds.
export backward := proc(a: Action, p: Expr): Expr (
  formula::exists(unknowns(a), eliminate(unknowns(a), and(fires(a), substitute(p, a#updates))))
);

/// A trace along a list of `(action, whether it breaks)` from an initial state, after which `condition` holds. Each
/// valuation of a state has a predecessor in the state before, so they are chosen from the last backwards, and
/// replayed.
export realise := proc(system: System, path: List[(Action, Bool)], condition: Expr, prover: Solver): Trace (
  let cells := system#variables;
  let present := rs(x)(some(x) = x, none = raise(GaveUp("a symbolic trace has no concrete instance")));
  // Values for the cells in a state where a formula holds, and for some of its other variables.
  let solution := proc(state, p, others)(
    let Symbolic(values, constraint) := state;
    let found := present(solver::solution(prover, and(constraint, substitute(p, store_of(cells, state)))));
    let valued := proc(keys, expressions)(map::from_list(list::zip(keys, solver::value_under(found, expressions))));
    (valued(cells, values), valued(others, others))
  );
  let (state, sources) := (present(initial_state(system, prover)), []);
  for (a, is_broken) in path do (
    let Symbolic(_, constraint) := state;
    sources := [(state, a, is_broken), ..sources];
    if ~is_broken then state := present(forward(cells, store_of(cells, state), constraint, a, prover))
  );
  let (last, _) := solution(state, condition, []);
  let (now, steps, ending) := (last, [], stops);
  for (source, a, is_broken) in sources do (
    let arrives := all([equal(map::get_or(a#updates, cell, cell), now#(cell)) for cell in cells]);
    let (before, chosen) := solution(source, if is_broken then breaking(a) else and(arrives, fires(a)), unknowns(a));
    if is_broken then ending := breaks(label_for(a, chosen), chosen)
    else steps := [Step{label: label_for(a, chosen), chosen, state: now}, ..steps];
    now := before
  );
  if ~solver::satisfiable(prover, substitute(condition, last)) then
    raise(GaveUp("a trace was found that could not be replayed"));
  replayed(system, Trace{start: now, steps, ending}, prover)
);

// The built-in solver: formulas whose variables have finite types, as binary decision diagrams.
strict;
import "../bdd/cost.apl" as cost;
import "../model/expression.apl"::{Expr, State, Variable};
import "../model/types.apl"::{is_finite};
import "../model/formula.apl" as formula;
import "encode.apl"::{encoded, is_valid};
import "order.apl"::{interleaved};
import "diagrams.apl"::{allocated, picked};

/// What a solver says of a formula.
export sort Solution = `Sat`(State | `Unknown`(String)) | `Unsat` | `Unknown`(String);

/// Whether the built-in solver can decide a formula.
export can_decide := proc(p: Expr): Bool (list::all(all_variables(p), rs(type)(Variable(_, type) = is_finite(type))));

// The free and the bound variables. Indices come first, so that a diagram decides them before what they select.
all_variables := proc(p: Expr): List[Variable] (
  let (seen, indices, others) := (table::new(), table::new(), table::new());
  let visit := proc(e)(if table::insert(seen, e, ()) then (
    if e is Pick(?position, _) then for x in formula::variables(position) do table::insert(indices, x, ());
    if e is Variable(_, _) then table::insert(others, e, ()) else for part in formula::children(e) do visit(part)
  ));
  visit(p);
  list::unique(table::keys(indices) ++ table::keys(others))
);

/// The least values of the free variables that satisfy a formula. It gives up if a given `effort` is not enough.
export solve := proc(p: Expr, effort: Option[Int]): Solution (
  let manager := bdd::manager();
  let decide := proc()(solved(p, manager));
  case if effort is some(?steps) then cost::within(manager, steps, decide) else some(decide()) of (
    some(?solution) = solution,
    none            = Unknown("the decision diagrams grew too large"),
  )
);

solved := proc(p: Expr, manager: Handle): Solution (
  let encoding := allocated(manager, interleaved(all_variables(p), [p]), proc(_)(false));
  let free := formula::variables(p);
  let solutions := bdd::all([is_valid(encoding, x) for x in free]);
  for q in formula::conjuncts(p) do if solutions != false then solutions := bdd::and(solutions, encoded(encoding, q));
  if solutions == false then Unsat else Sat(picked(encoding, solutions, free))
);

/// Whether some values of its free variables satisfy a formula.
export is_satisfiable := proc(p: Expr): Bool (solve(p, none) != Unsat);

// Decides formulas: with the built-in solver where the types are finite, and otherwise with z3 or cvc5. An answer is
// `Sat(values)`, `Unsat` or `Unknown(why)`. Values that cannot be written are `Unknown(why)` too.
strict;
marks Sat, Unsat, Unknown, GaveUp, Solver, Named, Installed, rejected;
import "../table/cache.apl"::{cached};
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl" as formula;
import "simplify.apl"::{simplify};
import "finite.apl" as finite;
import "tables.apl" as tables;
import "smt.apl" as smt;

MISSING := "unbounded types need an SMT solver: install z3 or cvc5, or name one with --solver";

// The steps that the built-in solver may take before an installed one is asked. Diagrams of wide products are huge.
FIRST_EFFORT := 2^20;
LEAST_EFFORT := 2^15;

// The sizes of the tables that are tried for an array.
TABLE_SIZES := [0, 1, 2, 4, 8, 16];

/// A solver. With `some(program)` every formula goes to that program, which has `seconds` to answer each. It raises
/// `rejected(why)` if there is no such program.
export new := proc(program, seconds)(
  let outside := case program of (
    process::find(name) != none -> some(?name) = Named(smt::session(name, seconds)),
    some(?name) = raise(rejected("the solver `" ++ name ++ "` was not found; install z3 or cvc5, or give its path")),
    list::find(["z3", "cvc5"], proc(name)(process::find(name) != none)) is some(?found) -> none =
      Installed(smt::session(found, seconds), array::new(1, FIRST_EFFORT)),
    none = none,
  );
  Solver(outside, table::new())
);

/// Whether a formula has a solution. The values of `Sat` may leave out variables that do not matter.
export solve := rs(outside, answers, p)(
  solve(Solver(outside, answers), p) = cached(answers, p, proc()(decided(outside, simplify(p, true)))),
);

decided := rs(talk, effort, p)(
  decided(_, true)        = Sat({}),
  decided(_, false)       = Unsat,
  decided(Named(talk), p) = smt::ask(talk, p),
  decided(none, p)        = if finite::can_decide(p) then finite::solve(p, none) else Unknown(MISSING),
  decided(Installed(talk, effort), p) = if finite::can_decide(p) then by_either(talk, effort, p) else smt::ask(talk, p),
);

// The built-in solver gets less effort each time that the other one does better, and more each time that it does not.
by_either := proc(talk, effort, p)(
  let (allowed, quick) := (array::get(effort, 0), finite::solve(p, some(array::get(effort, 0))));
  if ~(quick is Unknown(_)) then return quick;
  case smt::ask(talk, p) of (
    system::stopped() == none -> Unknown(_) = (array::set(effort, 0, 16 * allowed); finite::solve(p, none)),
    ?answer = (array::set(effort, 0, math::max(math::div(allowed, 2), LEAST_EFFORT)); answer),
  )
);

/// `some(values)` or `none`. It raises `GaveUp(why)` if the solver cannot tell.
export solution := proc(solver, p)(
  if ~satisfiable(solver, p) then return none;
  let Sat(values) := solve(solver, p);
  if list::any(formula::variables(p), tables::is_array) & ~is_solution(solver, p, values)
  then some(in_tables(solver, p))
  else if values is Unknown(?why) then raise(GaveUp(why))
  else some(values)
);

is_solution := proc(solver, p, values)(
  ~(values is Unknown(_)) & list::all(map::entries(values), rs(x, value)(
    (x, value) = types::contains(type_of(x), value),
  )) & solve(solver, value_under(values, p)) is Sat(_)
);

in_tables := proc(solver, p)(
  for size in TABLE_SIZES do (
    let (q, finish) := tables::tabulated(p, size);
    if solution(solver, q) is some(?values) then return map::merge(values, finish(proc(e)(value_under(values, e))))
  );
  raise(GaveUp("a state was found in which too many locations differ to write it down"))
);

/// Whether a formula has a solution. It raises `GaveUp(why)` if the solver cannot tell.
export satisfiable := proc(solver, p)(
  if p == true | p == false then p
  else case solve(solver, p) of (Sat(_) = true, Unsat = false, Unknown(?why) = raise(GaveUp(why)))
);

/// The value of an expression under a solution.
export value_under := proc(values, e)(
  let complete := list::map(formula::variables(e), proc(x)((x, map::get_or(values, x, types::default(type_of(x))))));
  formula::substitute(e, map::from_list(complete))
);

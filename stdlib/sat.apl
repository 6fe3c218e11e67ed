// An incremental SAT solver. Its literals are those of a graph of the module `aig`, so a clause may mention any gate.
//
// A *budget* is `none`, or about how much `effort` a question may take. Limits and Ctrl-C stop a question too.
// A solver keeps the gates of every question, and each solution gives them values. So after many unrelated questions a
// new solver is quicker.
strict;
import aig::{Literal};

/// Whether there is a solution. It is `unknown` if the budget ran out.
export sort Answer = Bool | unknown;

/// `new(graph)`: a solver with no clauses. The graph may go on growing, and may have other solvers.
export new: (Handle) -> Handle := native::sat::new;

/// `add(solver, clause)`: from now on, one of the listed literals must be true.
export add: (Handle, List[Literal]) -> () := native::sat::add;

/// `solve(solver, assumptions, budget)`: whether the clauses and all the listed literals can be true together.
export solve := proc(solver: Handle, assumptions: List[Literal], budget: Int | none): Answer (
  native::sat::solve(solver, assumptions, none, budget)
);

/// `solve_with(solver, assumptions, clause, budget)`: the same, with one more clause for this question alone.
export solve_with: (Handle, List[Literal], List[Literal], Int | none) -> Answer := native::sat::solve;

/// `solution(solver, literals)`, after the answer `true`: each input that the literals read, oldest first, and negated
/// if the solution makes it false. `aig::values` takes such a list.
export solution: (Handle, List[Literal]) -> List[Literal] := native::sat::solution;

/// `core(solver)`, after the answer `false`: those of the assumptions that were needed for it, in the same order.
export core: (Handle) -> List[Literal] := native::sat::core;

/// `effort(solver)`: the work that it has done so far. Unlike a time, it is the same in every run.
export effort: (Handle) -> Int := native::sat::effort;

test "answers, solutions and cores agree with a truth table" (
  random::trials(150, proc(generator)(
    let (graph, signed) := (aig::new(), proc(f)(if random::chance(generator, 1 / 2) then aig::not(f) else f));
    let (inputs, solver) := ([aig::input(graph) for _ in 1..5], new(graph));
    let (gates, clauses) := (inputs, []);
    for _ in 1..20 do (
      let (recent, any) := (gates#(random::int(generator, 0, 2)), random::choose(generator, gates));
      gates := [aig::and(graph, signed(recent), signed(any)), ..gates]
    );
    let some_of := proc(count)([signed(random::choose(generator, gates)) for _ in 1..count]);
    let meets := proc(given, wanted)(
      list::all(wanted, proc(clause)(list::contains(aig::values(graph, clause, given), true)))
    );
    let rows := list::product([[x, aig::not(x)] for x in inputs]);
    for _ in 1..4 do (
      clauses := [some_of(3), ..clauses];
      add(solver, clauses#(0));
      let (assumptions, passing) := (some_of(2), some_of(2));
      let with := proc(units)([passing, ..[[f] for f in units] ++ clauses]);
      if solve_with(solver, assumptions, passing, none) then assert(meets(solution(solver, inputs), with(assumptions)))
      else assert(~list::any(rows, proc(row)(meets(row, with(core(solver))))))
    )
  ));
);

test "a budget ends a hard question, and loses nothing" (
  let graph := aig::new();
  let (solver, pigeons) := (new(graph), [[aig::input(graph) for _ in 1..6] for _ in 1..7]);
  for holes in pigeons do add(solver, holes);
  for these in pigeons do for those in pigeons do
    if these != those then for (f, g) in list::zip(these, those) do add(solver, [aig::not(f), aig::not(g)]);
  assert(solve(solver, [], 100) == unknown & effort(solver) < 2000 & solve(solver, [], none) == false);
  assert(system::error_of(proc()(solution(solver, [aig::TRUE]))) != none);
);

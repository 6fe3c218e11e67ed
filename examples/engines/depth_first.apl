// An engine for both formats: a depth-first search, which leaves to BDDs what reachable states cannot decide.
//
//   aplan vfs check examples/protocols/philosophers.bp --engine examples/engines/depth_first.apl
//   aplan smv check examples/smv/mutex.smv --engine examples/engines/depth_first.apl
strict;
import model::{Answer, Property, State, Step, System};

MOST_STATES := 100000;

/// Calls `visit(start, steps)` with a run to each reachable state, and says whether it has come to them all.
search := proc(system: System, visit: (State, List[Step]) -> Any): Bool (
  let (seen, waiting) := (table::new(), [(start, start, []) for start in model::starts(system)]);
  while waiting is [(?start, ?state, ?backwards), ..?rest] do (
    waiting := rest;
    if table::size(seen) == MOST_STATES then return false;
    if table::insert(seen, state, ()) then (
      visit(start, list::reverse(backwards));
      waiting := [(start, step#state, [step, ..backwards]) for step in model::steps(system, state)] ++ rest
    )
  );
  true
);

export check := proc(system: System, properties: List[Property], options: Map[Symbol, Any]): List[Answer] (
  let (ours, others) := list::partition(properties, proc(p)(model::is_safety(system, p)));
  let answers := table::new();
  for (p, answer) in list::zip(others, model::ask("bdd", system, others, options)) do table::put(answers, p, answer);
  let is_whole := search(system, proc(start, steps)(
    for p in ours do
      if ~table::has(answers, p) & model::refutation(system, p, start, steps) is some(?answer) then
        table::put(answers, p, answer)
  ));
  let otherwise := if is_whole then model::SHOWN else model::undecided("there are more than \(MOST_STATES) states");
  [table::get_or(answers, p, otherwise) for p in properties]
);

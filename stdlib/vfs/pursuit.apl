// Looks for a run that meets a script, step by step. It works on symbolic states, so that whatever the script leaves
// open, an argument or an initial value, stays open.
strict;
marks Job, Report, Script, Protocol, Transition, Effect;
marks Symbolic, Result, Finding, Trace, Failed, GaveUp, scenario, holds, fails, unknown, depth;
import "../report/text.apl"::{counted};
import "formula.apl"::{and, substitute};
import "lower.apl" as lower;
import "transition.apl" as transition;
import "transformer.apl" as transformer;
import "symbolic.apl"::{subsumption};
import "solver.apl"::{satisfiable};
import "trace.apl" as trace;
import "show.apl" as show;

/// The job (limits.apl) that reports on a list of `(name, model, function that gives a script)`, with some warnings. A
/// script is `Script(start, moves, remaining, explain)`:
///
///   start                        the progress made before the first step
///   moves(store, progress)       the steps to try, as `(transition, whether it is to fail, progress after it)`
///   remaining(progress)          how much of the script is left; 0 when it is met
///   explain(store, p, progress)  lines that say why nothing goes further from a store under the constraint `p`
export pursuing := proc(tasks, warnings, solver, options)(
  let (results, numbered) := (table::new(), list::enumerate(tasks));
  Job(
    proc()(for (k, (name, model, script)) in numbered do table::put(results, k,
      try searched(model, name, script(), solver, map::get_or(options, depth, -1))
      catch (GaveUp(?why) = Result(scenario, name, unknown, some(why), []))
    )),
    proc(limit)(Report([], list::map(numbered, rs(k, name)(
      (k, (name, _, _)) = table::get_or(results, k, Result(scenario, name, unknown, limit, [])),
    )), warnings)),
  )
);

searched := proc(model, name, script, solver, bound)(
  let (Script(start, moves, remaining, explain), cells) := (script, lower::all_cells(model));
  let (seen, mergers) := (table::new(), rules::memo(proc(_)(subsumption(solver, false))));
  let discover := proc(state, progress, way)(
    if state == Failed | mergers(progress)(state) == state then table::insert(seen, (state, progress), way)
  );
  let run_to := proc(node)(
    let path := [];
    while table::value_at(seen, node) is (?previous, ?step, _) & previous >= 0 do (
      path := [step, ..path];
      node := previous
    );
    transformer::realise(model, path, true, solver)
  );
  case transformer::initial_state(model, solver) of (
    some(?state) = discover(state, start, (-1, none, 0)),
    none = return Result(
      scenario, name, fails, none, [Finding(["no initial state has these values"], Trace({}, []), [], [])],
    ),
  );
  let (next, furthest, least, cut) := (0, 0, remaining(start), false);
  while next < table::size(seen) do (
    let ((state, progress), (_, _, length)) := (table::key_at(seen, next), table::value_at(seen, next));
    if remaining(progress) == 0 then return Result(scenario, name, holds, none, [Finding([], run_to(next), [], [])]);
    if length == bound then cut := true
    else if state is Symbolic(_, ?constraint) then (
      if remaining(progress) < least then (furthest := next; least := remaining(progress));
      let store := transformer::store_of(cells, state);
      for (step, failing, later) in moves(store, progress) do (
        let target := if ~failing then transformer::forward(cells, store, constraint, step, solver)
          else if satisfiable(solver, and(constraint, substitute(transition::fails(step), store))) then some(Failed)
          else none;
        if target is some(?reached) then discover(reached, later, (next, (step, failing), length + 1))
      )
    );
    next := next + 1;
    if next % 64 == 0 then io::progress(counted(next, "state"))
  );
  if cut then return Result(scenario, name, unknown, some(string::concat(["the search stopped at depth ", bound])), []);
  let (stuck, progress) := table::key_at(seen, furthest);
  let Symbolic(_, constraint) := stuck;
  let lines := explain(transformer::store_of(cells, stuck), constraint, progress);
  Result(scenario, name, fails, none, [Finding(lines, run_to(furthest), [], [("stopped", list::get(lines, 0))])])
);

/// A transition that happens only where a formula over the old state and its choices holds.
export restricted := rs(label, parameters, enabled, fault, choices, constraint, updates, p)(
  restricted(Transition(label, parameters, enabled, fault, Effect(choices, constraint, updates)), p) =
    Transition(label, parameters, enabled, fault, Effect(choices, and(constraint, p), updates)),
);

/// `some(text)` if an instance cannot fire from a store where `given` holds, or else `none`.
export obstacle := proc(protocol, arguments, store, given, solver)(
  let (Protocol(_, _, _, pre, _, _), step) := (protocol, transition::of_instance(protocol, arguments, store));
  let label := show::expression(transition::label_of(step));
  let scene := transition::scene_of(protocol, arguments, store, false);
  if trace::false_conjunct(pre, scene, given, solver) is some((_, ?text)) then some(label ++ " needs " ++ text)
  else if satisfiable(solver, and(given, transition::fires(step))) then none
  else case transition::why_it_fails(protocol, arguments, store, proc(p)(satisfiable(solver, and(given, p)))) of (
    some(?why) = some(label ++ " fails: " ++ why),
    none       = some(label ++ " fails"),
  )
);

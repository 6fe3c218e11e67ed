// Checks that explore nothing: safety by induction, and then consistency and completeness under what has been proved.
// The parameters of the protocols stay variables, so one query covers all their instances. check.apl describes reports.
strict;
marks Report, Result, Finding, Trace, After, Instance, Properties, Protocols, Protocol, GaveUp, Unsat, rejected;
marks safety, consistency, completeness, holds, fails, unknown;
import "formula.apl"::{all, and, not, substitute};
import "lower.apl" as lower;
import "lower.apl"::{meaning};
import "transition.apl" as transition;
import "solver.apl" as solving;
import "engine.apl"::{solver_for};
import "check.apl"::{limited, valuation, violation};
import "consistency.apl"::{overlaps};
import "completeness.apl"::{gaps};
import "show.apl" as show;
import "trace.apl" as trace;

/// The report of the three checks. What a limit leaves undone is `unknown`.
export run := proc(model, options)(
  let (solver, results) := (solver_for(options), table::new());
  let properties := list::filter_map(map::at(model, Properties), rs(name, p)(
    (safety, name, p) = some((name, p)),
    _ = none,
  ));
  let found := {consistency: array::new(0, 0), completeness: array::new(0, 0)};
  let limit := limited(proc()(
    if solving::solve(solver, lower::initial_condition(model)) == Unsat then
      raise(rejected("no state satisfies `init`"));
    let assumed := induction(model, properties, solver, results);
    for (kind, queries) in [(consistency, overlaps), (completeness, gaps)] do (
      let (doubt, findings) := (none, map::at(found, kind));
      for query in queries(model, assumed, solver) do (
        io::progress("checking " ++ term::name(kind));
        try (if query() is some(?finding) then array::push(findings, finding)) catch (
          GaveUp(?why) = (doubt := some(why)),
        )
      );
      table::put(results, kind, Result(kind, kind, if doubt == none then holds else unknown, doubt, []))
    )
  ));
  let reported := proc(kind, name)(case array::to_list(map::get_or(found, kind, array::new(0, 0))) of (
    []        = table::get_or(results, name, Result(kind, name, unknown, limit, [])),
    ?findings = Result(kind, name, fails, none, findings),
  ));
  let safeties := list::map(properties, rs(name)((name, _) = reported(safety, name)));
  Report([], [reported(consistency, consistency), reported(completeness, completeness), ..safeties], [])
);

// Records a result for each property, and gives the conjunction of those proved: the greatest set of them that holds
// initially and that every protocol keeps.
induction := proc(model, properties, solver, results)(
  let steps := list::map(map::at(model, Protocols), proc(protocol)(
    let Protocol(_, parameters, _, _, _, _) := protocol;
    transition::of_instance(protocol, parameters, {})
  ));
  let surviving := proc(candidates, objection)(list::filter(candidates, rs(name, p)((name, p) = (
    io::progress("proving " ++ term::name(name));
    case (try objection(p) catch (GaveUp(?why) = some((unknown, some(why), [])))) of (
      none = true,
      some((?verdict, ?why, ?findings)) = (
        table::put(results, name, Result(safety, name, verdict, why, findings));
        false
      ),
    )
  ))));
  let (candidates, earlier, assumed) := (surviving(properties, proc(p)(false_initially(model, p, solver))), none, true);
  while candidates != earlier do (
    let hypothesis := all(list::map(candidates, rs(p)((_, p) = meaning(p))));
    earlier := candidates;
    candidates := surviving(candidates, proc(p)(broken(model, steps, hypothesis, p, solver)));
    assumed := hypothesis
  );
  for (name, _) in candidates do table::put(results, name, Result(safety, name, holds, none, []));
  assumed
);

false_initially := proc(model, p, solver)(
  let given := lower::initial_store(model);
  case solving::solution(solver, and(lower::initial_condition(model), substitute(not(meaning(p)), given))) of (
    none = none,
    some(?values) = (
      let start := valuation(model, map::merge(values, given));
      some((fails, none, [Finding([violation(p, start, solver)], Trace(start, []), [], [])]))
    ),
  )
);

broken := proc(model, steps, hypothesis, p, solver)(
  for step in steps do (
    let (updates, Instance(name, parameters)) := (transition::updates_of(step), transition::label_of(step));
    let after := substitute(meaning(p), updates);
    if after != meaning(p)
        & solving::solution(solver, all([transition::fires(step), not(after), hypothesis])) is some(?values) then (
      let (start, label) := (valuation(model, values), Instance(name, solving::value_under(values, parameters)));
      let next := map::merge(start, map::map_values(updates, proc(e)(
        trace::closed_value(solving::value_under(values, e), solver)
      )));
      let why := "it is not inductive: " ++ show::expression(label)
        ++ " breaks it from a state that may be unreachable";
      return some(
        (unknown, some(why), [Finding([violation(p, next, solver)], Trace(start, [(label, After(next))]), [], [])])
      )
    )
  );
  none
);

// Checks that explore nothing: safety and range by induction, and then consistency and completeness under what has been
// proved. check.apl describes reports.
strict;
marks Job, Report, Result, Final, GaveUp, Unsat, rejected;
marks safety, range, consistency, completeness, holds, fails, unknown;
import "formula.apl"::{and, not, variables};
import "lower.apl" as lower;
import "lower.apl"::{meaning};
import "solver.apl" as solving;
import "engine.apl"::{solver_for};
import "symbolic.apl"::{stuck};
import "induction.apl" as induction;
import "consistency.apl"::{overlaps};
import "completeness.apl"::{gaps};
import "vacuity.apl" as vacuity;
import "trace.apl" as trace;
import "show.apl" as show;

NOBODY := {
  consistency: "no protocol has both `by` and `process`, so consistency holds of nothing",
  completeness: "no protocol begins with a message to its key agent, so completeness holds of nothing",
};

/// The job (limits.apl) that gives the report. What a limit leaves undone is `unknown`.
export job := proc(model, options)(
  let (solver, results, warnings) := (solver_for(options), table::new(), array::new(0, 0));
  let found := {consistency: array::new(0, 0), completeness: array::new(0, 0)};
  let work := proc()(
    if solving::solve(solver, lower::initial_condition(model)) == Unsat then
      raise(rejected("no state satisfies `init`"));
    let steps := induction::steps_of(model);
    let assumed := induction::invariants(model, steps, solver, results);
    table::put(results, range, induction::in_range(model, steps, assumed, solver));
    for (kind, queries_of) in [(consistency, overlaps), (completeness, gaps)] do (
      let (doubt, queries) := (none, queries_of(model, assumed, solver));
      if queries == [] then array::push(warnings, map::at(NOBODY, kind));
      for query in queries do (
        io::progress("checking " ++ term::name(kind));
        try (if query() is some(?finding) then array::push(map::at(found, kind), finding)) catch (
          GaveUp(?why) = (doubt := some(why)),
        )
      );
      table::put(results, kind, Result(kind, kind, if doubt == none then holds else unknown, doubt, []))
    );
    for warning in dead_end(model, steps, assumed, solver) do array::push(warnings, warning);
    for (name, premise) in vacuity::of_model(model) do
      if is_proved(results, name) & solving::solve(solver, and(meaning(premise), assumed)) == Unsat then
        array::push(warnings, vacuity::warning(name, premise))
  );
  Job(work, proc(limit)(
    let reported := proc(kind, name)(case array::to_list(map::get_or(found, kind, array::new(0, 0))) of (
      []        = table::get_or(results, name, Result(kind, name, unknown, limit, [])),
      ?findings = Result(kind, name, fails, none, findings),
    ));
    let names := list::map(induction::properties_of(model), rs(name)((name, _) = name));
    let built_in := list::map([consistency, completeness, range], proc(kind)(reported(kind, kind)));
    let unfinished := if limit is some(?why) then ["not everything was checked: " ++ why] else [];
    Report([], built_in ++ list::map(names, proc(name)(reported(safety, name))),
      list::concat([caveat(results, names), array::to_list(warnings), unfinished]))
  ))
);

is_proved := proc(results, name)(table::get(results, name) is some(Result(_, _, holds, _, _)));

// A step that fails leads to no state, so it keeps every property.
caveat := proc(results, names)(case list::filter(names, proc(name)(is_proved(results, name))) of (
  proved != [] & ~is_proved(results, range) -> ?proved = [
    "a step that goes out of range may be all that keeps these true, since `range` is not proved: "
      ++ string::join(list::map(proved, term::name), ", ")
  ],
  _ = [],
));

// Completeness as the paper has it: some protocol is always enabled.
dead_end := proc(model, steps, assumed, solver)(
  let p := and(stuck(steps), not(meaning(map::at(model, Final))));
  try case solving::solution(solver, and(p, assumed)) of (
    none = [],
    some(?values) = (
      let witness := map::from_list(list::map(variables(p), proc(cell)((cell, solving::value_under(values, cell)))));
      let facts := list::map(trace::changes(model, {}, witness), rs(name, value)(
        (name, value) = name ++ " = " ++ show::expression(value),
      ));
      let where := if facts == [] then "" else " where " ++ string::join(facts, ", ");
      ["the proved properties do not rule out a deadlock: no protocol is enabled" ++ where]
    ),
  ) catch (GaveUp(?why) = ["a deadlock is not ruled out: " ++ why])
);

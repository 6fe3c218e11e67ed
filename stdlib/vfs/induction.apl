// Induction over the protocols: for the safety properties, and then for the absence of range failures. The parameters
// of the protocols stay variables, so one query covers all their instances. check.apl describes results.
strict;
marks Result, Finding, Trace, After, Properties, Protocols, Protocol, GaveUp;
marks safety, range, holds, fails, unknown;
import "formula.apl"::{all, and, not, substitute};
import "lower.apl" as lower;
import "lower.apl"::{meaning};
import "transition.apl" as transition;
import "symbolic.apl"::{stuck};
import "solver.apl" as solving;
import "check.apl"::{explained, undefined_init, undefined_formulas, valuation, violation};
import "show.apl" as show;
import "trace.apl" as trace;

/// One transition for each protocol.
export steps_of := proc(model)(list::map(map::at(model, Protocols), proc(protocol)(
  let Protocol(_, parameters, _, _, _, _) := protocol;
  transition::of_instance(protocol, parameters, {})
)));

/// The safety properties, as `(name, formula)`.
export properties_of := proc(model)(list::filter_map(map::at(model, Properties), rs(name, p)(
  (safety, name, p) = some((name, p)),
  _                 = none,
)));

/// Records a result for each safety property, and gives the conjunction of those proved: the greatest set of them that
/// holds initially and that every protocol keeps.
export invariants := proc(model, steps, solver, results)(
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
  let candidates := surviving(properties_of(model), proc(p)(false_initially(model, p, solver)));
  let (earlier, assumed) := (none, true);
  while candidates != earlier do (
    let hypothesis := all(list::map(candidates, rs(p)((_, p) = meaning(p))));
    earlier := candidates;
    candidates := surviving(candidates, proc(p)(broken(model, steps, hypothesis, p, solver)));
    assumed := hypothesis
  );
  for (name, _) in candidates do table::put(results, name, Result(safety, name, holds, none, []));
  assumed
);

// `some` solution of a formula in which the cells have initial values, or `none`.
initially := proc(model, p, solver)(
  let given := lower::initial_store(model);
  case solving::solution(solver, and(lower::initial_condition(model), substitute(p, given))) of (
    none          = none,
    some(?values) = some(map::merge(values, given)),
  )
);

false_initially := proc(model, p, solver)(case initially(model, not(meaning(p)), solver) of (
  none = none,
  some(?values) = (
    let start := valuation(model, values);
    some((fails, none, [Finding([violation(p, start, solver)], Trace(start, []), [], [])]))
  ),
));

broken := proc(model, steps, hypothesis, p, solver)(
  let claim := meaning(p);
  for step in steps do (
    let updates := transition::updates_of(step);
    let after := substitute(claim, updates);
    if after != claim
        & solving::solution(solver, all([transition::fires(step), not(after), hypothesis])) is some(?values) then (
      let (start, label) := (valuation(model, values), solving::value_under(values, transition::label_of(step)));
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

/// The result for `range`. It holds if nothing is undefined or out of range in any state where `assumed` holds, and
/// fails if something is in an initial state.
export in_range := proc(model, steps, assumed, solver)(try (
  let at_start := undefined_init(model, solver);
  if at_start != [] then return Result(range, range, fails, none, at_start);
  let (anywhere, at_the_end) := undefined_formulas(model);
  let faults := [
    (anywhere, none), (if at_the_end == false then false else and(at_the_end, stuck(steps)), none),
    ..list::map(steps, proc(step)((transition::fails(step), some(transition::label_of(step))))),
  ];
  for (p, label) in faults do if initially(model, p, solver) is some(?values) then
    return Result(range, range, fails, none, [failure(model, values, label, solver)]);
  for (p, label) in faults do if solving::solution(solver, and(p, assumed)) is some(?values) then (
    let culprit := if label is some(?instance) then show::expression(solving::value_under(values, instance)) ++ " fails"
      else "a formula is undefined";
    let why := culprit ++ " in a state that may be unreachable";
    return Result(range, range, unknown, some(why), [failure(model, values, label, solver)])
  );
  Result(range, range, holds, none, [])
) catch (GaveUp(?why) = Result(range, range, unknown, some(why), [])));

failure := proc(model, values, label, solver)(
  let start := valuation(model, values);
  let steps := case solving::value_under(values, label) of (
    some(?instance) = [trace::failing(model, instance, start, solver)],
    none            = [],
  );
  explained(model, solver, range, range, Trace(start, steps))
);

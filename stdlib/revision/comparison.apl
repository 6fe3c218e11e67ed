// How a model behaves before and after its repair.
strict;
marks spec, trace, path, holds, fails, unknown, Compared;
import "../smv/model.apl"::{with_text, machine};
import "../smv/machine.apl"::{image, sources, one};
import "../smv/encode.apl"::{of_values};
import "../smv/check.apl"::{decide};
import "../smv/traces.apl"::{of_path};
import "report.apl"::{repaired_text};

/// For each specification, `Compared(before, after, replay)` for the best repair of a result (repair.apl). The first
/// two are `(verdict, some(trace) or none)`. `replay` is `some((run, the steps that it follows))`, or `none`. What a
/// limit leaves unchecked is `unknown`, unless the search has decided it.
export compared := proc(model, result)(
  let (specs, chosen, repairs) := (map::at(model, 'specs), map::at(result, 'chosen), map::at(result, 'repairs));
  let found := array::from_list(list::map(list::range(0, list::length(specs) - 1), proc(place)(
    if repairs != [] & list::contains(chosen, place) then Compared((fails, none), (holds, none), none)
    else Compared((unknown, none), (unknown, none), none)
  )));
  if system::stopped() == none then system::within_limits(proc()(
    let revised := if repairs is [?best, .._] then some(with_text(model, repaired_text(model, best))) else none;
    for place in list::range(0, list::length(specs) - 1) do array::set(found, place, compare(model, revised, place))
  ));
  array::to_list(found)
);

compare := proc(model, revised, place)(
  let judge := proc(subject)(
    let spec(kind, formula, _, _) := list::get(map::at(subject, 'specs), place);
    decide(subject, kind, formula)
  );
  let (old, old_evidence) := judge(model);
  let before := (old, if old == fails then old_evidence() else none);
  case revised of (
    none = Compared(before, (unknown, none), none),
    some(?repaired) = (
      let (new, new_evidence) := judge(repaired);
      let after := (new, if old == fails | new == fails then new_evidence() else none);
      Compared(before, after, case (before, after) of (
        ((_, some(?counterexample)), (holds, none)) = replayed(repaired, counterexample),
        _ = none,
      ))
    ),
  )
);

// The run of a model that keeps as near to a trace of another as it can: the same inputs, and then the same value for
// one variable after another. It goes twice round a loop, since the two may part only where the loop closes.
replayed := proc(model, followed)(
  let (trace(steps, loop), m) := (followed, machine(model));
  let wanted := steps ++ case loop of (some(?start) = list::drop(steps, start), none = []);
  let nearest := proc(choices, values, key)(list::fold(map::at(m, key), choices, proc(left, name)(
    if ~map::has(values, name) then return left;
    let same := bdd::and(left, of_values(map::at(m, 'encoding), {name: map::at(values, name)}));
    if same == false then left else same
  )));
  if map::at(m, 'initial) == false then return none;
  let (state, taken) := (one(m, nearest(map::at(m, 'initial), list::get(wanted, 0), 'states)), []);
  for (now, later) in list::zip(wanted, list::drop(wanted, 1)) do (
    let inputs := nearest(true, now, 'inputs);
    if sources(m, bdd::and(state, inputs), true) == false then inputs := true;
    let successors := image(m, bdd::and(state, inputs));
    if successors == false then break;
    taken := [(state, inputs), ..taken];
    state := one(m, nearest(successors, later, 'states))
  );
  some((of_path(model, m, path(list::reverse([(state, true), ..taken]), none)), wanted))
);

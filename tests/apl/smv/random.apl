// The symbolic checker against the explicit one, on random models.
strict;
marks spec, trace, holds;
import "generate.apl" as generate;
import "explicit.apl"::{structure_of, is_satisfied, on_states};
import "../../../stdlib/smv/model.apl"::{machine};
import "../../../stdlib/smv/paths.apl"::{by_turns, stay};
import "../../../stdlib/smv/traces.apl"::{of_path};

// The structure whose only path is a trace with a loop.
lasso := proc(steps, start)(
  let last := list::length(steps) - 1;
  kripke::explore([map::put(list::get(steps, 0), 0, 0)], proc(state)(
    let place := if map::at(state, 0) == last then start else map::at(state, 0) + 1;
    [((), map::put(list::get(steps, place), 0, place))]
  ))
);

/// Asserts that both checkers agree on a random model, and that its LTL counterexamples violate their formulas.
export compare := proc(generator)(
  let model := smv::read(generate::model(generator, false));
  let k := structure_of(model);
  assert(set::from_list(smv::enumerate(model, true)) == set::from_list(kripke::states(k)));
  for (property, result) in list::zip(map::at(model, 'specs), smv::check(model)) do (
    assert((map::at(result, 'verdict) == holds) == is_satisfied(k, property));
    case (property, map::at(result, 'trace)) of (
      (spec("CTL", ?formula, _, _), _) = assert(
        set::from_list(smv::enumerate(model, smv::states(model, map::at(result, 'text)))) ==
        set::from_list(kripke::satisfying(k, on_states(formula)))
      ),
      (spec("LTL", ?formula, _, _), some(trace(?steps, some(?start)))) =
        assert(~kripke::holds_ltl(lasso(steps, start), on_states(formula))),
      _ = (),
    )
  )
);

test "the symbolic and the explicit checker agree" (random::trials(60, compare));

test "every counterexample of a richer model replays" (
  random::trials(40, proc(generator)(
    for result in smv::check(smv::read(generate::model(generator, true))) do
      assert((map::at(result, 'verdict) == 'fails) == (map::at(result, 'trace) != none))
  ))
);

test "a path found one process at a time replays, and ends where it should" (
  let model := smv::read("MODULE main VAR p : process up; q : process up; " ++
    "MODULE up VAR n : 0..3; ASSIGN init(n) := 0; next(n) := min(n + 1, 3);");
  let (m, goal) := (machine(model), smv::states(model, "p.n = 2 & q.n = 1"));
  let some(found) := by_turns(m, proc(states)(bdd::and(states, goal)), proc(hits)(stay(m, hits)));
  let trace(steps, _) := of_path(model, m, found);
  assert(list::length(steps) == 4 & list::last(steps) == {"p.n": 2, "q.n": 1});
  assert(by_turns(m, proc(_)(false), proc(hits)(stay(m, hits))) == none);
);

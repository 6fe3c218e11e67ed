// Replays a trace on an edited assignment, for all steps at once: a set of steps is an integer with a bit for each.
// A change that leaves a counterexample possible is no repair, and needs no model checking.
strict;
marks trace, recording, cases, apply, among;
import "../smv/evaluate.apl"::{value};
import "../smv/traces.apl" as traces;

/// A trace (traces.apl), ready to be replayed.
export record := proc(found)(
  let trace(steps, loop) := found;
  let all := 2 ^ list::length(steps) - 1;
  let moves := if loop == none then math::shift_right(all, 1) else all;
  recording(list::reverse(traces::valuations(found)), all, moves, table::new())
);

without := proc(steps, others)(math::bit_xor(steps, math::bit_and(steps, others)));

// The steps in which a flat condition is true.
holding := proc(recorded, e)(
  let recording(valuations, all, _, known) := recorded;
  let steps := table::get_or(known, e, -1);
  if steps >= 0 then return steps;
  steps := case e of (
    true    = all,
    ?p & ?q = math::bit_and(holding(recorded, p), holding(recorded, q)),
    ?p | ?q = math::bit_or(holding(recorded, p), holding(recorded, q)),
    ~?p     = without(all, holding(recorded, p)),
    among(?target, cases(?arms)) = fitting(recorded, target, arms),
    among(?target, ?other)       = holding(recorded, apply("in", [target, other])),
    _ = list::fold(valuations, 0, proc(later, valuation)(2 * later + (if value(valuation, e) == true then 1 else 0))),
  );
  table::put(known, e, steps);
  steps
);

// The steps in which the arms of a `case` allow the value that the target has.
fitting := proc(recorded, target, arms)(
  case arms of (
    [] = 0,
    [(?test, ?e), ..?rest] = (
      let chosen := holding(recorded, test);
      let here := if chosen == 0 then 0 else math::bit_and(chosen, holding(recorded, among(target, e)));
      math::bit_or(here, without(holding(recorded, among(target, cases(rest))), chosen))
    ),
  )
);

/// The steps on which a site with this time has a say, and in which a flat condition is true.
export governed := proc(recorded, time, e)(
  let recording(_, all, moves, _) := recorded;
  math::bit_and(case time of ("init" = 1, "next" = moves, _ = all), holding(recorded, e))
);

/// The number of the first step, from 1, that a site with this time and meaning (lines.apl) forbids; or 0.
export first_departure := proc(recorded, time, meaning)(
  let forbidden := 0;
  for (active, target, cases(arms)) in meaning do
    forbidden := math::bit_or(forbidden, without(governed(recorded, time, active), fitting(recorded, target, arms)));
  if forbidden == 0 then 0 else math::bit_length(math::bit_xor(forbidden, forbidden - 1))
);

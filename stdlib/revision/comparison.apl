// How a model behaves before and after its repair.
strict;
import "../model/system.apl"::{Verdict};
import "../solve/diagrams.apl"::{Bdd};
import "../engines/bdd/machine.apl"::{image, one, sources};
import "../engines/bdd/paths.apl"::{Path};
import "../engines/bdd/traces.apl"::{having, of_path};
import "../smv/model.apl"::{read_model};
import "../smv/warnings.apl"::{verdict_on};
import "../smv/traces.apl"::{Run, Values, run_of, shown_as_run, unnamed};
import "../smv/symbolic.apl"::{Encoded, checker_of, reencode, whole};

/// A verdict with the run that shows it.
export sort Judged = (Verdict, Option[Run]);

/// `replay` is a run of the repaired model, and the steps of the old counterexample that it follows.
export sort Comparison = {before: Judged, after: Judged, replay: Option[(Run, List[Values])]};

UNCHECKED: Judged := (unknown("not checked"), none);

/// How each specification fares in a model and in its repaired text, if there is one. What a limit leaves unchecked is
/// `unknown`, but for the places of the specifications that the repair is known to have `mended`.
export compared := proc(model: Encoded, repaired: Option[String], mended: List[Int]): List[Comparison] (
  let (name, _) := model#model#source;
  let found := array::from_list([
    if repaired != none & list::contains(mended, place)
    then Comparison{before: (fails, none), after: (holds, none), replay: none}
    else Comparison{before: UNCHECKED, after: UNCHECKED, replay: none}
    for (place, _) in list::enumerate(model#model#specs)
  ]);
  if system::stopped() == none then system::within_limits(proc()(
    let revised := if repaired is some(?text) then some(reencode(model, read_model((name, text)))) else none;
    for place in 0..array::size(found) - 1 do array::set(found, place, compare(model, revised, place))
  ));
  array::to_list(found)
);

judged := proc(subject: Encoded, place: Int, wants_witness: Bool): Judged (
  let (checker, property) := (checker_of(subject), subject#model#specs#(place));
  let verdict := verdict_on(checker, property);
  let is_shown := verdict == fails | verdict == holds & wants_witness;
  let found := if is_shown & property#claim is some(?claim) then checker#explain(claim) else none;
  (verdict, shown_as_run(subject#model, found))
);

compare := proc(model: Encoded, revised: Option[Encoded], place: Int): Comparison (
  let before := judged(model, place, false);
  if revised is some(?repaired) then (
    let after := judged(repaired, place, before is (fails, _));
    let replay := if before is (_, some(?run)) & after == (holds, none) then replayed(repaired, run) else none;
    Comparison{before, after, replay}
  )
  else Comparison{before, after: UNCHECKED, replay: none}
);

// The run of a model that keeps as near to a trace of another as it can: the same inputs, and then the same value for
// one variable after another. It goes twice round a loop, since the two may part only where the loop closes.
replayed := proc(encoded: Encoded, trace(steps, loop): Run): Option[(Run, List[Values])] (
  let (m, model) := (whole(encoded), encoded#model);
  let (variables, wanted) :=
    (model#system#variables, steps ++ if loop is some(?start) then list::drop(steps, start) else []);
  let nearest := proc(choices: Bdd, values: Values, among)(
    let state := unnamed(model, values);
    for x in among do
      if map::get(state, x) is some(?v) & bdd::and(choices, having(m, {x: v})) is ?same & same != false then
        choices := same;
    choices
  );
  if m#initial == false then return none;
  let (state, taken) := (one(m, nearest(m#initial, wanted#(0), variables)), []);
  for (now, later) in list::zip(wanted, list::drop(wanted, 1)) do (
    let inputs := nearest(true, now, model#system#inputs);
    if sources(m, bdd::and(state, inputs), true) == false then inputs := true;
    let successors := image(m, bdd::and(state, inputs));
    if successors == false then break;
    taken := [(state, inputs), ..taken];
    state := one(m, nearest(successors, later, variables))
  );
  let path := Path{moves: list::reverse([(state, true), ..taken]), loop: none};
  some((run_of(model, of_path(encoded#context, m, path)), wanted))
);

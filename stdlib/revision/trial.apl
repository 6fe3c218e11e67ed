// Tries one change on a model's system. Only one that works there is written into the text, which is then read again
// and checked.
strict;
import "../bdd/cost.apl"::{effort, within};
import "../engines/progress.apl" as progress;
import "../engines/bdd/context.apl" as contexts;
import "../smv/errors.apl"::{Refusal, Span};
import "../smv/model.apl"::{Model, inspected, read_model};
import "../smv/symbolic.apl"::{Encoded};
import "edits.apl"::{About, Edit, edited, followed_by, is_separable};
import "flat.apl"::{asks_the_same};
import "lines.apl"::{to_edit};
import "candidates.apl"::{Candidate, changed};
import "goals.apl"::{Goal, Hollow, hollowness, is_alive, meets};
import "evidence.apl"::{Points};
import "survey.apl"::{Survey, effect_of};
import "proposals.apl"::{Cost, Proposal, Strategy, plus, reconsidered};
import "losses.apl"::{about_freedom};

/// Some edits, and the model that they give. `points` are the evidence for them, and `losses` say what each takes away.
export sort Repair = {
  edits: List[Edit], after: Encoded, cost: Cost, points: Points, hollow: List[Hollow], losses: List[(About, String)],
  // The places of the specifications that held and now fail, which only the paper's method allows.
  broken: List[Int],
};

/// What a search has found so far: an array of repairs, the best first; a table of the lines that it suspects, the
/// likeliest first; a table of the sites that a specification reads; and a table of counts.
export sort Findings = {repairs: Handle, suspects: Handle, protected: Handle, counts: Handle};

/// The changes that were checked; an estimate of the work outside the BDD kernel; when to stop improving; and the most
/// points that a repair has had from its behaviour.
export sort Count = checked | work | due | lifted;

/// `wanted` is a number of repairs.
export sort Search = {
  original: Encoded, goals: List[Goal], only: Option[Set[String]], strategy: Strategy, wanted: Int, effort: Int,
  found: Findings,
};

/// What a changed model is: free of faults, faulty at a span, or not fit to be considered.
export sort Outcome = sound(Encoded) | faulty(Encoded, Span) | refused;

// The budget is counted in steps of the BDD kernel, with estimates for other work, so that it is the same on every
// machine. A unit takes about a tenth of a second.
UNIT := 400000;
FOR_A_CHECK := 25;

/// A repair that changes nothing.
export unchanged := proc(given: Encoded): Repair (
  Repair{edits: [], after: given, cost: (0, 0, 0), points: [], hollow: [], losses: [], broken: []}
);

/// Adds to a count.
export tally := proc(search: Search, what: Count, more: Int)(
  table::put(search#found#counts, what, table::get_or(search#found#counts, what, 0) + more)
);

/// The units of the budget that are spent.
export spent := proc(search: Search): Number (
  (effort(search#original#context#manager) + table::get_or(search#found#counts, work, 0)) / (UNIT * search#effort)
);

/// `some(check())`, or `none` if that takes too much of the budget.
export bounded := proc(search: Search, check: () -> T): Option[T] (
  within(search#original#context#manager, FOR_A_CHECK * UNIT * search#effort, check)
);

/// The model after a change.
export tried := proc(search: Search, known: Survey, candidate: Candidate): Outcome (
  let (site, found) := (candidate#line#site, search#found);
  if table::has(found#protected, site#where) then return refused;
  tally(search, checked, 1);
  tally(search, work, 2000 + 100 * list::length(known#given#model#items));
  progress::begin("candidate \(table::get_or(found#counts, checked, 0)), repairs found \(array::size(found#repairs))");
  let model := try changed(known#given#model, candidate) catch (rejected(_, _, _, _) = return refused);
  if ~asks_the_same(search#original#model, model) then (table::put(found#protected, site#where, ()); return refused);
  outcome_of(search, model)
);

outcome_of := proc(search: Search, model: Model): Outcome (
  let after := Encoded{model, context: contexts::edited(search#original#context, model#system)};
  try (inspected(model); sound(after)) catch (rejected(_, _, [(?span, _), .._], _) = faulty(after, span))
);

/// Some edits and one more, with the evidence of what that does, unless it undoes one of them.
export extended := proc(search: Search, so_far: Repair, known: Survey, proposal: Proposal, after: Encoded): Option[Repair] (
  let candidate := proposal#candidate;
  let further := to_edit(known#given#model, candidate#line, candidate#action);
  let edits := case followed_by(so_far#edits, further) of (some(?all) = all, none = return none);
  let (effect, edit(_, _, about)) := (effect_of(known, candidate, after), further);
  let judged := reconsidered(known, search#strategy, proposal, effect);
  tally(search, work, 200 * list::length(known#sites));
  some(Repair{
    edits, after, cost: plus(so_far#cost, judged#cost), points: so_far#points ++ judged#points, broken: [],
    hollow: hollowness(search#original, after, search#goals),
    losses: so_far#losses ++ [(about, each) for each in about_freedom(known, candidate, effect)],
  })
);

/// The model that some edits give when its text is read, if it is free of faults and asks the same.
export reread := proc(search: Search, edits: List[Edit]): Outcome (
  let (name, text) := search#original#model#source;
  tally(search, work, 4 * string::length(text));
  let model := try read_model((name, edited(text, edits))) catch (rejected(_, _, _, _) = return refused);
  if asks_the_same(search#original#model, model) then outcome_of(search, model) else refused
);

/// A repair whose text has been read and checked, without the edits that later ones made needless; or `none`.
export confirmed := proc(search: Search, repair: Repair): Option[Repair] (
  let working := proc(edits)(
    if reread(search, edits) is sound(?after) & list::all(search#goals, proc(goal)(meets(after, goal)))
      & is_alive(search#original, after, search#goals)
    then some(Repair{
      ..repair, edits, after, hollow: hollowness(search#original, after, search#goals),
      losses: [(about, text) for (about, text) in repair#losses if list::any(edits, proc(each)(each is edit(_, _, $about)))],
    })
    else none
  );
  if list::length(repair#edits) > 2 & is_separable(repair#edits) then for each in repair#edits do
    if working([other for other in repair#edits if other != each]) is some(?shorter) then return confirmed(search, shorter);
  working(repair#edits)
);

// The engines `bmc` and `ic3` for systems with integers and reals, over an SMT solver.
//
// A claim about reachable states is refuted by a shortest path, and proved by induction. `bmc` does no more, but tries
// ever longer paths and k-induction. `ic3` first makes the claim inductive: by lemmas of simple shapes (lemmas.apl),
// and then by z3's IC3 for Horn clauses. Other formulas of LTL can only be refuted, by a path with a loop.
strict;
import "../table/cache.apl"::{cached};
import "../model/expression.apl"::{Expr, State, is_next, next};
import "../model/system.apl"::{Action, Census, Checker, Claim, Ending, Property, System, Trace, Verdict};
import "../model/formula.apl" as formula;
import "../model/actions.apl"::{breaking, label_for};
import "../model/replay.apl"::{in_state};
import "../temporal/formula.apl"::{Ctl, Ltl};
import "../temporal/shapes.apl"::{invariant};
import "../temporal/tableau.apl"::{tableau};
import "../solve/solver.apl"::{Outside, Surrender, for_options, oracle};
import "../solve/horn.apl"::{Proposal, propose};
import "symbolic.apl" as symbolic;
import "symbolic/linear.apl"::{collected};
import "claims.apl"::{is_all_fair};
import "progress.apl"::{tell};
import "unbounded/relation.apl"::{Relation, is_possible, primed, relation, trace_of, values_at};
import "unbounded/paths.apl"::{fair_loop, is_inductive, nearest};
import "unbounded/lemmas.apl"::{is_proof, lemmas, needed};

// A verdict, its counterexample, and the conditions of an inductive proof with what they rule out.
sort Outcome = {verdict: Verdict, trace: Option[Trace], proof: Option[(List[Expr], Expr)]};

// What must never hold, and the trace for the values on a path that comes to it after so many steps.
sort Threat = {bad: Expr, trace: (State, Int) -> Trace};

// `depth` is the one that the user has set. `known` gives the lemmas, which are found when they are first needed.
sort Prover = {relation: Relation, infers: Bool, depth: Option[Int], known: () -> List[Expr]};

// Paths of so many steps are tried before any proof. A claim that is no property gets no longer ones.
FIRST_DEPTH := 8;

// The depth if the user has set none; and then if z3 has said that there is a path; and for a loop.
USUAL_DEPTH := 128;
GREATEST_DEPTH := 4096;
LOOP_DEPTH := 32;

/// The engine at work on a system. The options are `engine`, `depth`, `solver` and `solver_timeout`.
export open := proc(system: System, properties: List[Property], options: Map[Symbol, Any]): Checker (
  let (r, outcomes) := (relation(system, for_options(options)), table::new());
  let claims := [each#claim for each in properties];
  let hopes := [p for claim in claims if as_invariant(r, claim) is some(?p) & ~is_about_steps(r, p)];
  let prover := Prover{
    relation: r, infers: map::get(options, 'engine) != some("bmc"), depth: map::get(options, 'depth),
    known: rules::memo(proc()(tell("looking for lemmas"); try lemmas(r, hopes) catch (GaveUp(_) = []))),
  };
  let outcome := proc(claim): Outcome (cached(outcomes, claim, proc()(
    try decided(prover, claim, list::contains(claims, claim)) catch (GaveUp(?why) = undecided_for(why))
  )));
  Checker{
    engine: if prover#infers then "ic3" else "bmc",
    decide: proc(claim)(outcome(claim)#verdict), explain: proc(claim)(outcome(claim)#trace),
    census: proc()(Census{states: 0, transitions: 0, fired: #{}, doubt: some("the states may be endless")}),
    certificate: proc(claim)(
      if outcome(claim)#proof is some((?conditions, ?bad)) then some(formula::all(fewest(r, conditions, bad))) else none
    ),
  }
);

fewest := proc(r: Relation, conditions: List[Expr], bad: Expr): List[Expr] (
  try (let fewer := needed(r, conditions, bad); if is_proof(r, fewer, bad) then fewer else conditions)
  catch (GaveUp(_) = conditions)
);

undecided_for := proc(why: String): Outcome (Outcome{verdict: unknown(why), trace: none, proof: none});

refuted := proc(trace: Trace): Outcome (Outcome{verdict: fails, trace: some(trace), proof: none});

PROVED: Outcome := Outcome{verdict: holds, trace: none, proof: none};

decided := proc(prover: Prover, claim: Claim, is_property: Bool): Outcome (
  let r := prover#relation;
  let never := proc(threat)(avoided(prover, threat, is_property));
  case claim of (
    always(?p)       = never(violation(r, p)),
    at_dead_ends(?p) = never(reaching(r, stuck(r) & ~p)),
    never_breaks     = never(breakage(r)),
    ctl(?f) = case if f is atom(?p) then at_start(r, p) else by_invariant(r, claim, never) of (
      is_all_fair(r#system) | found#verdict != fails -> ?found = found,
      _ = undecided_for("a state violates it, but may start no fair path"),
    ),
    ltl(?f) = (
      let found := by_invariant(r, claim, never);
      let is_finite_enough := is_all_fair(r#system) & invariant(f) != none;
      if found#verdict == holds | is_finite_enough then found else by_loop(prover, f, is_property)
    ),
    _ = undecided_for("`COMPUTE` needs finite types"),
  )
);

is_about_steps := proc(r: Relation, p: Expr): Bool (
  list::any(formula::variables(p), proc(x)(is_next(x) | list::contains(r#inputs, x)))
);

// A condition that implies a claim, if it holds of every state or step.
as_invariant := proc(r: Relation, claim: Claim): Option[Expr] (case claim of (
  always(?p) = some(p),
  ~is_about_steps(r, q) -> ltl(G(atom(?p) -> X(atom(?q)))) = some(~p | primed(q)),
  ~is_about_steps(r, q) -> ctl(AG(atom(?p) -> AX(atom(?q)))) = some(~p | primed(q)),
  ctl(?f) = invariant(f),
  ltl(?f) = invariant(f),
  _       = none,
));

by_invariant := proc(r: Relation, claim: Claim, never: (Threat) -> Outcome): Outcome (
  if as_invariant(r, claim) is some(?p) then never(violation(r, p))
  else undecided_for("with unbounded types, CTL is decided only where it states an invariant")
);

at_start := proc(r: Relation, p: Expr): Outcome (
  if nearest(r, ~p, 0, 0) is some((_, ?values)) then refuted(trace_of(r, values, 0, stops)) else PROVED
);

reaching := proc(r: Relation, bad: Expr): Threat (Threat{bad, trace: proc(values, k)(trace_of(r, values, k, stops))});

violation := proc(r: Relation, p: Expr): Threat (
  if is_about_steps(r, p) then Threat{bad: r#step & ~p, trace: proc(values, k)(trace_of(r, values, k + 1, stops))}
  else reaching(r, ~p)
);

breakage := proc(r: Relation): Threat (Threat{
  bad: formula::any(list::map(r#system#actions, breaking)),
  trace: proc(values, k)(
    let value := in_state(values_at(values, r#variables ++ r#inputs, k), oracle(r#solver));
    let some(a) := list::find(r#system#actions, proc(each)(value(breaking(each))));
    let chosen := values_at(values, r#system#inputs ++ a#parameters, k);
    trace_of(r, values, k, breaks(label_for(a, chosen), chosen))
  ),
});

// Where there is neither a step nor an action that breaks.
stuck := proc(r: Relation): Expr (
  let system := r#system;
  if system#constraints == [] & system#invariants == [] then
    symbolic::stuck([Action{..a, parameters: system#inputs ++ a#parameters} for a in system#actions])
  else ~list::fold(r#inputs ++ list::map(r#variables, next), r#step | breakage(r)#bad, proc(p, x)(Exists(x, p)))
);

avoided := proc(prover: Prover, Threat{bad, trace}: Threat, is_property: Bool): Outcome (
  let (r, depth) := (prover#relation, if prover#depth is some(?set_by_user) then set_by_user else USUAL_DEPTH);
  let searched := math::min(FIRST_DEPTH, depth);
  let proves := proc(conditions)(try is_proof(r, conditions, bad) catch (GaveUp(_) = false));
  let proved_by := proc(conditions)(Outcome{..PROVED, proof: some((conditions, bad))});
  if ~is_possible(r, [r#lasting, bad]) then return proved_by([]);
  if nearest(r, bad, 0, searched) is some((?k, ?values)) then return refuted(trace(values, k));
  let good := if bad is ~?p then p else ~bad;
  if ~is_about_steps(r, bad) & proves([good]) then return proved_by([good]);

  let known := if prover#infers then prover#known() else [];
  if known != [] & proves(known) then return proved_by(known);
  if ~is_property then return undecided_for("it is not inductive");
  if prover#infers then case by_horn_clauses(r, formula::all(known), bad) of (
    proves(known ++ more) -> some(?more) = return proved_by(known ++ more),
    prover#depth == none -> reachable    = depth := GREATEST_DEPTH,
    _                                    = (),
  );

  // No path of up to `searched` steps is bad, which is the base of an induction over as many states and one more.
  while depth == GREATEST_DEPTH | ~is_inductive(r, formula::all(known), bad, searched + 1) do (
    if searched == depth then
      return undecided_for("no counterexample has up to \(depth) steps, and no proof was found");
    let further := math::min(2 * searched, depth);
    tell("trying paths of up to \(further) steps");
    if nearest(r, bad, searched + 1, further) is some((?k, ?values)) then return refuted(trace(values, k));
    searched := further
  );
  PROVED
);

// The conditions that z3 proposes, or that it takes the bad states to be `reachable`.
by_horn_clauses := proc(r: Relation, known: Expr, bad: Expr): Option[List[Expr]] | reachable (
  let talk := case r#solver#outside of (named(?talk) = talk, installed(?talk, _) = talk, _ = return none);
  tell("solving Horn clauses");
  case propose(talk, r#variables, r#initial, r#lasting & known & r#step, r#lasting & known & bad) of (
    proposed(?p) = some(formula::conjuncts(collected(p))),
    reachable    = reachable,
    undecided(_) = none,
  )
);

by_loop := proc(prover: Prover, f: Ltl, is_property: Bool): Outcome (
  let (r, searched) := (prover#relation, 0);
  let depth := if prover#depth is some(?set_by_user) then set_by_user
    else if is_property then LOOP_DEPTH else FIRST_DEPTH;
  let added := tableau(r#system, ~f);
  while searched < depth do (
    let further := math::min(math::max(2 * searched, 4), depth);
    tell("trying loops of up to \(further) steps");
    if fair_loop(r, added, searched + 1, further) is some(?found) then return refuted(found);
    searched := further
  );
  undecided_for("no counterexample loops within \(depth) steps; with unbounded types, only an invariant can be proved")
);

// What the engines `bmc` and `ic3` share on a finite system: a claim becomes a question about a circuit, provers take
// turns at it, and what they find becomes a verdict.
strict;
import "../table/cache.apl"::{cached};
import "../model/expression.apl"::{Expr};
import "../model/system.apl"::{Census, Checker, Claim, System, Trace, Verdict};
import "../model/actions.apl"::{merged};
import "../model/cone.apl"::{Influence, influence};
import "circuit/gates.apl"::{Circuit};
import "circuit/prover.apl"::{Progress, Prover, is_invariant};
import "circuit/questions.apl"::{Question, aim_of, question};
import "circuit/certificate.apl"::{of_cubes};

/// A verdict, and how to get what goes with it.
export sort Finding = {verdict: Verdict, trace: () -> Option[Trace], certificate: () -> Option[Expr]};

/// Works on a claim until it has spent about so much effort, going on from where it was.
export sort Attempt = (Int) -> Option[Finding];

/// A system, and what all the questions about it need.
export sort Subject = {system: System, single: System, influence: Influence};

/// A system made ready for questions.
export subject := proc(system: System): Subject (
  let single := merged(system);
  Subject{system, single, influence: influence(single)}
);

nothing := proc()(none);

bare := proc(verdict: Verdict): Finding (Finding{verdict, trace: nothing, certificate: nothing});

/// For each way to make a prover, its attempt at a claim.
export attempts := proc(s: Subject, claim: Claim, methods: List[(Circuit) -> Prover]): List[Attempt] (
  let aim := aim_of(s#system, s#single, s#influence, claim);
  if is_string(aim) then return [proc(_)(some(bare(unknown(aim)))) for _ in methods];
  let asked := rules::memo(proc()(question(s#system, s#single, s#influence, aim)));
  let prover := rules::memo(proc(method)(method(asked()#circuit)));
  [proc(budget)(finding(asked(), prover(method)(budget))) for method in methods]
);

finding := proc(asked: Question, progress: Progress): Option[Finding] (case progress of (
  busy          = none,
  gave_up(?why) = some(bare(unknown(why))),
  refuted(?run) = some(Finding{..bare(fails), trace: proc()(some(asked#trace_of(run)))}),
  proved(none)  = some(bare(holds)),
  proved(some(?cubes)) = some(
    if ~is_invariant(asked#circuit, cubes) then bare(unknown("an invariant was found that could not be confirmed"))
    else Finding{..bare(holds), certificate: proc()(of_cubes(asked#part, asked#wired, cubes))}
  ),
));

TURN := 1000000;

/// The engine that lets one method work on each claim until it has an answer.
export checker := proc(engine: String, system: System, method: (Circuit) -> Prover): Checker (
  let (s, known) := (subject(system), table::new());
  let found := proc(claim)(cached(known, claim, proc()(
    let ([attempt], budget) := (attempts(s, claim, [method]), TURN);
    while true do if attempt(budget) is some(?result) then return result else budget := 2 * budget
  )));
  Checker{
    engine, decide: proc(claim)(found(claim)#verdict), explain: proc(claim)(found(claim)#trace()),
    certificate: proc(claim)(found(claim)#certificate()),
    census: proc()(Census{states: 0, transitions: 0, fired: #{}, doubt: some("`\(engine)` does not count states")}),
  }
);

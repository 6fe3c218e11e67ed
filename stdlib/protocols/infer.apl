// `vfs prove --infer` and `vfs check --certificate`: inductive invariants that an engine finds, as `safety` lines.
strict;
marks syntax_error;
import "../model/expression.apl"::{Expr};
import "../model/system.apl"::{Checker, Claim, Property, Verdict};
import "../model/formula.apl"::{all};
import "../solve/solver.apl"::{Solver, Surrender};
import "../engines/choice.apl" as engines;
import "../engines/proof.apl"::{certifier};
import "scope.apl"::{Mistake, Scope};
import "model.apl"::{Model, expression_in};
import "translate.apl"::{Check, Kind, Options, checks_of, reported_kind, system_of};
import "reasons.apl"::{explained};
import "results.apl"::{Result};
import "show.apl" as show;

/// The function that puts the results of a kind, `safety` or `range`, to the engine `ic3` if they are unknown. It
/// replaces them in their table, and gives all that it has proved.
export inference := proc(
  model: Model, options: Options, solver: Solver, results: Table[Symbol, Result],
): (Kind) -> Expr (
  let system := system_of(model, true);
  let checks := [c for c in checks_of(model, system#actions) if reported_kind(c#kind) == safety | c#kind == range];
  let checker := rules::memo(proc()(engines::open("ic3", system, properties_of(checks), options)));
  proc(kind)(all([
    try settled(model, checker(), c, solver, results) catch (GaveUp(_) = true)
    for c in checks if reported_kind(c#kind) == kind & results#(c#name)#verdict is unknown(_)
  ]))
);

properties_of := proc(checks: List[Check]): List[Property] (
  [Property{claim, is_fault: true} for c in checks for claim in c#claims]
);

settled := proc(model: Model, checker: Checker, c: Check, solver: Solver, results: Table[Symbol, Result]): Expr (
  let (Check{name, claims}, kind, earlier) := (c, reported_kind(c#kind), results#(c#name));
  io::progress("looking for an invariant that proves \(term::name(name))");
  for claim in claims do if checker#decide(claim) == fails & checker#explain(claim) is some(?trace) then (
    let findings := [explained(model, c#kind, name, trace, solver)];
    table::put(results, name, Result{kind, name, verdict: fails, findings});
    return true
  );
  for claim in claims do if checker#decide(claim) is unknown(?why) then (
    table::put(results, name, Result{..earlier, notes: ["no invariant was inferred: \(why)"]});
    return true
  );
  let proved := Result{kind, name, verdict: holds, findings: [], remark: "by inference"};
  table::put(results, name, proved);
  let lemma := all([p for claim in claims if checker#certificate(claim) is some(?p)]);
  if lemma != true & safety_line(model, name, lemma) is some(?line) then
    table::put(results, name, Result{..proved, notes: [line], invariant: line});
  all([lemma, ..[p for claim in claims if claim is always(?p)]])
);

/// The function that gives the line of a certificate for a safety check that a checker has found to hold.
export certifying := proc(model: Model, checker: Checker, checks: List[Check], options: Options): (Check) -> String (
  let proof_of := certifier(system_of(model, true), checker, properties_of(checks), options);
  proc(Check{name, claims: [claim]})(
    if proof_of(claim) is some(?p) & safety_line(model, name, p) is some(?line) then line
    else "// No inductive invariant could be written for \(term::name(name))."
  )
);

// The declaration of a lemma, under a name that is free. There is none if the reader would not take it.
safety_line := proc(model: Model, name: Symbol, lemma: Expr): Option[String] (
  let (title, text) := ("\(term::name(name))_lemma", show::expression(lemma));
  while list::any(model#properties, proc((_, other, _))(term::name(other) == title)) do title := title ++ "_";
  let inside := Model{..model, scope: Scope{..model#scope, is_outside: false}};
  try (expression_in(inside, text); some("safety \(title): \(text);"))
  catch (syntax_error(_, _) = none, mistake(_, _, _) = none)
);

// The inductive invariant behind a claim that holds, whichever engine has decided it.
strict;
import "../model/expression.apl"::{Expr};
import "../model/system.apl"::{Checker, Claim, Property, System, Verdict};
import "claims.apl"::{is_invariant};
import "choice.apl"::{open};

/// The function that gives the invariant for a claim that holds. If the checker has none, `ic3` is asked for one.
export certifier := proc(system: System, checker: Checker, properties: List[Property], options: Map[Symbol, Any])(
  let second := rules::memo(proc()(open("ic3", system, properties, options)));
  let from := proc(asked: Checker, claim: Claim): Option[Expr] (
    if map::has(asked, 'certificate) & asked#decide(claim) == holds then asked#certificate(claim) else none
  );
  proc(claim: Claim): Option[Expr] (case from(checker, claim) of (
    checker#engine != "ic3" & is_invariant(claim) -> none = from(second(), claim),
    ?found = found,
  ))
);

// A premise of an LTL formula that says what is fair could double its automaton, but costs next to nothing as fairness.
strict;
import "formula.apl"::{Ltl, subformulas};

/// `(p, q)` stands for `G(F(p)) -> G(F(q))`. Neither has a temporal operator.
export sort Premise = (Ltl, Ltl);

/// What is left of a formula without such premises, and those.
export without_premises := proc(formula: Ltl): (Ltl, List[Premise]) (
  let assuming := proc(premise, conclusion)(
    let (claim, assumed) := without_premises(conclusion);
    for part in conjuncts(premise) do case as_premise(part) of (
      some(?pair) = assumed := [pair, ..assumed],
      none        = claim := (part -> claim),
    );
    (claim, assumed)
  );
  case formula of ((?p -> ?q) = assuming(p, q), ~?p | ?q = assuming(p, q), _ = (gathered(formula), []))
);

conjuncts: (Ltl) -> List[Ltl] := rs(p, q)(p & q = conjuncts(p) ++ conjuncts(q), p = [p]);

// With one `G` for all, the automaton of the negation waits for a violation in one state, and not in one for each.
gathered := proc(formula: Ltl): Ltl (
  let (lasting, others) := list::partition(conjuncts(formula), proc(p)(p is G(_)));
  let all := proc([first, ..rest])(list::fold(rest, first, proc(p, q)(p & q)));
  if lasting is [_, _, .._] then all([G(all([p for G(p) in lasting])), ..others]) else formula
);

as_premise := proc(formula: Ltl): Option[Premise] (
  let (p, q) := case formula of (
    G(F(?q))               = (true, q),
    (F(G(?p)) -> G(F(?q))) = (true, ~p | q),
    (G(F(?p)) -> G(F(?q))) = (p, q),
    ~G(F(?p)) | G(F(?q))   = (p, q),
    F(G(?p)) | G(F(?q))    = (~p, q),
    G(F(?q)) | F(G(?p))    = (~p, q),
    _                      = return none,
  );
  let is_plain := proc(part)(part is Bool | part is atom(_) | part is ~_ | part is (_ & _) | part is (_ | _));
  if list::all(subformulas(p) ++ subformulas(q), is_plain) then some((p, q)) else none
);

/// The truth of a part of a premise, given that of its atoms.
export is_true_now: (Ltl, (Any) -> Bool) -> Bool := rs(x, p, q, is_true)(
  is_true_now(atom(x), is_true) = is_true(x),
  is_true_now(~p, is_true)      = ~is_true_now(p, is_true),
  is_true_now(p & q, is_true)   = is_true_now(p, is_true) & is_true_now(q, is_true),
  is_true_now(p | q, is_true)   = is_true_now(p, is_true) | is_true_now(q, is_true),
  is_true_now(p, _)             = p == true,
);

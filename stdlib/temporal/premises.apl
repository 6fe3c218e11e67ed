// An LTL formula as several that are cheaper to check. The automaton of a conjunction reads the atoms of all its parts
// at once. And a premise that says what is fair could double an automaton, but costs next to nothing as fairness.
strict;
import "formula.apl"::{Ltl, subformulas};

/// `(p, q)` stands for `G(F(p)) -> G(F(q))`. Neither has a temporal operator.
export sort Premise = (Ltl, Ltl);

/// A formula holds just if each of these does, on the paths that satisfy its premises.
export obligations: (Ltl) -> List[(Ltl, List[Premise])] := rs(p, q, formula)(
  is_plain(formula) -> formula = [(formula, [])],
  p & q    = list::unique(obligations(p) ++ obligations(q)),
  G(p & q) = if is_plain(p & q) then [(G(p & q), [])] else obligations(G(p) & G(q)),
  (p -> q) = [assuming(p, claim, premises) for (claim, premises) in obligations(q)],
  ~p | q   = obligations((p -> q)),
  formula  = [(formula, [])],
);

assuming := proc(premise: Ltl, claim: Ltl, premises: List[Premise]): (Ltl, List[Premise]) (
  for part in conjuncts(premise) do case as_premise(part) of (
    some(?pair) = premises := [pair, ..premises],
    none        = claim := (part -> claim),
  );
  (claim, premises)
);

conjuncts: (Ltl) -> List[Ltl] := rs(p, q)(p & q = conjuncts(p) ++ conjuncts(q), p = [p]);

// Whether a formula has no temporal operator.
is_plain := proc(formula: Ltl): Bool (list::all(subformulas(formula), proc(p)(
  p is Bool | p is atom(_) | p is ~_ | p is (_ & _) | p is (_ | _) | p is (_ -> _)
)));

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
  if is_plain(p) & is_plain(q) then some((p, q)) else none
);

/// The truth of a part of a premise, given that of its atoms.
export is_true_now: (Ltl, (Any) -> Bool) -> Bool := rs(x, p, q, is_true)(
  is_true_now(atom(x), is_true)  = is_true(x),
  is_true_now(~p, is_true)       = ~is_true_now(p, is_true),
  is_true_now(p & q, is_true)    = is_true_now(p, is_true) & is_true_now(q, is_true),
  is_true_now(p | q, is_true)    = is_true_now(p, is_true) | is_true_now(q, is_true),
  is_true_now((p -> q), is_true) = is_true_now(~p | q, is_true),
  is_true_now(p, _)              = p == true,
);

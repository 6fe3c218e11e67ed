// The path that shows why a CTL formula holds. A counterexample is such a path for the negation.
//
// A path can show only one branch, so it follows the outermost existential operators and stops at a universal one.
strict;
marks atom, EX, EU, EG, AG, EBU, EBG, ABU;
import "../kripke/logic.apl"::{Branching};
import "machine.apl"::{image};
import "encode.apl"::{value};
import "ctl.apl"::{states, fair, is_all_fair};
import "paths.apl"::{stay, lead_in, towards, from_start, lasso};

// A bounded operator is followed step by step, so not beyond this.
LONGEST_BOUND := 200;

/// A path from an initial state that violates a formula, which must not hold.
export counterexample := rs(m, p, e)(
  is_all_fair(m) -> counterexample(m, AG(atom(e))) = found(
    from_start(m, proc(reached)(bdd::minus(reached, value(map::at(m, 'encoding), e))), proc(hits)(stay(m, hits)))
  ),
  counterexample(m, p) = witness(m, ~p),
);

found := rs(result)(found(some(result)) = result);

/// A path from an initial state that satisfies a formula. There must be such a state.
export witness := proc(m, formula)(show(m, formula, bdd::and(map::at(m, 'initial), states(m, formula))));

// A path from one of the states `from`, all of which satisfy the formula.
show := proc(m, formula, from)(
  let rest := proc(p)(proc(hits)(show(m, p, hits)));
  case outermost(formula) of (
    ?p & ?q = show(m, if is_existential(p) then p else q, from),
    ?p | ?q = (
      let side := if bdd::intersects(from, states(m, p)) then p else q;
      show(m, side, bdd::and(from, states(m, side)))
    ),
    EX(?p) = lead_in(m, [from], show(m, p, bdd::and(image(m, from), states(m, p)))),
    from == bdd::and(map::at(m, 'initial), fair(m)) -> EU(true, ?q) =
      found(from_start(m, proc(reached)(bdd::and(reached, states(m, q))), rest(q))),
    EU(?p, ?q) = towards(m, from, states(m, p), states(m, q), rest(q)),
    EG(?p)     = lasso(m, from, states(m, EG(p)), states(m, EG(p)), []),
    _          = stay(m, from),
  )
);

/// Whether a path can show something of a formula beyond its first state.
export is_existential := proc(formula)(
  case outermost(formula) of (
    ?p & ?q = is_existential(p) | is_existential(q),
    ?p | ?q = is_existential(p) | is_existential(q),
    ?other  = other is EX(_) | other is EU(_, _) | other is EG(_),
  )
);

// An equivalent formula that starts with `&`, `|`, `EX`, `EU` or `EG` if it can.
outermost := proc(formula)(
  case rules::attempt(formula, Branching) of (some(?simpler) = outermost(simpler), none = unfold(formula))
);

unfold := rs(p, q, low, high)(
  unfold(~(~p))    = outermost(p),
  unfold(~(p & q)) = '($(~p) | $(~q)),
  unfold(~(p | q)) = '($(~p) & $(~q)),
  rules::attempt(p, Branching) is some(?simpler) -> unfold(~p) = outermost(~simpler),
  unfold(EBU(p, q, 0, _)) = EU(p, q),
  high <= LONGEST_BOUND -> unfold(EBU(p, q, low, high))  = EX(EBU(p, q, low - 1, high - 1)),
  unfold(EBG(p, 0, 0))     = outermost(p),
  high <= LONGEST_BOUND -> unfold(EBG(p, low, high))     = EX(EBG(p, math::max(low - 1, 0), high - 1)),
  unfold(~ABU(_, q, 0, 0)) = outermost(~q),
  high <= LONGEST_BOUND -> unfold(~ABU(p, q, low, high)) =
    '($(~p) | $(EX(~ABU(p, q, math::max(low - 1, 0), high - 1)))),
  unfold(p) = p,
);

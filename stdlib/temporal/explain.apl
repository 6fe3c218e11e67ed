// The path that shows why a CTL formula holds. A counterexample is such a path for the negation.
//
// A path can show only one branch, so it follows the outermost existential operators and stops at a universal one.
strict;
import "formula.apl"::{Ctl, Branching};
import "fixpoints.apl"::{States};
import "ctl.apl"::{Structure, holds, states};

/// The ways to make paths, in whatever form the checker keeps them. Each is asked only for a path that exists.
export sort Paths = {
  // Just one state of a set.
  stay: (States) -> Any,
  // `step(from, path)` is one step from a state of a set, and then the path.
  step: (States, Any) -> Any,
  // `towards(from, through, goal, rest)` is a shortest way, and then `rest(states)` for goal states that it can end in.
  towards: (States, States, States, (States) -> Any) -> Any,
  // `lasso(from, region)` is a fair path that stays in a region, which `staying_in` gave, and ends in a loop.
  lasso: (States, States) -> Any,
};

// A bounded operator is followed step by step, so not beyond this.
LONGEST_BOUND := 200;

/// A path from an initial state that violates a formula, which must not hold.
export counterexample := proc(m: Structure, paths: Paths, formula: Ctl)(
  if formula is (?p & ?q) then counterexample(m, paths, if holds(m, p) then q else p) else witness(m, paths, ~formula)
);

/// A path from an initial state that satisfies a formula. There must be such a state.
export witness := proc(m: Structure, paths: Paths, whole: Ctl)(
  let satisfying := proc(formula, among)(m#sets#and(among, states(m, formula)));
  // A path from one of the states `from`, all of which satisfy the formula.
  let show := proc(formula, from)(
    case outermost(formula) of (
      ?p & ?q    = show(if is_existential(p) then p else q, from),
      ?p | ?q    = (let side := if m#sets#meet(from, states(m, p)) then p else q; show(side, satisfying(side, from))),
      EX(?p)     = paths#step(from, show(p, satisfying(p, m#sets#after(from)))),
      EU(?p, ?q) = paths#towards(from, states(m, p), states(m, q), proc(reached)(show(q, reached))),
      EG(?p)     = paths#lasso(from, states(m, EG(p))),
      _          = paths#stay(from),
    )
  );
  show(whole, satisfying(whole, m#initial))
);

/// Whether a path can show something of a formula beyond its first state.
export is_existential := proc(formula: Ctl): Bool (
  case outermost(formula) of (
    ?p & ?q = is_existential(p) | is_existential(q),
    ?p | ?q = is_existential(p) | is_existential(q),
    ?other  = other is EX(_) | other is EU(_, _) | other is EG(_),
  )
);

// A formula that the same paths show, and that starts with `&`, `|`, `EX`, `EU` or `EG` if it can.
outermost: (Ctl) -> Ctl := rs(p, q, low, high, simpler)(
  rules::attempt(p, Branching) is some(simpler) -> p = outermost(simpler),
  rules::attempt(p, Branching) is some(simpler) -> ~p = outermost(~simpler),
  ~(~p)            = outermost(p),
  ~(p & q)         = '($(~p) | $(~q)),
  ~(p | q)         = '($(~p) & $(~q)),
  EBU(p, q, 0, _)  = EU(p, q),
  EBG(p, 0, 0)     = outermost(p),
  ~ABU(_, q, 0, 0) = outermost(~q),
  high <= LONGEST_BOUND -> EBU(p, q, low, high) = EX(EBU(p, q, low - 1, high - 1)),
  high <= LONGEST_BOUND -> EBG(p, low, high) = EX(EBG(p, math::max(low - 1, 0), high - 1)),
  high <= LONGEST_BOUND -> ~ABU(p, q, low, high) = '($(~p) | $(EX(~ABU(p, q, math::max(low - 1, 0), high - 1)))),
  p                = p,
);

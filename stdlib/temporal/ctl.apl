// CTL, by the set of states that satisfy each subformula (Clarke, Emerson and Sistla).
//
// Paths are endless and fair, so a formula is true or false only of the reachable states that start such a path: the
// fair states.
strict;
import "formula.apl"::{Ctl, Branching};
import "fixpoints.apl"::{Sets, States, iterate};

/// What CTL needs to know of a system. fixpoints.apl has an `until` and a `staying_in` that suit any sets.
export sort Structure = {
  sets: Sets, initial: States,
  // These two are asked for often, and only if they are needed.
  reachable: () -> States, fair: () -> States,
  // The states of which an atom is true. They need not be fair, or even reachable.
  atom: (Any) -> States,
  // The states with a path through one set into another, and those with a fair path that stays in a set.
  until: (States, States) -> States, staying_in: (States) -> States,
  // The sets found so far. It starts empty.
  known: Table[Ctl, States],
};

/// The fair states that satisfy a formula.
export states := proc(m: Structure, formula: Ctl): States (
  if table::get(m#known, formula) is some(?found) then return found;
  let found := meaning(m, formula);
  table::put(m#known, formula, found);
  found
);

meaning := proc(m: Structure, formula: Ctl): States (
  let sets := m#sets;
  let outside := proc(inside)(sets#minus(m#fair(), inside));
  let always_before := proc(goal)(outside(sets#before(outside(goal))));
  case formula of (
    true                     = m#fair(),
    false                    = sets#empty,
    atom(?x)                 = sets#and(m#fair(), m#atom(x)),
    ~?p                      = outside(states(m, p)),
    ?p & ?q                  = sets#and(states(m, p), states(m, q)),
    ?p | ?q                  = sets#or(states(m, p), states(m, q)),
    EX(?p)                   = sets#before(states(m, p)),
    EU(?p, ?q)               = m#until(states(m, p), states(m, q)),
    EG(?p)                   = m#staying_in(states(m, p)),
    EBU(?p, ?q, ?low, ?high) = bounded_until(sets, sets#before, states(m, p), states(m, q), low, high),
    ABU(?p, ?q, ?low, ?high) = bounded_until(sets, always_before, states(m, p), states(m, q), low, high),
    EBG(?p, ?low, ?high)     = (
      let lasting := iterate(states(m, p), high - low, proc(kept)(sets#and(kept, sets#before(kept))));
      iterate(lasting, low, sets#before)
    ),
    _ = states(m, Branching(formula)),
  )
);

bounded_until := proc(sets: Sets, before: (States) -> States, through, goal, low: Int, high: Int): States (
  let back := proc(found)(sets#and(through, before(found)));
  iterate(iterate(goal, high - low, proc(found)(sets#or(found, back(found)))), low, back)
);

/// Whether a formula holds in every fair initial state.
export holds := proc(m: Structure, formula: Ctl): Bool (
  case formula of (
    ?p & ?q = holds(m, p) & holds(m, q),
    AG(?p)  = states(m, ~p) == m#sets#empty,
    _       = ~m#sets#meet(m#initial, states(m, ~formula)),
  )
);

/// A number of steps.
export sort Distance = Int | infinity | undefined;

/// The fewest steps from a state that satisfies `p` to one that satisfies `q`, or `infinity`.
export shortest := proc(m: Structure, p: Ctl, q: Ctl): Distance (
  let (sets, frontier, seen, steps) := (m#sets, states(m, p), states(m, p), 0);
  while frontier != sets#empty do (
    if sets#meet(frontier, states(m, q)) then return steps;
    frontier := sets#minus(sets#and(sets#after(frontier), m#fair()), seen);
    seen := sets#or(seen, frontier);
    steps := steps + 1
  );
  infinity
);

/// The most steps that a path from a state that satisfies `p` takes to first satisfy `q`; `infinity` if it can avoid
/// that for ever; `undefined` if no state satisfies `p`, or none `q`.
export longest := proc(m: Structure, p: Ctl, q: Ctl): Distance (
  let sets := m#sets;
  // With no fair state at all, NuSMV asks only that the two conditions be reachable.
  let occurs := proc(formula)(
    if m#fair() == sets#empty & formula is atom(?x) then sets#meet(m#reachable(), m#atom(x))
    else states(m, formula) != sets#empty
  );
  if ~occurs(p) | ~occurs(q) then return undefined;
  let (avoiding, steps) := (states(m, ~q), 0);
  while sets#meet(avoiding, states(m, p)) do (
    let still := sets#and(avoiding, sets#before(avoiding));
    if still == avoiding then return infinity;
    avoiding := still;
    steps := steps + 1
  );
  steps
);

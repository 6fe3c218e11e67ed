// CTL over a machine, by fixpoints. As in NuSMV, paths are infinite and meet every justice condition again and again,
// and a formula is true or false only of the reachable states that start such a path: the fair states.
//
// An atom of a formula (kripke/logic.apl) is `atom(flat condition)` or a set of states.
strict;
marks atom, EX, EU, EG, AG, EBU, EBG, ABU, satisfying, undefined, infinity;
import "../kripke/logic.apl"::{Branching, iterate};
import "machine.apl"::{remember, reachable, dead_ends, preimage, image, can_reach};
import "encode.apl"::{value};
import "progress.apl"::{tell};

/// The fair states that satisfy a formula.
export states := proc(m, formula)(remember(m, satisfying(formula), proc()(meaning(m, formula))));

meaning := rs(m, e, p, q, low, high)(
  meaning(m, atom(e))  = bdd::and(fair(m), value(map::at(m, 'encoding), e)),
  meaning(m, ~p)       = bdd::minus(fair(m), states(m, p)),
  meaning(m, p & q)    = bdd::and(states(m, p), states(m, q)),
  meaning(m, p | q)    = bdd::or(states(m, p), states(m, q)),
  meaning(m, EX(p))    = preimage(m, states(m, p), true),
  meaning(m, EU(p, q)) = until(m, states(m, p), states(m, q)),
  meaning(m, EG(p))    =
    if states(m, p) == fair(m) & ~map::has(m, 'is_part) then fair(m) else staying_in(m, states(m, p), []),
  meaning(m, EBU(p, q, low, high)) = bounded_until(m, p, q, low, high, proc(to)(states(m, EX(to)))),
  meaning(m, ABU(p, q, low, high)) = bounded_until(m, p, q, low, high, proc(to)(states(m, ~EX(~to)))),
  meaning(m, EBG(p, low, high)) = (
    let lasting := iterate(states(m, p), high - low, proc(to)(bdd::and(to, preimage(m, to, true))));
    iterate(lasting, low, proc(to)(preimage(m, to, true)))
  ),
  meaning(m, p) = case rules::attempt(p, Branching) of (
    some(?simpler) = states(m, simpler),
    none = bdd::and(fair(m), p),
  ),
);

bounded_until := proc(m, p, q, low, high, before)(
  let step := proc(to)(bdd::and(states(m, p), before(to)));
  iterate(iterate(states(m, q), high - low, proc(to)(bdd::or(to, step(to)))), low, step)
);

// The states from which a path leads through `through` into `goal`.
until := proc(m, through, goal)(
  let (found, frontier, depth) := (goal, goal, 0);
  while frontier != false & ~bdd::entails(through, found) do (
    depth := depth + 1;
    tell(["searching backwards at depth ", depth]);
    frontier := bdd::minus(bdd::and(through, preimage(m, frontier, true)), found);
    found := bdd::or(found, frontier)
  );
  found
);

/// The states from which a fair path stays in a set for ever (Emerson and Lei). For each pair `(p, q)` of sets in
/// `compassion`, the path must also visit `q` again and again if it does so visit `p`; then not all such states are
/// found, but some are if there are any, and all those on the fair loops.
export staying_in := proc(m, region, compassion)(
  let justice := map::at(m, 'justice);
  let narrowings :=
    (if justice == [] then [proc(kept)(bdd::and(kept, preimage(m, kept, true)))] else []) ++
    list::map(justice, proc(condition)(proc(kept)(until(m, kept, bdd::and(kept, preimage(m, kept, condition)))))) ++
    list::map(compassion, rs(p, q)(
      (p, q) = proc(kept)(bdd::or(bdd::minus(kept, p), until(m, kept, bdd::and(kept, q))))
    ));
  // It is done when every narrowing in turn has changed nothing.
  let (kept, unchanged) := (region, 0);
  while true do for narrow in narrowings do (
    if kept == false | unchanged == list::length(narrowings) then return kept;
    tell(["searching for fair loops"]);
    let fewer := narrow(kept);
    unchanged := if fewer == kept then unchanged + 1 else 0;
    kept := fewer
  )
);

/// Whether it is known without any search that every state is fair.
export is_all_fair := proc(m)(map::at(m, 'is_total) & map::at(m, 'justice) == []);

/// The reachable states that start a fair path.
export fair := proc(m)(
  remember(m, 'fair, proc()(
    if map::at(m, 'justice) == [] & dead_ends(m) == false then reachable(m) else staying_in(m, reachable(m), [])
  ))
);

/// Whether a formula holds in every fair initial state.
export holds := rs(m, p, e)(
  is_all_fair(m) -> holds(m, AG(atom(e))) =
    ~can_reach(m, proc(reached)(~bdd::entails(reached, value(map::at(m, 'encoding), e)))),
  holds(m, AG(p)) = states(m, ~p) == false,
  holds(m, p)     = ~bdd::intersects(map::at(m, 'initial), states(m, ~p)),
);

/// The fewest steps from a state that satisfies `p` to one that satisfies `q`, or `infinity`.
export shortest := proc(m, p, q)(
  let search := proc(frontier, seen, steps)(
    if frontier == false then infinity
    else if bdd::intersects(frontier, states(m, q)) then steps
    else (
      let further := bdd::minus(bdd::and(image(m, frontier), fair(m)), seen);
      search(further, bdd::or(seen, further), steps + 1)
    )
  );
  search(states(m, p), states(m, p), 0)
);

/// The most steps that a path from a state that satisfies `p` takes to first satisfy `q`; `infinity` if it can avoid
/// that for ever; `undefined` if no state satisfies `p`, or none `q`.
export longest := proc(m, p, q)(
  let search := proc(avoiding, steps)(
    if ~bdd::intersects(avoiding, states(m, p)) then return steps;
    let still := bdd::and(avoiding, preimage(m, avoiding, true));
    if still == avoiding then infinity else search(still, steps + 1)
  );
  // With no fair state at all, NuSMV asks only that the two conditions be reachable.
  let occurs := rs(e, formula)(
    fair(m) == false -> atom(e) = bdd::intersects(reachable(m), value(map::at(m, 'encoding), e)),
    formula                     = states(m, formula) != false,
  );
  if occurs(p) & occurs(q) then search(states(m, ~q), 0) else undefined
);

// The search for an order in which every rule decreases. It is bounded, so `none` proves nothing.
strict;
marks exhausted;
import "terms.apl"::{Rule, signature, tally, budget};
import completion::{Order};
import "orders.apl"::{Weights, Formula, Relation};
import "orders.apl"::{both, either, for_all, path_order, weight_order, weight, duplicates, comparison};

// How many comparisons, and parts of formulas, a search may look at.
EFFORT := 500000;
WEIGHT_ROUNDS := 40;

/// `some(order)` with `left` greater than `right` in every rule, or `none`.
export orienting := proc(pairs: List[Rule]): Option[Order] (
  let found := path_orienting(pairs);
  if found == none then found := weight_orienting(pairs);
  // The answer rests on the definition of the order alone, not on the search.
  if found is some(?order) & decreasing(pairs, comparison(order, signature(pairs))) == true then found else none
);

decreasing := proc(pairs: List[Rule], greater: Relation): Formula (for_all(pairs, proc((l -> r))(greater(l, r))));

heads := proc(pairs)(list::unique([f for (f, _) in signature(pairs)]));

path_orienting := proc(pairs: List[Rule]): Option[Order] (
  let spend := budget(EFFORT);
  try case satisfy(decreasing(pairs, path_order(proc(f, g)(over(f, g)), spend)), {}, spend) of (
    some(?smaller) = some(lpo(descending(heads(pairs), smaller))),
    none           = none,
  ) catch (exhausted = none)
);

// A partial precedence: for each symbol, all that are smaller.
sort Smaller = Map[Any, Set[Any]];

under := proc(smaller: Smaller, f): Set[Any] (map::get_or(smaller, f, #{}));

extended := proc(smaller: Smaller, f, g): Smaller (
  let added := set::add(under(smaller, g), g);
  map::put(
    map::map_values(smaller, proc(those)(if set::has(those, f) then set::union(those, added) else those)),
    f, set::union(under(smaller, f), added),
  )
);

descending := proc(symbols: List[Any], smaller: Smaller): List[Any] (
  list::sort_by(symbols, proc(f)(-set::size(under(smaller, f))))
);

simplified := proc(formula: Formula, smaller: Smaller, spend: Function): Formula (
  let value := rules::memo(rs(p, q, f, g)(
    (p & q) = (spend(); if value(p) == false then false else both(value(p), value(q))),
    (p | q) = (spend(); if value(p) == true then true else either(value(p), value(q))),
    set::has(under(smaller, f), g) -> over(f, g) = true,
    set::has(under(smaller, g), f) -> over(f, g) = false,
    p       = p,
  ));
  value(formula)
);

// An unknown that must hold, if there is one: deciding those first spares most of the backtracking.
next_unknown := proc(formula: Formula): Formula (
  let forced := rules::memo(rs(p, q)(
    (p & q) = (if forced(p) != none then forced(p) else forced(q)),
    (_ | _) = none,
    p       = p,
  ));
  let first := rs(p)((p & _) = first(p), (p | _) = first(p), p = p);
  if forced(formula) != none then forced(formula) else first(formula)
);

// Both orders grow with the precedence, so it is enough to try `f` over `g` and `g` over `f`.
satisfy := proc(formula: Formula, smaller: Smaller, spend: Function): Option[Smaller] (
  case simplified(formula, smaller, spend) of (
    true  = some(smaller),
    false = none,
    ?open = (
      let over(f, g) := next_unknown(open);
      let found := satisfy(open, extended(smaller, f, g), spend);
      if found != none then found else satisfy(open, extended(smaller, g, f), spend)
    ),
  )
);

// At most one unary symbol may weigh nothing, and it is then the greatest. Each is tried in that role.
weight_orienting := proc(pairs: List[Rule]): Option[Order] (
  if list::any(pairs, proc((l -> r))(duplicates(l, r))) then return none;
  let roots := signature(pairs);
  let unary := [[f] for (f, arity) in roots if arity == 1 & ~list::contains(roots, (f, 0))];
  let spend := budget(EFFORT);
  try for weightless in [[], ..unary] do (
    let weights := {f: 0 for f in weightless};
    let above := proc(f, g)([f] == weightless | [g] != weightless & over(f, g));
    for round in 1..WEIGHT_ROUNDS do (
      let surplus := proc((l -> r))(spend(); weight(l, weights) - weight(r, weights));
      let faulty := [pair for pair in pairs if surplus(pair) < 0];
      if faulty == [] then (
        if satisfy(decreasing(pairs, weight_order(above, weights)), {}, spend) is some(?smaller) then
          return some(kbo(list::unique(weightless ++ descending(heads(pairs), smaller)), weights));
        faulty := [pair for pair in pairs if surplus(pair) == 0]
      );
      weights := favouring(list::get(faulty, round % list::length(faulty)), weights)
    )
  ) catch (exhausted = ());
  none
);

// Moves weight to the symbols that a rule consumes, from those that it makes.
favouring := proc((l -> r): Rule, weights: Weights): Weights (
  let (before, after) := (tally(l), tally(r));
  for (f, arity) in signature([l -> r]) do (
    let consumed := table::get_or(before, (f, arity), 0) - table::get_or(after, (f, arity), 0);
    let old := map::get_or(weights, f, 1);
    if old > 0 & consumed > 0 then weights := map::put(weights, f, old + 1)
    else if old > 1 & consumed < 0 then weights := map::put(weights, f, old - 1)
  );
  weights
);

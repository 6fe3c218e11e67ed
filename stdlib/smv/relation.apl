// A transition relation kept as a list of conjuncts, and products with it that quantify each variable as early as they
// can (Burch, Clarke and Long; the order of the conjuncts follows Ranjan and others).
strict;
marks plan;

// Conjuncts are joined until they have this many nodes.
CLUSTER_SIZE := 2500;

/// Fewer and larger conjuncts with the same conjunction. Neighbours in the list are joined.
export cluster := proc(parts)(
  let (finished, open) := ([], true);
  for part in parts do (
    let joined := if bdd::size(part) > CLUSTER_SIZE then none else bdd::and(open, part);
    if joined != none & bdd::size(joined) <= CLUSTER_SIZE then open := joined
    else (finished := [open, ..finished]; open := part)
  );
  list::filter(list::reverse([open, ..finished]), proc(part)(part != true))
);

/// A plan for `product`: the conjunction of something with all the parts, with the listed variables quantified.
export schedule := proc(parts, quantified)(
  let (uses, present) := (table::new(), table::new());
  for bit in quantified do table::put(uses, bit, 0);
  let pending := list::map(list::unique(parts), proc(part)((part, bdd::support(part))));
  let count := proc(support, change)(
    for bit in support do if table::get(uses, bit) is some(?so_far) then table::put(uses, bit, so_far + change)
  );
  for (_, support) in pending do count(support, 1);
  let finished := proc(bits)(bdd::all(list::filter(bits, proc(bit)(table::get_or(uses, bit, 1) == 0))));
  // A part is good to take next if it is the last to use many variables, and brings in few new ones.
  let cost := rs(support)((_, support) = list::sum(list::map(support, proc(bit)(
    case table::get_or(uses, bit, none) of (
      none  = if table::has(present, bit) then 0 else 30,
      ?left = -math::div(60, left * left),
    )
  ))));
  let (unused, steps) := (finished(quantified), []);
  while pending != [] do (
    let [(part, support), ..rest] := list::sort_by(pending, cost);
    count(support, -1);
    for bit in support do table::put(present, bit, ());
    steps := [(part, finished(support)), ..steps];
    pending := rest
  );
  plan(unused, list::reverse(steps))
);

/// Carries out a plan, starting from `f`.
export product := proc(planned, f)(
  let plan(unused, steps) := planned;
  let result := bdd::exists(f, unused);
  for (part, cube) in steps do result := bdd::and_exists(result, part, cube);
  result
);

// A transition relation kept as a list of conjuncts, and products with it that quantify each variable as early as they
// can (Burch, Clarke and Long; the order of the conjuncts follows Ranjan and others).
strict;
import "../../bdd/cost.apl"::{effort, within};
import "../../solve/diagrams.apl"::{Bdd};

/// How to take a product: the cube to quantify at once, and then each conjunct with the cube to quantify after it.
export sort Plan = {unused: Bdd, steps: List[(Bdd, Bdd)]};

// Conjuncts are joined until they have this many nodes.
CLUSTER_SIZE := 2500;

/// Fewer and larger conjuncts with the same conjunction. Neighbours in the list are joined.
export cluster := proc(parts: List[Bdd]): List[Bdd] (
  let (finished, open) := ([], true);
  for part in parts do
    if bdd::size(part) <= CLUSTER_SIZE & bdd::and(open, part) is ?joined & bdd::size(joined) <= CLUSTER_SIZE
    then open := joined
    else (finished := [open, ..finished]; open := part);
  [part for part in list::reverse([open, ..finished]) if part != true]
);

/// A plan for the conjunction of something with all the parts, with the listed variables quantified.
export schedule := proc(parts: List[Bdd], quantified: List[Bdd]): Plan (
  let (uses, present) := (table::new(), table::new());
  for bit in quantified do table::put(uses, bit, 0);
  let pending := [(part, bdd::support(part)) for part in list::unique(parts)];
  let count := proc(support, change)(
    for bit in support do if table::get(uses, bit) is some(?so_far) then table::put(uses, bit, so_far + change)
  );
  for (_, support) in pending do count(support, 1);
  let finished := proc(bits)(bdd::all([bit for bit in bits if table::get_or(uses, bit, 1) == 0]));
  // A part is good to take next if it is the last to use many variables, and brings in few new ones.
  let cost := proc((_, support))(list::sum([
    case table::get_or(uses, bit, none) of (
      none  = if table::has(present, bit) then 0 else 30,
      ?left = -math::div(60, left * left),
    )
    for bit in support
  ]));
  let (unused, steps) := (finished(quantified), []);
  while list::sort_by(pending, cost) is [(?part, ?support), ..?rest] do (
    count(support, -1);
    for bit in support do table::put(present, bit, ());
    steps := [(part, finished(support)), ..steps];
    pending := rest
  );
  Plan{unused, steps: list::reverse(steps)}
);

/// Carries out a plan, starting from `f`.
export product := proc(plan: Plan, f: Bdd): Bdd (
  let result := bdd::exists(f, plan#unused);
  for (part, cube) in plan#steps do result := bdd::and_exists(result, part, cube);
  result
);

FIRST_ALLOWANCE := 20000;
LARGEST_WHOLE := 200000;

/// A function `step(to, lift)` that gives the states of `care` with a step into `to`. No step leaves `care`, and `to`
/// lies inside it. `lift` turns a set into the start of a product, and `plan_for(parts)` schedules one.
///
/// No one way to do this suits all models, and a wrong one can cost a thousand times more. So a way is given up for the
/// next when a single step exceeds an allowance. The allowance doubles whenever the steps together have used it up, and
/// as much is then spent on joining the relation from `care` into one BDD, which is usually the best way.
export backward_stepper := proc(
  manager: Handle, forwards: Plan, care: Bdd, plan_for: (List[Bdd]) -> Plan,
): (Bdd, (Bdd) -> Bdd) -> Bdd (
  let parts := [part for (part, _) in forwards#steps];
  let simplified := proc(f)(let g := bdd::simplify(f, care); if bdd::size(g) < bdd::size(f) then g else f);
  let exact := proc(f)(f);
  let in_parts := plan_for(list::map(parts, simplified));
  let state := table::new();
  let (get, put) := (proc(key)(table::get_or(state, key, ())), proc(key, value)(table::put(state, key, value)));
  put('ways, [(in_parts, simplified), (in_parts, exact)]);
  put('joining, [care, ..parts]);
  put('allowance, FIRST_ALLOWANCE);
  put('credit, FIRST_ALLOWANCE);

  let join := proc()(
    while get('joining) is [?joined, ?part, ..?rest] do (
      let more := bdd::and(joined, part);
      put('joining, if bdd::size(more) > LARGEST_WHOLE then [] else [more, ..rest]);
      if get('joining) == [more] then put('ways, [(plan_for([more]), exact), ..get('ways)])
    )
  );
  proc(to, lift)(
    let failures := 0;
    while true do (
      let ([(plan, prepare), ..others], start) := (get('ways), effort(manager));
      let attempt := proc()(bdd::and(care, product(plan, lift(prepare(to)))));
      if within(manager, math::max(get('credit), 0), attempt) is some(?found) then (
        put('credit, get('credit) - (effort(manager) - start));
        return found
      );
      failures := failures + 1;
      if failures > 1 then put('ways, others ++ [(plan, prepare)]);
      put('allowance, 2 * get('allowance));
      put('credit, get('allowance));
      within(manager, get('allowance), join)
    )
  )
);

// A machine as temporal/ sees it: the sets and paths for CTL, and the product with a tableau for LTL.
strict;
import "../../model/expression.apl"::{next};
import "../../model/system.apl"::{compassion_in_ctl};
import "../../solve/encode.apl"::{is_valid};
import "../../solve/diagrams.apl"::{Bdd};
import "../../temporal/formula.apl"::{Ltl};
import "../../temporal/fixpoints.apl" as fixpoints;
import "../../temporal/fixpoints.apl"::{Sets};
import "../../temporal/ctl.apl"::{Structure};
import "../../temporal/explain.apl"::{Paths};
import "../../temporal/tableau.apl"::{tableau};
import "../progress.apl"::{tell};
import "relation.apl"::{cluster};
import "machine.apl"::{Machine, all_bits, dead_ends, image, preimage, reachable, remember, where};
import "paths.apl"::{Path, from_start, lasso, lead_in, stay, towards};
import "early.apl"::{enough_of};

sets_of := proc(m: Machine): Sets (Sets{
  empty: false, and: bdd::and, or: bdd::or, minus: bdd::minus, meet: bdd::intersects,
  before: proc(to)(tell("searching backwards"); preimage(m, to, true)), after: proc(from)(image(m, from)),
});

staying_in := proc(m: Machine, region: Bdd, compassion: List[(Bdd, Bdd)]): Bdd (
  let kind := proc(met)(proc(to)(preimage(m, to, met)));
  fixpoints::staying_in(sets_of(m), region, list::map(m#justice, kind), [(p, kind(q)) for (p, q) in compassion])
);

compassion_of := proc(m: Machine): List[(Bdd, Bdd)] (
  [(where(m, p), where(m, q)) for (p, q) in compassion_in_ctl(m#system)]
);

// Some of the states with a path that is fair under CTL and stays in a region: at least those on its loops.
looping_in := proc(m: Machine, region: Bdd): Bdd (staying_in(m, region, compassion_of(m)));

// All of them.
lasting_in := proc(m: Machine, region: Bdd): Bdd (
  if compassion_of(m) == [] then looping_in(m, region) else fixpoints::until(sets_of(m), region, looping_in(m, region))
);

has_fairness := proc(m: Machine): Bool (m#justice != [] | compassion_in_ctl(m#system) != []);

/// Whether it is known without any search that every state is fair.
export is_all_fair := proc(m: Machine): Bool (m#is_total & ~has_fairness(m));

/// The reachable states that start a fair path.
export fair := proc(m: Machine): Bdd (remember(m, 'fair, proc()(
  if ~has_fairness(m) & dead_ends(m) == false then reachable(m) else lasting_in(m, reachable(m))
)));

/// A machine for temporal/ctl.apl.
export structure := proc(m: Machine): Structure (remember(m, 'structure, proc()(Structure{
  sets: sets_of(m), initial: m#initial, reachable: proc()(reachable(m)), fair: proc()(fair(m)),
  atom: proc(p)(where(m, p)), until: proc(through, goal)(fixpoints::until(sets_of(m), through, goal)),
  staying_in: proc(region)(if region == fair(m) & ~m#is_part then region else lasting_in(m, region)),
  known: table::new(),
})));

/// A machine for temporal/explain.apl.
export paths := proc(m: Machine): Paths (Paths{
  stay: proc(states)(stay(m, states)),
  step: proc(from, tail)(lead_in(m, [from], tail)),
  towards: proc(from, through, goal, rest)(
    if through == fair(m) & from == bdd::and(m#initial, through)
    then from_start(m, proc(reached)(bdd::and(reached, goal)), rest)
    else towards(m, from, through, goal, rest)
  ),
  lasso: proc(from, region)(
    lasso(m, from, region, if compassion_of(m) == [] then region else looping_in(m, region), compassion_of(m))
  ),
});

/// `none` if a formula holds on every fair path. Otherwise a machine with `m`'s variables and more, and the function
/// that finds a path of it that violates the formula.
export refutation := proc(m: Machine, formula: Ltl): Option[(Machine, () -> Path)] (
  let (added, bits) := (tableau(m#system, ~formula), proc(ps)([where(m, p) for p in ps]));
  let (later_ones, validity) := (list::map(added#variables, next), proc(xs)([is_valid(m#encoding, x) for x in xs]));
  let product := Machine{
    ..m, now: m#now ++ all_bits(m#encoding, added#variables), later: m#later ++ all_bits(m#encoding, later_ones),
    initial: bdd::all([m#initial, ..validity(added#variables) ++ bits(added#initial)]),
    parts: m#parts ++ cluster(validity(later_ones) ++ bits(added#constraints)),
    justice: list::unique(m#justice ++ bits(added#justice)), is_total: false, memory: table::new(),
  };
  let compassion := [(where(m, p), where(m, q)) for (p, q) in added#compassion];
  let loops_of := proc(part)(remember(part, 'loops, proc()(staying_in(part, reachable(part), compassion))));
  let enough := enough_of(product, proc(part)(loops_of(part) != false));
  if loops_of(enough) == false then none
  else some((enough, proc()(lasso(enough, enough#initial, true, loops_of(enough), compassion))))
);

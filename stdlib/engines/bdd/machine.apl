// A system in BDDs: its steps forwards and backwards, and its reachable states.
strict;
import "../../table/cache.apl"::{cached};
import "../../bdd/cost.apl"::{nodes};
import "../../model/expression.apl"::{Expr, Variable, next};
import "../../model/system.apl"::{System};
import "../../model/actions.apl" as actions;
import "../../solve/encode.apl"::{Encoding, bits_of, encoded, is_valid};
import "../../solve/diagrams.apl"::{Bdd};
import "../progress.apl"::{tell};
import "relation.apl"::{Plan, backward_stepper, cluster, product, schedule};

/// A set of states is a BDD over the bits `now`. A condition on a step may also read `input_bits` and `later`.
export sort Machine = {
  system: System, manager: Handle, encoding: Encoding, now: List[Bdd], later: List[Bdd], input_bits: List[Bdd],
  // `parts` are the conjuncts of the transition relation, and `invariants` those that hold in every state.
  initial: Bdd, parts: List[Bdd], invariants: List[Bdd], justice: List[Bdd],
  // If there are several actions, for each the condition that it takes the step.
  turns: List[Bdd],
  // Whether every state is known to have a successor, and whether steps have been left out (`part_of`).
  is_total: Bool, is_part: Bool,
  memory: Handle,
};

MANY_NODES := 10000;

/// The machine of a system that has one action, as `actions::merged` gives it.
export new := proc(system: System, manager: Handle, encoding: Encoding): Machine (
  let ([only], later_ones) := (system#actions, list::map(system#variables, next));
  let (now, later) := (all_bits(encoding, system#variables), all_bits(encoding, later_ones));
  let assigned := proc(assignments)([Among(x, e) for (x, e) in assignments]);
  let update := proc(x)(
    let (Variable(_, type), source) := (x, map::get_or(only#updates, x, x));
    if map::has(system#definitions, x) | source == AnyOf(type) then true else Among(next(x), source)
  );
  let starting := assigned(system#starts) ++ system#initial;
  let lasting := assigned(system#definitions) ++ system#invariants;
  let (updates, bits) := (list::map(system#variables, update), proc(ps)([encoded(encoding, p) for p in ps]));
  let validity := proc(variables)([is_valid(encoding, x) for x in variables]);
  let (invariants, renaming) := (validity(system#variables) ++ bits(lasting), list::zip(now, later));
  let parts := validity(system#inputs) ++ [bdd::and(f, g) for (f, g) in list::zip(validity(later_ones), bits(updates))]
    ++ bits(system#constraints) ++ [bdd::substitute(f, renaming) for f in bits(lasting)];
  let initial := list::fold(invariants, bdd::all(bits(starting)), bdd::and);
  if nodes(manager) >= MANY_NODES then keep_only(encoding, starting ++ lasting ++ updates ++ system#constraints);
  Machine{
    system, manager, encoding, now, later, input_bits: all_bits(encoding, system#inputs),
    initial, parts: cluster(from_the_bottom(parts, later)), invariants, justice: list::unique(bits(system#justice)),
    turns: if system#scheduler is some(?x) then bits(by_place(actions::turns(x), system, encoding)) else [],
    is_total: system#constraints == [] & system#invariants == [], is_part: false, memory: table::new(),
  }
);

// The turns in the order of the bits that their guards read. So those that enable each other come together, and one
// round of them goes far.
by_place := proc(turns: List[Expr], system: System, encoding: Encoding): List[Expr] (
  let guards := {turn: p for constraint in system#constraints if constraint is (~?turn | ?p)};
  list::sort_by(turns, proc(turn)(list::fold(
    [native::bdd::level(bit) for bit in bdd::support(encoded(encoding, map::get_or(guards, turn, true)))], 0, math::max,
  )))
);

/// The bits of some variables, in one list.
export all_bits := proc(encoding: Encoding, variables: List[Variable]): List[Bdd] (
  list::flat_map(variables, proc(x)(bits_of(encoding, x)))
);

// Forgets the encodings of all expressions but some. Sifting would take them for things that matter.
keep_only := proc(encoding: Encoding, expressions: List[Expr])(
  let kept := [(e, encoded(encoding, e)) for e in expressions];
  table::clear(encoding#known);
  for (e, f) in kept do table::put(encoding#known, e, f)
);

// Parts whose new values lie close in the order are best joined, and joining is cheapest from the bottom up.
from_the_bottom := proc(parts: List[Bdd], later: List[Bdd]): List[Bdd] (
  let is_later := set::from_list(later);
  list::sort_by([part for part in parts if part != true], proc(part)(
    -list::fold([native::bdd::level(f) for f in bdd::support(part) if set::has(is_later, f)], -1, math::max)
  ))
);

/// Where a condition holds.
export where := proc(m: Machine, p: Expr): Bdd (encoded(m#encoding, p));

/// `compute()`, which is called only the first time that a machine is asked for this key.
export remember := proc(m: Machine, key, compute: () -> Any)(cached(m#memory, key, compute));

/// A set of states, as a condition on the state that a step leads to.
export primed := proc(m: Machine, states: Bdd): Bdd (
  bdd::substitute(states, remember(m, 'to_later, proc()(list::zip(m#now, m#later))))
);

forwards := proc(m: Machine): Plan (remember(m, 'forwards, proc()(schedule(m#parts, m#now ++ m#input_bits))));

backwards := proc(m: Machine, parts: List[Bdd]): Plan (schedule(parts, m#later ++ m#input_bits));

/// The states that one step leads to from a set of states, or from a condition on steps.
export image := proc(m: Machine, from: Bdd): Bdd (
  bdd::substitute(product(forwards(m), from), remember(m, 'to_now, proc()(list::zip(m#later, m#now))))
);

/// The members of `from` with a step into `to`. `from` may be any condition on steps.
export sources := proc(m: Machine, from: Bdd, to: Bdd): Bdd (
  product(remember(m, 'backwards, proc()(backwards(m, m#parts))), bdd::and(from, primed(m, to)))
);

/// The states first reached after this many steps. It is `false` beyond the last.
export layer := proc(m: Machine, depth: Int): Bdd (
  let layers := remember(m, 'layers, proc()(array::from_list([(m#initial, m#initial)])));
  while array::size(layers) <= depth do (
    let (frontier, seen) := array::get(layers, array::size(layers) - 1);
    if frontier == false then return false;
    tell("searching the states at depth \(array::size(layers))");
    let found := bdd::minus(image(m, frontier), seen);
    array::push(layers, (found, bdd::or(seen, found)));
    array::set(layers, array::size(layers) - 2, (frontier, none))
  );
  term::arg(array::get(layers, depth), 0)
);

/// The depth of the first layer for which `meets(layer)` is true. It searches no further.
export first_layer := proc(m: Machine, meets: (Bdd) -> Bool): Option[Int] (
  let depth := 0;
  while layer(m, depth) != false do (if meets(layer(m, depth)) then return some(depth); depth := depth + 1);
  none
);

/// Whether `meets` is true of some set of reachable states. It stops at the first.
export can_reach := proc(m: Machine, meets: (Bdd) -> Bool): Bool (
  if m#turns == [] then return first_layer(m, meets) != none;
  while true do (
    let (seen, is_complete) := table::get_or(m#memory, 'chained, (m#initial, false));
    if meets(seen) then return true;
    if is_complete then return false;
    let more := round(m, seen);
    table::put(m#memory, 'chained, (more, more == seen))
  )
);

// After an action has found more states, so many of those before it get another turn.
RETRIED := 8;

round := proc(m: Machine, states: Bdd): Bdd (
  let (turns, k) := (array::from_list(m#turns), 0);
  while k < array::size(turns) do (
    let more := exhaust(m, states, turns#(k));
    k := if more == states then k + 1 else math::max(k - RETRIED, 0);
    states := more
  );
  states
);

// Lets one action run as far as it can. The states at an exact depth make a far larger BDD than such closures do.
exhaust := proc(m: Machine, states: Bdd, turn: Bdd): Bdd (
  tell("searching the states, one action at a time");
  let more := bdd::or(states, image(m, bdd::and(states, turn)));
  if more == states then states else exhaust(m, more, turn)
);

/// The states that some path from an initial state reaches.
export reachable := proc(m: Machine): Bdd (remember(m, 'reachable, proc()(
  can_reach(m, proc(_)(false));
  case (table::get(m#memory, 'chained), table::get(m#memory, 'layers)) of (
    (some((?seen, _)), _) = seen,
    (_, some(?layers))    = term::arg(array::get(layers, array::size(layers) - 1), 1),
    _                     = system::fail("the search has kept no states"),
  )
)));

/// Whether the reachable states are known.
export is_searched := proc(m: Machine): Bool (table::has(m#memory, 'reachable));

/// The machine whose steps stay in a region, which paths inside it must reach from the initial states. Its `is_total`
/// still speaks of the whole.
export part_of := proc(m: Machine, region: Bdd): Machine (
  let part := Machine{..m, parts: m#parts ++ [primed(m, region)], is_part: true, memory: table::new()};
  remember(part, 'reachable, proc()(region));
  part
);

/// The reachable states with a step that meets a condition and leads into a set of reachable states.
export preimage := proc(m: Machine, to: Bdd, condition: Bdd): Bdd (
  let stepper := remember(m, 'stepper, proc()(
    backward_stepper(m#manager, forwards(m), reachable(m), proc(parts)(backwards(m, parts)))
  ));
  stepper(to, proc(states)(bdd::and(condition, primed(m, states))))
);

/// The reachable states with no successor.
export dead_ends := proc(m: Machine): Bdd (
  if m#is_total then false
  else remember(m, 'dead_ends, proc()(bdd::minus(reachable(m), preimage(m, reachable(m), true))))
);

/// The number of states in a set.
export count := proc(m: Machine, states: Bdd): Int (bdd::count(states, m#now));

/// The set that holds only the first state of a set that is not empty.
export one := proc(m: Machine, states: Bdd): Bdd (
  let some(truths) := bdd::pick(states, m#now);
  bdd::minterm(m#now, truths)
);

/// The inputs with which a step that meets a condition leads from one single state to another.
export inputs_between := proc(m: Machine, from: Bdd, condition: Bdd, to: Bdd): Bdd (
  let (cube, ends) := (remember(m, 'state_cube, proc()(bdd::all(m#now ++ m#later))), bdd::and(from, primed(m, to)));
  bdd::all([bdd::and_exists(ends, part, cube) for part in [condition, ..m#parts]])
);

// A finite state machine over BDDs: its steps forwards and backwards, and its reachable states.
//
// A set of states is a BDD over the bits 'now. A condition on a step may also read 'input_bits. A machine is a map:
//   'encoding             'states, 'inputs: the names of its variables           'now, 'later, 'input_bits: their bits
//   'initial              'parts: the conjuncts of the transition relation       'invariants: conjuncts on every state
//   'justice: conditions on steps that a fair path meets again and again         'compassion: pairs of them
//   'turns: for each process, if there are any, the condition that it takes the step
//   'is_total: whether every state is known to have a successor                  'memory: see `remember`
strict;
marks var, next, takes, constraint;
import "../table/cache.apl"::{cached};
import "encode.apl"::{value, is_valid, is_input, bits_of, manager_of, keep_only};
import "cone.apl"::{laws_for};
import "instances.apl"::{SELECTOR, running};
import "relation.apl"::{cluster, schedule, product, backward_stepper};
import "progress.apl"::{tell};

/// The machine of a flat model over some of its variables, given as a list of names. They must include all that their
/// laws, and the laws that are not assignments, read.
export new := proc(flat, encoding, names)(
  let (inputs, states) := list::partition(names, proc(name)(is_input(encoding, name)));
  let laws := laws_for(flat, names);
  let at := proc(time)(list::filter_map(laws, rs(e)(($time, e) = some(value(encoding, e)), _ = none)));
  let leaves := proc(some_names, head)(list::map(some_names, proc(name)(term::build(head, [name]))));
  let bits := proc(some_names, head)(list::flat_map(leaves(some_names, head), proc(leaf)(bits_of(encoding, leaf))));
  let validity := proc(some_names, head)(list::map(leaves(some_names, head), proc(leaf)(is_valid(encoding, leaf))));
  let (now, later) := (bits(states, var), bits(states, next));
  let stepped := set::from_list(list::filter_map(laws, rs(name)(
    ("next", takes(next(name), _)) = some(name),
    _ = none,
  )));
  let unassigned := list::filter(states, proc(name)(~set::has(stepped, name)));
  let (always, renaming) := (at("always"), list::zip(now, later));
  let parts := validity(inputs, var) ++ at("next") ++ list::map(always, proc(f)(bdd::substitute(f, renaming))) ++
    validity(unassigned, next);
  let fairness := proc(kind)(
    list::filter_map(map::at(flat, 'constraints), rs(e)(constraint($kind, e, _) = some(e), _ = none))
  );
  let invariants := validity(states, var) ++ always;
  let initial := list::fold(invariants, bdd::all(at("init")), bdd::and);
  let turn := proc(process)(value(encoding, running(process)));
  keep_only(encoding, list::map(laws, rs(e)((_, e) = e)));
  {
    'encoding: encoding, 'states: states, 'inputs: inputs, 'now: now, 'later: later, 'input_bits: bits(inputs, var),
    'initial: initial, 'invariants: invariants,
    'parts: cluster(from_the_bottom(parts, later)),
    'justice: list::unique(list::map(fairness("FAIRNESS"), proc(e)(value(encoding, e)))),
    'compassion: list::map(fairness("COMPASSION"), rs(p, q)([p, q] = (value(encoding, p), value(encoding, q)))),
    'turns: if list::contains(inputs, SELECTOR) then list::map(map::at(flat, 'processes), turn) else [],
    'is_total: map::at(flat, 'is_total), 'memory: table::new(),
  }
);

// Parts whose new values lie close in the order are best joined, and joining is cheapest from the bottom up.
from_the_bottom := proc(parts, later)(
  let is_later := set::from_list(later);
  list::sort_by(list::filter(parts, proc(part)(part != true)), proc(part)(
    let bits := list::filter(bdd::support(part), proc(bit)(set::has(is_later, bit)));
    -list::fold(bits, -1, proc(lowest, bit)(math::max(lowest, native::bdd::level(bit))))
  ))
);

/// A machine with more state bits, given as `(now, later)` pairs, and with other members replaced by those of a map.
export extend := proc(m, pairs, changes)(
  let more := proc(key, place)(map::at(m, key) ++ list::map(pairs, proc(pair)(term::arg(pair, place))));
  map::merge(map::merge(m, {'now: more('now, 0), 'later: more('later, 1), 'memory: table::new()}), changes)
);

/// `compute()`, which is called only the first time that a machine is asked for this key.
export remember := proc(m, key, compute)(cached(map::at(m, 'memory), key, compute));

/// A set of states, as a condition on the state that a step leads to.
export primed := proc(m, states)(
  bdd::substitute(states, remember(m, 'to_later, proc()(list::zip(map::at(m, 'now), map::at(m, 'later)))))
);

forwards := proc(m)(
  remember(m, 'forwards, proc()(schedule(map::at(m, 'parts), map::at(m, 'now) ++ map::at(m, 'input_bits))))
);

/// The states that one step leads to from a set of states, or from a condition on steps.
export image := proc(m, from)(
  let renaming := remember(m, 'to_now, proc()(list::zip(map::at(m, 'later), map::at(m, 'now))));
  bdd::substitute(product(forwards(m), from), renaming)
);

backwards := proc(m, parts)(schedule(parts, map::at(m, 'later) ++ map::at(m, 'input_bits)));

/// The members of `from` with a step into `to`. `from` may be any condition on steps.
export sources := proc(m, from, to)(
  product(remember(m, 'backwards, proc()(backwards(m, map::at(m, 'parts)))), bdd::and(from, primed(m, to)))
);

/// The states first reached after this many steps. It is `false` beyond the last.
export layer := proc(m, depth)(
  let (layers, memory) := (remember(m, 'layers, proc()(array::from_list([map::at(m, 'initial)]))), map::at(m, 'memory));
  while array::size(layers) <= depth do (
    let (frontier, seen) :=
      (array::get(layers, array::size(layers) - 1), table::get_or(memory, 'seen, map::at(m, 'initial)));
    if frontier == false then return false;
    tell(["searching the states at depth ", array::size(layers)]);
    let new_states := bdd::minus(image(m, frontier), seen);
    let all_states := bdd::or(seen, new_states);
    array::push(layers, new_states);
    table::put(memory, 'seen, all_states)
  );
  array::get(layers, depth)
);

/// `some(depth)` of the first layer with a state for which `meets(layer)` is true, or `none`. It searches no further.
export first_layer := proc(m, meets)(
  let depth := 0;
  while layer(m, depth) != false do (if meets(layer(m, depth)) then return some(depth); depth := depth + 1);
  none
);

/// Whether `meets` is true of some set of reachable states. It stops at the first.
export can_reach := proc(m, meets)(
  if map::at(m, 'turns) == [] then return first_layer(m, meets) != none;
  let memory := map::at(m, 'memory);
  while true do (
    let (seen, is_complete) := table::get_or(memory, 'chained, (map::at(m, 'initial), false));
    if meets(seen) then return true;
    if is_complete then return false;
    let more := list::fold(map::at(m, 'turns), seen, proc(states, turn)(exhaust(m, states, turn)));
    table::put(memory, 'chained, (more, more == seen))
  )
);

// Lets one process run as far as it can. The states at an exact depth make a far larger BDD than such closures do.
exhaust := proc(m, states, turn)(
  tell(["searching the states, one process at a time"]);
  let more := bdd::or(states, image(m, bdd::and(states, turn)));
  if more == states then states else exhaust(m, more, turn)
);

/// The states that some path from an initial state reaches.
export reachable := proc(m)(
  remember(m, 'reachable, proc()(
    can_reach(m, proc(_)(false));
    case table::get(map::at(m, 'memory), 'chained) of (
      some((?seen, _)) = seen,
      none             = table::get_or(map::at(m, 'memory), 'seen, map::at(m, 'initial)),
    )
  ))
);

/// Whether the reachable states are known.
export is_searched := proc(m)(table::has(map::at(m, 'memory), 'reachable));

/// The machine whose steps stay in a region, which paths inside it must reach from the initial states. Its 'is_total
/// still speaks of the whole.
export part_of := proc(m, region)(
  let part := extend(m, [], {'parts: map::at(m, 'parts) ++ [primed(m, region)], 'is_part: true});
  remember(part, 'reachable, proc()(region));
  part
);

/// The reachable states with a step that meets a condition and leads into a set of reachable states.
export preimage := proc(m, to, condition)(
  let stepper := remember(m, 'stepper, proc()(
    backward_stepper(manager_of(map::at(m, 'encoding)), forwards(m), reachable(m), proc(parts)(backwards(m, parts)))
  ));
  stepper(to, proc(states)(bdd::and(condition, primed(m, states))))
);

/// The reachable states with no successor.
export dead_ends := proc(m)(
  if map::at(m, 'is_total) then false
  else remember(m, 'dead_ends, proc()(bdd::minus(reachable(m), preimage(m, reachable(m), true))))
);

/// The number of states in a set.
export count := proc(m, states)(bdd::count(states, map::at(m, 'now)));

/// The set that holds only the first state of a set that is not empty.
export one := proc(m, states)(
  let some(picked) := bdd::pick(states, map::at(m, 'now));
  bdd::minterm(map::at(m, 'now), picked)
);

/// The inputs with which a step that meets a condition leads from one single state to another.
export inputs_between := proc(m, from, condition, to)(
  let cube := remember(m, 'state_cube, proc()(bdd::all(map::at(m, 'now) ++ map::at(m, 'later))));
  let ends := bdd::and(from, primed(m, to));
  bdd::all(list::map([condition, ..map::at(m, 'parts)], proc(part)(bdd::and_exists(ends, part, cube))))
);

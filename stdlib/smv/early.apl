// Answers from the part of a machine that has been searched so far.
//
// A path of the part is a path of the whole. So a counterexample that is a few steps long is found even where the
// reachable states never would be. The parts that are tried grow, and get a fixed share of the search's own effort.
strict;
import "../bdd/cost.apl"::{effort, within};
import "machine.apl"::{can_reach, is_searched, part_of};
import "encode.apl"::{manager_of};

// The attempts may together spend one step for every so many of the search.
SHARE := 8;

// They start when they have this many steps to spend, so a small machine is just searched.
FIRST_ALLOWANCE := 250000;

/// The first `some(answer)` that `attempt(part)` gives for a part of a machine, or `none` once all of it is searched.
export from_part := proc(m, attempt)(
  if is_searched(m) then return none;
  let (manager, found, state) := (manager_of(map::at(m, 'encoding)), array::from_list([]), table::new());
  let (get, put) := (proc(key)(table::get_or(state, key, none)), proc(key, value)(table::put(state, key, value)));
  put('paid, effort(manager));
  put('allowance, FIRST_ALLOWANCE);
  put('size, 2);
  can_reach(m, proc(states)(
    array::push(found, states);
    while get('answer) == none & array::size(found) >= get('size)
        & effort(manager) - get('paid) >= SHARE * get('allowance) do (
      let start := effort(manager);
      let region := proc()(bdd::any(list::take(array::to_list(found), get('size))));
      case within(manager, get('allowance), proc()(attempt(part_of(m, region())))) of (
        some(?answer) = (put('answer, answer); put('size, math::div(3 * get('size), 2))),
        none          = put('allowance, 2 * get('allowance)),
      );
      put('paid, get('paid) + (SHARE + 1) * (effort(manager) - start))
    );
    get('answer) != none
  ));
  get('answer)
);

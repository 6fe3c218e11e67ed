// The graph of a Kripke structure, `structure(states, initial count, edges, fairness)`.
//
// States are numbered breadth first, by their places in a table, which holds for each the `(label, number)` of the
// edge that first reached it. `edges` is an array of lists of `(label, number)`.
// A region is a list with a boolean for each state.
strict;
marks structure, stutter;
import "logic.apl"::{well_formed};

/// See `kripke::explore`.
export explore := proc(initial, successors)(
  let (numbered, edges) := (table::new(), array::from_list([]));
  for state in initial do table::insert(numbered, state, none);
  let count := table::size(numbered);
  while array::size(edges) < table::size(numbered) do (
    let here := array::size(edges);
    let leaving := list::map(successors(table::key_at(numbered, here)), rs(label, state)(
      (label, state) = (table::insert(numbered, state, (label, here)); (label, table::index_of(numbered, state)))
    ));
    array::push(edges, if leaving == [] then [(stutter, here)] else leaving)
  );
  structure(numbered, count, edges, [])
);

/// See `kripke::with_fairness`.
export with_fairness := rs(numbered, count, edges, old, new)(
  with_fairness(structure(numbered, count, edges, old), new) = structure(numbered, count, edges, old ++ new),
);

/// How many initial states there are. They have the first numbers.
export initial_count := rs(count)(initial_count(structure(_, count, _, _)) = count);

/// The `(label, state)` steps of a shortest path to the state with a number.
export route := proc(k, number)(
  let structure(numbered, _, _, _) := k;
  let back := proc(here, steps)(
    case table::value_at(numbered, here) of (
      none               = [(none, table::key_at(numbered, here)), ..steps],
      (?label, ?earlier) = back(earlier, [(label, table::key_at(numbered, here)), ..steps]),
    )
  );
  back(number, [])
);

/// A formula of a logic, "CTL" or "LTL". It is an error if it is none.
export checked := proc(formula, logic)(
  well_formed(formula, logic, proc(p)(term::kind(p) == 'set | term::kind(p) == 'function), "a set or a test of states")
);

/// Whether an atom of a formula is true of a state.
export is_true := proc(atom, state)(
  if atom == true | atom == false then atom
  else if term::kind(atom) == 'set then set::has(atom, state)
  else case atom(state) of (
    true   = true,
    false  = false,
    ?other = system::fail("a test of states gives `", other, "`, which is neither `true` nor `false`"),
  )
);

/// The states with an edge into a region.
export before := proc(k, region)(
  let (structure(_, _, edges, _), inside) := (k, array::from_list(region));
  list::map(array::to_list(edges), proc(leaving)(list::any(leaving, rs(to)((_, to) = array::get(inside, to)))))
);

predecessors := proc(edges)(
  let found := array::new(array::size(edges), []);
  for from in 0..array::size(edges) - 1 do
    for (_, to) in array::get(edges, from) do array::set(found, to, [from, ..array::get(found, to)]);
  found
);

/// The states from which a path leads through one region into another.
export until := proc(k, through, goal)(
  let structure(_, _, edges, _) := k;
  let (arriving, passable, found) := (predecessors(edges), array::from_list(through), array::from_list(goal));
  let spread := proc(here)(
    for from in array::get(arriving, here) do
      if array::get(passable, from) & ~array::get(found, from) then (array::set(found, from, true); spread(from))
  );
  for (here, is_goal) in list::enumerate(goal) do if is_goal then spread(here);
  array::to_list(found)
);

// For each state of a region, a number that stands for its strongly connected part; `none` outside (Kosaraju).
components := proc(edges, region)(
  let (unvisited, finished) := (array::from_list(region), array::from_list([]));
  let visit := proc(here)(
    if array::get(unvisited, here) then (
      array::set(unvisited, here, false);
      for (_, to) in array::get(edges, here) do visit(to);
      array::push(finished, here)
    )
  );
  for here in 0..array::size(edges) - 1 do visit(here);
  let (arriving, inside, part) := (predecessors(edges), array::from_list(region), array::new(array::size(edges), none));
  let gather := proc(here, root)(
    if array::get(inside, here) & array::get(part, here) == none then (
      array::set(part, here, root);
      for from in array::get(arriving, here) do gather(from, root)
    )
  );
  for root in list::reverse(array::to_list(finished)) do gather(root, root);
  part
);

/// The states from which a fair path stays in a region for ever.
export staying_in := proc(k, region)(
  let structure(numbered, _, edges, fairness) := k;
  let (part, met) := (components(edges, region), table::new());
  let conditions := list::enumerate([proc(_, _)(true), ..fairness]);
  for (from, root) in list::enumerate(array::to_list(part)) do
    for (label, to) in array::get(edges, from) do
      if root != none & array::get(part, to) == root then
        for (place, condition) in conditions do
          if condition(table::key_at(numbered, from), label) then table::put(met, (root, place), ());
  until(k, region, list::map(array::to_list(part), proc(root)(
    list::all(conditions, rs(place)((place, _) = table::has(met, (root, place))))
  )))
);

/// The region of all states.
export everywhere := proc(k)(let structure(_, _, edges, _) := k; list::repeat(true, array::size(edges)));

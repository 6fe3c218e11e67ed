// A path that violates an LTL formula: a prefix, and a loop that repeats for ever.
strict;
marks structure, along;
import "../kripke/graph.apl"::{staying_in, everywhere, initial_count};
import "../kripke/linear.apl"::{violations};

/// `some((prefix, loop))`, both lists of `(label, state)`, or `none`. The prefix leads from the first state of `k` to
/// the state at which the loop ends.
export violation := proc(k, formula)(
  let product := violations(k, formula);
  let (structure(states, _, _, _), structure(pairs, _, edges, fairness)) := (k, product);
  let is_fair := array::from_list(staying_in(product, everywhere(product)));
  let start := case list::find(list::range(0, initial_count(product) - 1), proc(n)(array::get(is_fair, n))) of (
    some(?number) = number,
    none          = return none,
  );
  let readable := proc(walk)(list::map(walk, rs(label, to)(
    (along(label), to) = (label, table::key_at(states, term::arg(table::key_at(pairs, to), 0))),
  )));

  // A walk that meets every condition but cannot return has left a strongly connected part for good.
  let prefix := [];
  while true do (
    let (loop, here) := ([], start);
    for condition in fairness do (
      let meets := proc(from, label, _)(condition(table::key_at(pairs, from), label));
      loop := loop ++ shortest(edges, is_fair, here, meets);
      here := term::arg(list::last(loop), 1)
    );
    let back := if here == start then [] else shortest(edges, is_fair, here, proc(_, _, to)(to == start));
    if here == start | back != [] then return some((readable(prefix), period(readable(loop ++ back))));
    prefix := prefix ++ loop;
    start := here
  )
);

// A loop of the product may go several times round one loop of the graph.
period := proc(loop)(
  let length := list::length(loop);
  for n in 1..length do
    if length % n == 0 & list::drop(loop, n) == list::take(loop, length - n) then return list::take(loop, n)
);

// The `(label, number)` steps of a shortest walk within a region whose last edge is wanted, or `[]`.
shortest := proc(edges, region, start, is_wanted)(
  let (walks, next) := (table::new(), 0);
  table::put(walks, start, []);
  while next < table::size(walks) do (
    let (from, reversed) := (table::key_at(walks, next), table::value_at(walks, next));
    for (label, to) in array::get(edges, from) do
      if array::get(region, to) then (
        if is_wanted(from, label, to) then return list::reverse([(label, to), ..reversed]);
        table::insert(walks, to, [(label, to), ..reversed])
      );
    next := next + 1
  );
  []
);

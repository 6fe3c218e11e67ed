// What ctl.apl and explain.apl need, for a finite graph. A set of states is a set of their numbers, and each operator
// takes one pass over the graph.
strict;
import "fixpoints.apl"::{Sets};
import "ctl.apl"::{Structure};
import "explain.apl"::{Paths};
import "graph.apl"::{Graph, Path, complete, end, joined, leaving, route, size, source, state_at, target, walk};
import "components.apl"::{Fairness, fair_components, lasso};

/// The structure of a graph, which is grown to its end. `is_true(x, state)` tells whether `atom(x)` is true of a state.
export structure := proc(g: Graph, is_true: (Any, Any) -> Bool, fairness: Fairness): Structure (
  let all := list::range(0, size(complete(g)) - 1);
  let arriving := array::new(size(g), []);
  for n in all do for step in leaving(g, n) do
    array::set(arriving, target(step), [n, ..array::get(arriving, target(step))]);

  let until := proc(through: Set[Int], goal: Set[Int]): Set[Int] (
    let (found, position) := (table::new(), 0);
    for n in goal do table::put(found, n, ());
    while position < table::size(found) do (
      for n in array::get(arriving, table::key_at(found, position)) do
        if set::has(through, n) then table::insert(found, n, ());
      position := position + 1
    );
    set::from_list(table::keys(found))
  );
  let staying_in := proc(region: Set[Int]): Set[Int] (
    let loops := fair_components(g, set::to_list(region), fairness);
    until(region, #{n for component in loops for n in component#states})
  );
  let sets := Sets{
    empty: #{}, and: set::intersection, or: set::union, minus: set::difference,
    meet: proc(these, those)(set::intersection(these, those) != #{}),
    before: proc(states)(#{from for n in states for from in array::get(arriving, n)}),
    after: proc(states)(#{target(step) for n in states for step in leaving(g, n)}),
  };
  let reachable := set::from_list(all);
  Structure{
    sets, initial: set::from_list(g#initial), until, staying_in, known: table::new(),
    reachable: proc()(reachable), fair: rules::memo(proc()(staying_in(reachable))),
    atom: proc(x)(#{n for n in all if is_true(x, state_at(g, n))}),
  }
);

/// The ways to make a `Path` in a complete graph.
export paths := proc(g: Graph, fairness: Fairness): Paths (
  let out_of := proc(states)(proc(step)(set::has(states, source(step))));
  let found := rs(path)(some(path) = path);
  Paths{
    stay: proc(states)(Path{start: set::to_list(states)#(0), steps: [], loop: none}),
    step: proc(from, rest: Path)(
      joined(found(walk(g, set::to_list(from), out_of(from), proc(step)(target(step) == rest#start))), rest)
    ),
    towards: proc(from, through, goal, rest)(
      let way := found(route(g, set::to_list(from), out_of(through), proc(n)(set::has(goal, n))));
      joined(way, rest(#{end(way)}))
    ),
    lasso: proc(from, region)(
      found(lasso(g, set::to_list(from), out_of(region), fair_components(g, set::to_list(region), fairness), fairness))
    ),
  }
);

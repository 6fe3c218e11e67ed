// What ctl.apl and explain.apl need, for a finite graph. Each operator takes one pass over the graph.
strict;
import "fixpoints.apl"::{Sets};
import "ctl.apl"::{Structure};
import "explain.apl"::{Paths};
import "graph.apl"::{Graph, Path, complete, end, joined, route, size, state_at, walk};
import "components.apl"::{Fairness, fair_components, lasso};
import "subsets.apl"::{Subset, each, gathered, members, membership};

/// The structure of a graph, which is grown to its end. Its sets are those of subsets.apl. `test_of(x)` is the function
/// that tells whether `atom(x)` is true of a state.
export structure := proc(g: Graph, test_of: (Any) -> (Any) -> Bool, fairness: Fairness): Structure (
  let count := size(complete(g));
  let (each_source, all) := (reversed(g), 2^count - 1);
  let until := proc(through: Subset, goal: Subset): Subset (
    let (found, is_open, position) := (members(goal), array::new(count, false), 0);
    each(members(minus(through, goal)), proc(n)(array::set(is_open, n, true)));
    let reach := proc(n)(if array::get(is_open, n) then (array::set(is_open, n, false); array::push(found, n)));
    while position < array::size(found) do (each_source(array::get(found, position), reach); position := position + 1);
    gathered(count, proc(add)(each(found, add)))
  );
  let staying_in := proc(region: Subset): Subset (
    let loops := fair_components(g, membership(size(g), region), fairness);
    until(region, gathered(count, proc(add)(for component in loops do each(component#states, add))))
  );
  let sets := Sets{
    empty: 0, and: math::bit_and, or: math::bit_or, minus, meet: proc(these, those)(math::bit_and(these, those) != 0),
    before: proc(states)(gathered(count, proc(add)(each(members(states), proc(n)(each_source(n, add)))))),
    after: proc(states)(gathered(count, proc(add)(
      each(members(states), proc(n)(for k in g#firsts#(n)..g#lasts#(n) do add(g#targets#(k))))
    ))),
  };
  let atom := proc(x)(
    let is_true := test_of(x);
    gathered(count, proc(add)(for n in 0..count - 1 do if is_true(state_at(g, n)) then add(n)))
  );
  Structure{
    sets, initial: 2^g#initial - 1, until, staying_in, atom, known: table::new(),
    reachable: proc()(all), fair: rules::memo(proc()(staying_in(all))),
  }
);

minus := proc(these: Subset, those: Subset): Subset (these - math::bit_and(these, those));

// The function that calls another with the source of each edge into a state. Such edges are chained by position.
reversed := proc(g: Graph): (Int, (Int) -> Any) -> Any (
  let Graph{firsts, lasts, targets} := g;
  let latest := array::new(size(g), -1);
  let (earlier, sources) := (array::new(array::size(targets), -1), array::new(array::size(targets), 0));
  for n in 0..size(g) - 1 do for k in array::get(firsts, n)..array::get(lasts, n) do (
    array::set(sources, k, n);
    array::set(earlier, k, array::get(latest, array::get(targets, k)));
    array::set(latest, array::get(targets, k), k)
  );
  proc(n, visit)(
    let k := array::get(latest, n);
    while k >= 0 do (visit(array::get(sources, k)); k := array::get(earlier, k))
  )
);

/// The ways to make a `Path` in a complete graph.
export paths := proc(g: Graph, fairness: Fairness): Paths (
  let listed := proc(states)(array::to_list(members(states)));
  let out_of := proc(states)(let has := membership(size(g), states); proc(from, _, _)(has(from)));
  let found := rs(path)(some(path) = path);
  Paths{
    stay: proc(states)(Path{start: members(states)#(0), steps: [], loop: none}),
    step: proc(from, rest: Path)(
      joined(found(walk(g, listed(from), out_of(from), proc(_, _, to)(to == rest#start))), rest)
    ),
    towards: proc(from, through, goal, rest)(
      let way := found(route(g, listed(from), out_of(through), membership(size(g), goal)));
      joined(way, rest(2^end(way)))
    ),
    lasso: proc(from, region)(
      let loops := fair_components(g, membership(size(g), region), fairness);
      found(lasso(g, listed(from), out_of(region), loops, fairness))
    ),
  }
);

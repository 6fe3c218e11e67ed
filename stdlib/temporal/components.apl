// Fair loops in a graph. An endless path ends up inside one strongly connected component, and can take all of its edges
// again and again. So fairness is a question about each component, and costs no more states.
strict;
import "graph.apl"::{Edge, Graph, Path, end, joined, leaving, route, size, target, walk};

/// A kind of step.
export sort Test = (Edge) -> Bool;

/// A fair path takes each kind of step in `justice` again and again. For each pair in `compassion`, it so takes the
/// second kind if it so takes the first.
export sort Fairness = {justice: List[Test], compassion: List[(Test, Test)]};

/// States and the edges among them that `allows`, such that a path that takes all these edges again and again is fair.
export sort Component = {states: List[Int], allows: Test};

/// The components that hold all the fair loops, by known edges, within a region.
export fair_components := proc(g: Graph, region: List[Int], fairness: Fairness): List[Component] (
  let looping := splitter(g);
  let refine := proc(among: List[Int], allowed: Test): List[Component] (
    list::flat_map(looping(among, allowed), proc(states)(
      let inside := set::from_list(states);
      let component := Component{states, allows: proc(step)(set::has(inside, target(step)) & allowed(step))};
      let has := proc(test)(has_edge(g, component, test));
      if ~list::all(fairness#justice, has) then return [];
      // A request that cannot be granted here must be avoided, and what is left may fall apart.
      let refused := [request for (request, grant) in fairness#compassion if has(request) & ~has(grant)];
      if refused == [] then [component]
      else refine(states, proc(step)(allowed(step) & ~list::any(refused, proc(request)(request(step)))))
    ))
  );
  refine(region, proc(_)(true))
);

has_edge := proc(g: Graph, component: Component, test: Test): Bool (
  for n in component#states do for step in leaving(g, n) do if component#allows(step) & test(step) then return true;
  false
);

// A function that lists the strongly connected components that have a loop, among some states and edges (Tarjan).
splitter := proc(g: Graph): (List[Int], Test) -> List[List[Int]] (
  // A state's rank is 0 before its visit, then its height on the stack, and `DONE` at all other times.
  let DONE := size(g) + 1;
  let (ranks, stack) := (array::new(size(g), DONE), array::from_list([]));
  proc(region, allows)(
    let found := array::from_list([]);
    // Gives the lowest rank that an edge from this state, or from one below it, leads to.
    let visit := proc(here)(
      array::push(stack, here);
      let (rank, lowest) := (array::size(stack), DONE);
      array::set(ranks, here, rank);
      for step in leaving(g, here) do (
        let seen := array::get(ranks, target(step));
        if seen < lowest & allows(step) then
          lowest := math::min(lowest, if seen == 0 then visit(target(step)) else seen)
      );
      if lowest < rank then return lowest;
      let states := [array::pop(stack) for _ in rank..array::size(stack)];
      for n in states do array::set(ranks, n, DONE);
      if lowest == rank then array::push(found, states);
      DONE
    );
    for n in region do array::set(ranks, n, 0);
    for n in region do if array::get(ranks, n) == 0 then visit(n);
    array::to_list(found)
  )
);

/// A path from one of some states, by a shortest way through allowed edges, into one of the `fair_components`, and
/// round a fair loop in it.
export lasso := proc(
  g: Graph, from: List[Int], allows: Test, components: List[Component], fairness: Fairness,
): Option[Path] (
  let homes := table::new();
  for component in components do for n in component#states do table::put(homes, n, component);
  case route(g, from, allows, proc(n)(table::has(homes, n))) of (
    none          = none,
    some(?prefix) = some(joined(prefix, fair_loop(g, table::get_or(homes, end(prefix), ()), end(prefix), fairness))),
  )
);

// Takes each kind of step that fairness may ask for, if the component has it, and comes back.
fair_loop := proc(g: Graph, component: Component, start: Int, fairness: Fairness): Path (
  let path := Path{start, steps: [], loop: none};
  let extended := proc(so_far, test)(
    case walk(g, [end(so_far)], component#allows, test) of (some(?leg) = joined(so_far, leg), none = so_far)
  );
  for test in fairness#justice ++ [grant for (_, grant) in fairness#compassion] do
    if ~list::any(path#steps, test) then path := extended(path, test);
  if path#steps == [] | end(path) != start then path := extended(path, proc(step)(target(step) == start));
  Path{..path, loop: some(0)}
);

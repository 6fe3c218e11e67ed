// Fair loops in a graph. An endless path ends up inside one strongly connected component, and can take all of its edges
// again and again. So fairness is a question about each component, and costs no more states.
strict;
import "graph.apl"::{Edge, Graph, Path, Test, any_edge, end, joined, route, size, walk};
import "subsets.apl"::{each};

/// A fair path takes each kind of step in `justice` again and again. For each pair in `compassion`, it so takes the
/// second kind if it so takes the first.
export sort Fairness = {justice: List[Test], compassion: List[(Test, Test)]};

/// States and the edges among them that `allows`, such that a path that takes all these edges again and again is fair.
export sort Component = {states: Array[Int], allows: Test};

/// The components that hold all the fair loops, by known edges, among the states that pass a test.
export fair_components := proc(g: Graph, is_inside: (Int) -> Bool, fairness: Fairness): List[Component] (
  let (looping, homes) := (splitter(g), array::new(size(g), none));
  let refine := proc(among: Array[Int], allowed: Test): List[Component] (
    list::flat_map(looping(among, allowed), proc(states)(
      each(states, proc(n)(array::set(homes, n, states)));
      let allows := proc(from, label, to)(array::get(homes, to) == states & allowed(from, label, to));
      let has := proc(test)(has_edge(g, states, allows, test));
      if ~list::all(fairness#justice, has) then return [];
      // A request that cannot be granted here must be avoided, and what is left may fall apart.
      let refused := [request for (request, grant) in fairness#compassion if ~has(grant) & has(request)];
      if refused == [] then [Component{states, allows}] else refine(states, list::fold(refused, allowed, without))
    ))
  );
  // A state without edges is on no loop.
  let (region, Graph{firsts, lasts}) := (array::from_list([]), g);
  for n in 0..size(g) - 1 do
    if array::get(firsts, n) <= array::get(lasts, n) & is_inside(n) then array::push(region, n);
  refine(region, any_edge)
);

without := proc(allowed: Test, avoided: Test): Test (
  proc(from, label, to)(allowed(from, label, to) & ~avoided(from, label, to))
);

has_edge := proc(Graph{firsts, lasts, labels, targets}, states: Array[Int], allows: Test, test: Test): Bool (
  for place in 0..array::size(states) - 1 do (
    let n := array::get(states, place);
    for k in array::get(firsts, n)..array::get(lasts, n) do (
      let label := array::get(labels, k);
      let to := array::get(targets, k);
      if test(n, label, to) & allows(n, label, to) then return true
    )
  );
  false
);

// A function that lists the strongly connected components that have a loop, among some states and edges (Tarjan).
splitter := proc(g: Graph): (Array[Int], Test) -> List[Array[Int]] (
  let Graph{firsts, lasts, labels, targets} := g;
  // A state's rank is 0 before its visit, then its height on the stack, and `DONE` at all other times.
  let DONE := size(g) + 1;
  let (ranks, stack) := (array::new(size(g), DONE), array::from_list([]));
  proc(region, allows)(
    let found := array::from_list([]);
    // Gives the lowest rank that an edge from this state, or from one below it, leads to.
    let visit := proc(here)(
      array::push(stack, here);
      let rank := array::size(stack);
      let lowest := DONE;
      array::set(ranks, here, rank);
      for k in array::get(firsts, here)..array::get(lasts, here) do (
        let to := array::get(targets, k);
        let seen := array::get(ranks, to);
        if seen < lowest & allows(here, array::get(labels, k), to) then
          lowest := math::min(lowest, if seen == 0 then visit(to) else seen)
      );
      if lowest < rank then return lowest;
      if lowest == rank then array::push(found, above(stack, rank - 1));
      while array::size(stack) >= rank do array::set(ranks, array::pop(stack), DONE);
      DONE
    );
    each(region, proc(n)(array::set(ranks, n, 0)));
    each(region, proc(n)(if array::get(ranks, n) == 0 then visit(n)));
    array::to_list(found)
  )
);

above := proc(stack: Array[Int], height: Int): Array[Int] (
  let copy := array::new(array::size(stack) - height, 0);
  for k in height..array::size(stack) - 1 do array::set(copy, k - height, array::get(stack, k));
  copy
);

/// A path from one of some states, by a shortest way through allowed edges, into one of the `fair_components`, and
/// round a fair loop in it.
export lasso := proc(
  g: Graph, from: List[Int], allows: Test, components: List[Component], fairness: Fairness,
): Option[Path] (
  let homes := array::new(size(g), none);
  for component in components do each(component#states, proc(n)(array::set(homes, n, component)));
  case route(g, from, allows, proc(n)(homes#(n) != none)) of (
    none          = none,
    some(?prefix) = some(joined(prefix, fair_loop(g, homes#(end(prefix)), end(prefix), fairness))),
  )
);

// Takes each kind of step that fairness may ask for, if the component has it, and comes back.
fair_loop := proc(g: Graph, component: Component, start: Int, fairness: Fairness): Path (
  let path := Path{start, steps: [], loop: none};
  let extended := proc(so_far, test)(
    case walk(g, [end(so_far)], component#allows, test) of (some(?leg) = joined(so_far, leg), none = so_far)
  );
  for test in fairness#justice ++ [grant for (_, grant) in fairness#compassion] do
    if ~list::any(path#steps, proc(edge(from, label, to))(test(from, label, to))) then path := extended(path, test);
  if path#steps == [] | end(path) != start then path := extended(path, proc(_, _, to)(to == start));
  Path{..path, loop: some(0)}
);

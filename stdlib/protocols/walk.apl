// Breadth-first walks that offer every step, and go on after one has been taken. cover.apl makes test cases of them.
strict;
import "../report/text.apl"::{counted};
import "../model/system.apl"::{Label};
import "../engines/explicit/space.apl"::{Broken, Graph, Path};

/// A step with the memory of the way before it. An origin is offered as a step without a label.
export sort Offer = {memory: Any, source: Any, label: Label | none, target: Any};

export sort Walker = {
  graph: Graph,
  // What is remembered after a step.
  advance: (Any, Label | none) -> Any,
  // The most steps in a row, and the most states to leave.
  depth: Option[Int], most: Option[Int],
  // For each place at which a walk has ended, the steps from that one on: the earlier ones are never wanted again.
  unoffered: Table[(Any, Any), List[Any]],
};

/// Offers each step that does not break to `visit(offer, the function that gives the way to its end)`, until that gives
/// `true`. It tells whether the depth kept it from any. Each walk starts afresh, since a symbolic state that an earlier
/// one covers may not allow all that the earlier one does.
export walk := proc(w: Walker, origins: List[Any], memory, visit: (Offer, () -> Path) -> Bool): Bool (
  let (seen, mergers, next) := (table::new(), rules::memo(proc(_)(w#graph#merger())), 0);
  let discover := proc(state, tag, way)(
    if ~(mergers(tag) is some(?merge) & merge(state) != state) then table::insert(seen, (state, tag), way)
  );
  let path := proc(node, steps)(
    if table::value_at(seen, node) is (?previous, ?step, _) & previous >= 0 then path(previous, [step, ..steps])
    else Path{root: table::key_at(seen, node)#(0), steps}
  );
  for root in origins do (
    if visit(Offer{memory, source: root, label: none, target: root}, proc()(Path{root, steps: []})) then return false;
    discover(root, memory, (-1, none, 0))
  );
  while next < table::size(seen) & some(next) != w#most do (
    let (place, (_, _, length)) := (table::key_at(seen, next), table::value_at(seen, next));
    let (source, tag) := place;
    if some(length) == w#depth then return true;
    let every := if table::has(w#unoffered, place) then none else steps_from(w#graph, source);
    let pending := table::get_or(w#unoffered, place, every);
    while pending is [?label.?target, ..?rest] do (
      if visit(Offer{memory: tag, source, label, target}, proc()(path(next, [label.target]))) then (
        table::put(w#unoffered, place, pending);
        return false
      );
      pending := rest
    );
    for label.target in (if every == none then steps_from(w#graph, source) else every) do
      discover(target, w#advance(tag, label), (next, label.target, length + 1));
    next := next + 1;
    if next % 1024 == 0 then io::progress(counted(next, "state"))
  );
  false
);

steps_from := proc(graph: Graph, state): List[Any] (
  [step for step in summands(ndcs(state, graph#rules)) if ~(step is _.Failed)]
);

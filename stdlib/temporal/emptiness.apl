// Whether an LTL formula fails in a large space, by one depth-first search of its product with an automaton (Couvreur).
//
// linear.apl keeps every edge, to make a short counterexample of them. This keeps one number for each pair of states,
// and so is many times quicker. The *marks* of a step are an integer, with a bit for each condition that it meets.
strict;
import "formula.apl"::{Ltl, atoms};
import "automaton.apl"::{automaton};
import "premises.apl"::{is_true_now, without_premises};

/// What is searched. A state is any term, and a condition is what an atom holds.
export sort Space = {
  // Calls its argument with each initial state.
  roots: ((Any) -> Any) -> Any,
  // `expand(state)` pushes the target and then the label of each step to `waiting`.
  expand: (Any) -> Any, waiting: Array[Any],
  // For some conditions, the first of which has bit 0: a step has the marks of its source and those of its label.
  marking: (List[Any]) -> ((Any) -> Int, (Any) -> Int),
  justice: List[Any], compassion: List[(Any, Any)],
};

// The automaton's side of the product. A `Layer` has the ranks of the states that are paired with one of its states,
// and gives the moves from there by the marks of the atoms, each with the marks that it adds.
sort Layer = layer(Table[Any, Int], (Int) -> List[(Layer, Int)]);

// A loop is fair if it has all the marks that are `needed`, and with each request of a pair the grant.
sort Product = {first: Layer, atoms: Int, conditions: List[Any], needed: Int, pairs: List[(Int, Int)]};

// The rank of a pair is 0 before its visit, then its height on the stack, and this once its component is finished.
DONE := 2^29;

FIRST_PAUSE := 2^16;

// What is raised inside this file, with the states of components that have left the stack to be looked at again.
sort Signal = fair_loop(List[Any]);

/// `none` if a formula holds on every fair path. Otherwise a table of states among which lies a path that violates it.
/// `pause(n)` is called with the number of pairs so far, each time that has grown fourfold.
export violating_region := proc(space: Space, formula: Ltl, pause: (Int) -> Any): Option[Table[Any, ()]] (
  let Product{first, atoms: of_atoms, conditions, needed, pairs} := product(space, formula);
  let (waiting, expand, (of_state, of_label)) := (space#waiting, space#expand, space#marking(conditions));
  // `stack` has the state and the layer of each unfinished pair. For each component that they are known to make,
  // `roots` has its lowest rank, the marks of the step into it, and those of the steps inside it.
  let (stack, roots, counts) := (array::from_list([]), array::from_list([]), array::from_list([0, FIRST_PAUSE]));
  let refused := rules::memo(proc(met)(list::fold(pairs, 0, proc(found, (request, grant))(
    if math::bit_and(met, grant) == 0 then math::bit_or(found, math::bit_and(met, request)) else found
  ))));

  // A step back to an unfinished pair joins all the components from there on.
  let join := proc(rank, met)(
    met := math::bit_or(met, array::pop(roots));
    while array::get(roots, array::size(roots) - 2) > rank do (
      met := math::bit_or(met, array::pop(roots));
      array::pop(roots);
      met := math::bit_or(met, array::pop(roots))
    );
    array::push(roots, met);
    if math::bit_and(met, needed) == needed & refused(met) == 0 then raise(fair_loop([]))
  );

  // Steps with a mark that is `avoided` are not taken.
  let visit := proc(state, here, entry, avoided)(
    let layer(ranks, moves) := here;
    let (height, before, own) := (array::size(stack), array::size(waiting), of_state(state));
    table::put(ranks, state, height + 1);
    array::push(stack, state); array::push(stack, here);
    array::push(roots, height + 1); array::push(roots, entry); array::push(roots, 0);
    count(counts, pause);
    expand(state);
    let (letter, onward) := (-1, []);
    while array::size(waiting) > before do (
      let given := math::bit_or(own, of_label(array::pop(waiting)));
      let target := array::pop(waiting);
      if math::bit_and(given, of_atoms) != letter then
        (letter := math::bit_and(given, of_atoms); onward := moves(letter));
      for (there, added) in onward do (
        let layer(known, _) := there;
        let met := math::bit_or(given, added);
        if math::bit_and(met, avoided) == 0 then (
          let rank := table::get_or(known, target, 0);
          if rank == 0 then visit(target, there, met, avoided) else if rank != DONE then join(rank, met)
        )
      )
    );
    if array::get(roots, array::size(roots) - 3) <= height then return ();
    let inside := array::pop(roots);
    array::pop(roots); array::pop(roots);
    if math::bit_and(inside, needed) != needed then return leave(stack, height, DONE);
    // A request that cannot be granted here must be avoided, and what is left of the component may fall apart.
    visit_again(stack, height, visit, math::bit_or(avoided, refused(inside)))
  );

  try (space#roots(proc(state)(if is_new(state, first) then visit(state, first, 0, 0))); none) catch (
    fair_loop(?more) = (
      let region := table::new();
      for state in more ++ [state for (state, _) in pairs_from(stack, 0)] do table::put(region, state, ());
      some(region)
    ),
  )
);

visit_again := proc(stack: Array[Any], height: Int, visit: Function, avoided: Int)(
  let members := pairs_from(stack, height);
  leave(stack, height, 0);
  try (for (state, home) in members do if is_new(state, home) then visit(state, home, 0, avoided))
  catch (fair_loop(?more) = raise(fair_loop([state for (state, _) in members] ++ more)))
);

is_new := proc(state, layer(ranks, _)): Bool (table::get_or(ranks, state, 0) == 0);

pairs_from := proc(stack: Array[Any], height: Int): List[(Any, Layer)] (
  [(array::get(stack, 2 * k), array::get(stack, 2 * k + 1)) for k in height / 2..array::size(stack) / 2 - 1]
);

// Takes the pairs above a height off the stack, and gives them a rank.
leave := proc(stack: Array[Any], height: Int, rank: Int)(
  while array::size(stack) > height do (
    let layer(ranks, _) := array::pop(stack);
    table::put(ranks, array::pop(stack), rank)
  )
);

count := proc(counts: Array[Int], pause: (Int) -> Any)(
  let visits := array::get(counts, 0) + 1;
  array::set(counts, 0, visits);
  if visits == array::get(counts, 1) then (array::set(counts, 1, 4 * visits); pause(visits))
);

// A mark stands for a condition of the space, a part of a premise, a promise that is kept, or any step at all.
sort Mark = condition(Any) | premise(Ltl) | keeping(Any) | any_step;

product := proc(space: Space, formula: Ltl): Product (
  let (claim, premises) := without_premises(formula);
  let (a, tested) := (automaton(~claim), atoms(formula));
  let conditions := list::unique(tested ++ space#justice ++ list::flat_map(space#compassion, term::args));
  let justice := [any_step, ..list::map(a#promises, keeping)] ++ list::map(space#justice, condition)
    ++ [premise(q) for (p, q) in premises if p == true];
  let compassion := [(condition(p), condition(q)) for (p, q) in space#compassion]
    ++ [(premise(p), premise(q)) for (p, q) in premises if p != true];
  let all := list::unique(list::map(conditions, condition) ++ justice ++ list::flat_map(compassion, term::args));
  let bit := {mark: 2^k for (k, mark) in list::enumerate(all)};
  let layer_of := rules::memo(proc(notes)(layer(table::new(), rules::memo(proc(given)(
    let letter := #{x for x in tested if math::bit_and(given, bit#(condition(x))) != 0};
    let is_added := proc(mark, postponed)(case mark of (
      condition(_)      = false,
      premise(?p)       = is_true_now(p, proc(x)(set::has(letter, x))),
      keeping(?promise) = ~set::has(postponed, promise),
      any_step          = true,
    ));
    [
      (layer_of(later), list::sum([bit#(mark) for mark in all if is_added(mark, postponed)]))
      for (later, postponed) in a#moves(notes, letter)
    ]
  )))));
  Product{
    first: layer_of(a#start), atoms: 2^list::length(tested) - 1, conditions,
    needed: list::sum([bit#(mark) for mark in list::unique(justice)]),
    pairs: [(bit#(p), bit#(q)) for (p, q) in compassion],
  }
);

// Whether a large graph and an automaton can have a fair loop together. temporal/linear.apl keeps every edge, to make
// the loop from them. This keeps one number for each pair of states, and so is many times quicker where there is none.
strict;
import "../../temporal/automaton.apl"::{Automaton};
import "space.apl"::{Broken, Graph};

/// How an automaton reads a graph. `letter(state)` is all that matters of a state. `reading(letter, label)` gives the
/// atoms that are true of a step, and for each of so many `conditions` whether the step meets it.
export sort Reader = {letter: (Any) -> Any, reading: (Any, Any) -> (Set[Any], List[Bool]), conditions: Int};

// The rank of a pair whose component is finished. Before, it is its height on the stack, from 1.
DONE := 2^29;

/// Whether some strongly connected component of the product (Tarjan) has steps that meet each condition and keep each
/// promise of the automaton. `pause(n)` is called with the number of pairs so far, each time that has grown fourfold.
export has_fair_loop := proc(g: Graph, a: Automaton, r: Reader, pause: (Int) -> Any): Bool (
  // The steps that are yet to be followed; and for each pair on the stack its state, its table, and what it has met.
  let (waiting, stack, counts) := (array::from_list([]), array::from_list([]), array::from_list([0, 2^16]));
  let receive := proc(label, target)(array::push(waiting, target); array::push(waiting, label); 0);
  let system := if g#delivering is some(?make) then make(receive) else g#rules;
  // Each state of the automaton has a table from states of the graph to ranks.
  let (ranks_for, everything) := (rules::memo(proc(_)(table::new())), 2^(r#conditions + list::length(a#promises)) - 1);
  let moves := rules::memo(proc(notes, letter)(rules::memo(proc(label)(
    let (atoms, met) := r#reading(letter, label);
    [
      (later, ranks_for(later), as_bits(met ++ [~set::has(postponed, promise) for promise in a#promises]))
      for (later, postponed) in a#moves(notes, atoms)
    ]
  ))));
  let letter := r#letter;

  // Gives the lowest rank that a step from this pair, or from one below it, leads to.
  let visit := proc(state, notes, ranks)(
    let (height, before, moves_by) := (array::size(stack), array::size(waiting), moves(notes, letter(state)));
    let (lowest, met) := (DONE, 0);
    table::put(ranks, state, height + 1);
    array::push(stack, state); array::push(stack, ranks); array::push(stack, 0);
    array::set(counts, 0, array::get(counts, 0) + 1);
    if array::get(counts, 0) == array::get(counts, 1) then (
      array::set(counts, 1, 4 * array::get(counts, 1));
      pause(array::get(counts, 0))
    );
    for label.target in summands(ndcs(state, system)) do if target != Failed then receive(label, target);
    while array::size(waiting) > before do (
      let (label, target) := (array::pop(waiting), array::pop(waiting));
      for (later, its_ranks, bits) in moves_by(label) do (
        let known := table::get_or(its_ranks, target, 0);
        let rank := if known == 0 then visit(target, later, its_ranks) else known;
        if rank != DONE then (lowest := math::min(lowest, rank); met := math::bit_or(met, bits))
      )
    );
    if lowest <= height then (array::set(stack, height + 2, met); return lowest);
    while array::size(stack) > height do (
      met := math::bit_or(met, array::pop(stack));
      table::put(array::pop(stack), array::pop(stack), DONE)
    );
    if lowest != DONE & met == everything then raise(true);
    DONE
  );
  let first := ranks_for(a#start);
  try (g#roots(proc(state)(if ~table::has(first, state) then visit(state, a#start, first))); false) catch (true = true)
);

as_bits := proc(truths: List[Bool]): Int (
  list::fold(truths, 0, proc(bits, truth)(2 * bits + (if truth then 1 else 0)))
);

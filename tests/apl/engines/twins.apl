// Twin latches, against the reachable states of random circuits.
import "../../../stdlib/engines/circuit/gates.apl"::{Circuit, Latch, resets, signed};
import "../../../stdlib/engines/circuit/prover.apl"::{is_invariant};
import "../../../stdlib/engines/circuit/twins.apl"::{differing, joined, twins};

// Three latches, a negated copy of each, and two more that may read them all.
circuit := proc(generator)(
  let graph := aig::new();
  let [input, ..nows] := [aig::input(graph) for _ in 0..8];
  let (own, copies) := (list::take(nows, 3), list::take(list::drop(nows, 3), 3));
  let any_of := proc(literals)(signed(random::choose(generator, literals), random::chance(generator, 1 / 2)));
  let gate := proc(literals)(aig::ite(graph, any_of(literals), any_of(literals), any_of(literals)));
  let laters := [gate([input, ..own]) for _ in own];
  let mirrored := aig::substitute(graph, list::map(laters, aig::not), list::zip(own, list::map(copies, aig::not)));
  let all := laters ++ mirrored ++ [gate([input, ..nows]) for _ in 1..2];
  let latches := [Latch{now, later, reset: some(list::contains(copies, now))} for (now, later) in list::zip(nows, all)];
  (input, Circuit{graph, latches, invariant: aig::TRUE, step: aig::TRUE, bad: aig::FALSE})
);

test "twins are equal in every reachable state, and copies are found" (
  random::trials(60, proc(generator)(
    let ((input, c), seen, place) := (circuit(generator), table::new(), 0);
    let found := twins(c, 100000);
    assert(list::length(joined(c, found)#latches) <= 5 & is_invariant(c, differing(found)));
    table::put(seen, resets(c), ());
    while place < table::size(seen) do (
      let state := table::key_at(seen, place);
      for (f, g) in found do assert(aig::values(c#graph, [f, g], state) is [?same, ?same]);
      for given in [input, aig::not(input)] do (
        let values := aig::values(c#graph, [l#later for l in c#latches], [given, ..state]);
        table::insert(seen, [signed(l#now, v) for (l, v) in list::zip(c#latches, values)], ())
      );
      place := place + 1
    )
  ))
);

// Bounded model checking (Biere and others), and proofs by k-induction (Sheeran, Singh and Stålmarck).
//
// A circuit is copied once for each moment, and a solver is asked whether the last copy can be bad. From the start that
// finds a shortest counterexample. From any state at all, a "no" shows that k good moments are followed by another.
strict;
import aig::{Literal};
import "../progress.apl"::{tell};
import "gates.apl"::{Circuit, Run, signed};
import "prover.apl"::{Meter, Progress, Prover, can, charge, in_turns};

// One copy of a circuit. `copies` pairs each of its latches and inputs with the literal for it here.
sort Moment = {
  copies: List[(Literal, Literal)], state: List[Literal], later: List[Literal], bad: Literal, step: Literal,
};

sort Unrolling = {circuit: Circuit, inputs: List[Literal], solver: Handle, moments: Array[Moment]};

unrolling := proc(c: Circuit, start: List[Literal]): Unrolling (
  let latches := #{l#now for l in c#latches};
  let read := aig::support(c#graph, [c#bad, c#invariant, c#step, ..[l#later for l in c#latches]]);
  let inputs := [f for f in read if ~set::has(latches, f)];
  let u := Unrolling{circuit: c, inputs, solver: sat::new(c#graph), moments: array::from_list([])};
  append(u, start);
  u
);

append := proc(u: Unrolling, state: List[Literal])(
  let c := u#circuit;
  let copies := list::zip([l#now for l in c#latches], state) ++ [(f, aig::input(c#graph)) for f in u#inputs];
  let [bad, invariant, step, ..later] :=
    aig::substitute(c#graph, [c#bad, c#invariant, c#step, ..[l#later for l in c#latches]], copies);
  sat::add(u#solver, [invariant]);
  array::push(u#moments, Moment{copies, state, later, bad, step})
);

depth := proc(u: Unrolling): Int (array::size(u#moments) - 1);

last := proc(u: Unrolling): Moment (u#moments#(depth(u)));

// Takes one more step, from a moment that is not bad.
extend := proc(meter: Meter, u: Unrolling)(
  let (before, size) := (last(u), aig::input(u#circuit#graph));
  sat::add(u#solver, [before#step]);
  sat::add(u#solver, [aig::not(before#bad)]);
  append(u, before#later);
  charge(meter, 100 + aig::input(u#circuit#graph) - size + 2 * list::length(before#copies))
);

// The truth of some literals in the last solution.
truths := proc(u: Unrolling, literals: List[Literal]): List[Bool] (
  aig::values(u#circuit#graph, literals, sat::solution(u#solver, literals))
);

run_of := proc(u: Unrolling): Run (
  let latches := #{l#now for l in u#circuit#latches};
  [
    (
      let own := [(f, copy) for (f, copy) in moment#copies if k == 0 | ~set::has(latches, f)];
      [signed(f, truth) for ((f, _), truth) in list::zip(own, truths(u, [copy for (_, copy) in own]))]
    )
    for (k, moment) in list::enumerate(array::to_list(u#moments))
  ]
);

// Whether the last moment can be bad on a path that has no state twice. States are told apart only once they repeat.
can_be_bad_simply := proc(meter: Meter, u: Unrolling): Bool (
  let graph := u#circuit#graph;
  while can(meter, u#solver, [last(u)#bad], none) do (
    let (seen, repeats) := (table::new(), []);
    for moment in u#moments do
      if truths(u, moment#state) is ?values & ~table::insert(seen, values, moment#state) then
        repeats := [list::zip(seen#(values), moment#state), ..repeats];
    if repeats == [] then return true;
    for pairs in repeats do sat::add(u#solver, [aig::ite(graph, f, aig::not(g), g) for (f, g) in pairs])
  );
  false
);

// The search for a counterexample gets so many times the effort of that for a proof, once the latter has had a start.
SHARE := 2;
HEAD_START := 500000;

/// The prover that looks for counterexamples of at most `bound` steps, and for proofs of at most `proof_bound`.
export prover := proc(c: Circuit, bound: Option[Int], proof_bound: Int): Prover (
  let any := proc()(aig::input(c#graph));
  let base := unrolling(c, [if l#reset is some(?truth) then signed(aig::TRUE, truth) else any() for l in c#latches]);
  let induction := unrolling(c, [any() for _ in c#latches]);
  in_turns(proc(meter)(
    tell("unrolling to depth \(depth(base))");
    let is_over := bound is some(?most) & depth(base) > most;
    let is_due := is_over | SHARE * sat::effort(induction#solver) <= sat::effort(base#solver) + HEAD_START;
    // No run of fewer than `depth(base)` steps is bad.
    if is_due & depth(induction) <= math::min(depth(base), proof_bound) then (
      if ~can_be_bad_simply(meter, induction) then return proved(none);
      extend(meter, induction)
    )
    else if is_over then return gave_up("no counterexample or proof within \(bound#(0)) steps")
    else if can(meter, base#solver, [last(base)#bad], none) then return refuted(run_of(base))
    else extend(meter, base);
    busy
  ))
);

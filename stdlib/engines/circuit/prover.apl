// What the methods that ask a SAT solver about a circuit have in common.
strict;
import aig::{Literal};
import "gates.apl"::{Circuit, Run};

/// The states in which some latches and negated latches are all true. They are listed in ascending order.
export sort Cube = List[Literal];

/// A proof may come with the cubes that an invariant excludes. A prover that is `busy` can be asked again.
export sort Progress = proved(Option[List[Cube]]) | refuted(Run) | gave_up(String) | busy;

/// Works on a circuit until it has spent about so much effort, going on from where it was.
export sort Prover = (Int) -> Progress;

/// An array with the effort that is left of a turn, and the most that one question may take.
export sort Meter = Array[Int];

/// The prover that calls `advance(meter)` until that gives anything but `busy`.
export in_turns := proc(advance: (Meter) -> Progress): Prover (
  let meter := array::new(2, 0);
  proc(budget)(
    array::set(meter, 0, meter#(0) + budget);
    array::set(meter, 1, budget);
    try (
      while meter#(0) > 0 do if advance(meter) is ?progress & progress != busy then return progress;
      busy
    ) catch (busy = busy)
  )
);

/// Takes some effort off a meter.
export charge := proc(meter: Meter, effort: Int)(array::set(meter, 0, meter#(0) - effort));

/// Whether the assumptions and the clause, if there is one, can be true. It raises `busy` if that takes too long.
export can := proc(meter: Meter, solver: Handle, assumptions: List[Literal], clause: List[Literal] | none): Bool (
  let before := sat::effort(solver);
  let answer :=
    if clause == none then sat::solve(solver, assumptions, meter#(1))
    else sat::solve_with(solver, assumptions, clause, meter#(1));
  charge(meter, sat::effort(solver) - before);
  if answer == 'unknown then raise(busy) else answer
);

/// Whether the states outside some cubes include the first, are closed under steps, and are not bad. It asks a new
/// solver, and shares nothing with the prover that found the cubes.
export is_invariant := proc(c: Circuit, excluded: List[Cube]): Bool (
  let inside := aig::all(c#graph, [aig::not(aig::all(c#graph, cube)) for cube in excluded]);
  let steps := [(l#now, l#later) for l in c#latches];
  let afterwards := aig::substitute(c#graph, [aig::all(c#graph, cube) for cube in excluded], steps);
  let (starting, stepping) := (sat::new(c#graph), sat::new(c#graph));
  for l in c#latches do if l#reset is some(?truth) then sat::add(starting, [if truth then l#now else aig::not(l#now)]);
  for cube in excluded do sat::add(stepping, list::map(cube, aig::not));
  sat::add(stepping, [c#invariant]);
  ~sat::solve(starting, [aig::not(inside)], none) & ~sat::solve(stepping, [c#bad], none)
    & list::all(afterwards, proc(f)(~sat::solve(stepping, [c#step, f], none)))
);

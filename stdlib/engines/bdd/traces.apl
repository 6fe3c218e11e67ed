// From BDDs back to values: the trace of a path, a random run, and the members of a set.
strict;
import "../../model/expression.apl"::{Expr, State, Variable};
import "../../model/system.apl"::{Ending, Step, System, Trace};
import "../../model/actions.apl"::{unmerged};
import "../../model/cone.apl"::{widened};
import "../../model/replay.apl"::{is_run};
import "../../solve/diagrams.apl"::{Bdd, picked};
import "../../solve/finite.apl"::{is_satisfiable};
import "context.apl"::{Context, machine};
import "machine.apl"::{Machine, image, inputs_between, where};
import "paths.apl"::{Path};

/// The trace of the whole system for a path of one of its machines.
export of_path := proc(c: Context, m: Machine, path: Path): Trace (
  let values := proc(f, variables)(picked(m#encoding, f, variables));
  let (inputs, variables, [(first, _), ..others]) := (m#system#inputs, m#system#variables, path#moves);
  let targets := if path#loop is some(?place) then others ++ [path#moves#(place)] else others;
  let steps := [
    Step{
      label: m#system#actions#(0)#label, state: values(to, variables),
      chosen: if inputs == [] then {} else values(inputs_between(m, from, condition, to), inputs),
    }
    for ((from, condition), (to, _)) in list::zip(path#moves, targets)
  ];
  let ending := if path#loop is some(?place) then loops(place) else stops;
  unmerged(c#system, widened(c#single, Trace{start: values(first, variables), steps, ending}, is_satisfiable))
);

// A random solution of `f`, as a minterm over some of its variables.
at_random := proc(generator: Handle, f: Bdd, bits: List[Bdd]): Bdd (list::fold(bits, true, proc(chosen, bit)(
  let literal := bdd::xor(bit, random::chance(generator, 1 / 2));
  bdd::and(chosen, if bdd::intersects(f, bdd::and(chosen, literal)) then literal else bdd::not(literal))
)));

/// Makes a random run with this many steps, or fewer if it meets a dead end. It calls `begin` with the first state, if
/// there is one, and `go_on` with each step once that has been replayed.
export simulate := proc(c: Context, length: Int, generator: Handle, begin: (State) -> Any, go_on: (Step) -> Any)(
  let m := machine(c);
  if m#initial == false then return ();
  let (state, system) := (at_random(generator, m#initial, m#now), c#system);
  let replayed := proc(moves, from)(
    let trace := of_path(c, m, Path{moves, loop: none});
    if is_run(from, trace, is_satisfiable) then trace else system::fail("a step was found that the system cannot take")
  );
  begin(replayed([(state, true)], system)#start);
  for _ in 1..length do (
    if image(m, state) is ?successors & successors != false then (
      let successor := at_random(generator, successors, m#now);
      let inputs := at_random(generator, inputs_between(m, state, true, successor), m#input_bits);
      go_on(replayed([(state, inputs), (successor, true)], System{..system, starts: {}, initial: []})#steps#(0));
      state := successor
    )
    else break
  )
);

/// Where some variables have these values.
export having := proc(m: Machine, values: State): Bdd (bdd::all([where(m, x = v) for (x, v) in values]));

/// The solutions of `f` over some variables, in order.
export enumerate := proc(m: Machine, f: Bdd, variables: List[Variable]): List[State] (
  let found := [];
  while f != false do (
    found := [picked(m#encoding, f, variables), ..found];
    f := bdd::minus(f, having(m, found#(0)))
  );
  list::reverse(found)
);

/// The states that follow a state, each after the inputs that lead there.
export moves := proc(m: Machine, state: State): List[(Bdd, State)] (
  let from := having(m, state);
  [(inputs_between(m, from, true, having(m, to)), to) for to in enumerate(m, image(m, from), m#system#variables)]
);

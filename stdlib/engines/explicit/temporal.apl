// Claims of temporal logic about a machine of concrete states, by the algorithms of temporal/.
strict;
import "../../model/expression.apl"::{Expr};
import "../../model/system.apl"::{Claim, Ending, Trace, Verdict};
import "../../temporal/formula.apl"::{Ltl, atoms};
import "../../temporal/automaton.apl"::{automaton};
import "../../temporal/graph.apl" as graphs;
import "../../temporal/graph.apl"::{Edge, Graph, Path};
import "../../temporal/components.apl"::{Fairness, Test};
import "../../temporal/ctl.apl" as sets;
import "../../temporal/explain.apl"::{counterexample, is_existential, witness};
import "../../temporal/branching.apl" as branching;
import "../../temporal/linear.apl" as linear;
import "space.apl" as spaces;
import "space.apl"::{Broken};
import "machine.apl"::{Machine, meets};
import "emptiness.apl"::{Reader, has_fair_loop};

/// A verdict, and how to find its trace, which may cost more than the verdict did.
export sort Outcome = (Verdict, () -> Option[Trace]);

// What is raised inside this file: the graph has outgrown its allowance, or a look at a part has settled a formula.
sort Signal = outgrown | settled(Option[Path]);

// So many states of the graph are looked at for a counterexample to LTL, or else this share of those seen without one.
FIRST_LOOK := 2048;
SHARE := 1 / 64;

/// The parts of a condition that a machine is to watch: those that speak of steps, but are not made by `~`, `&` and `|`
/// from others. Fairness for many actions then costs a step no more than telling which one takes it.
export step_parts := proc(p: Expr, is_about_steps: (Expr) -> Bool): List[Expr] (
  [part for part in leaves([p], is_about_steps) if is_about_steps(part)]
);

leaves := proc(conditions: List[Expr], is_opened: (Expr) -> Bool): List[Expr] (
  let seen := table::new();
  let visit := proc(p)(
    if table::insert(seen, p, is_connective(p) & is_opened(p)) & table::get_or(seen, p, false) then
      for part in term::args(p) do visit(part)
  );
  for p in conditions do visit(p);
  [p for (p, is_inner) in seen if ~is_inner]
);

is_connective := proc(p: Expr): Bool (p is ~_ | p is (_ & _) | p is (_ | _));

/// The function that decides such claims. They share one graph, which grows as far as they need. The machine must watch
/// the `step_parts` of their atoms and of the conditions of fairness.
export decider := proc(m: Machine, is_about_steps: (Expr) -> Bool): (Claim) -> Outcome (
  let (of_state, allowance) := (rules::memo(m#test), array::new(1, none));
  let grow := proc(size)(if array::get(allowance, 0) is some(?most) & size > most then raise(outgrown));
  let graph := rules::memo(proc()(
    let (roots, expanded) := (array::from_list([]), array::new(1, 0));
    m#graph#roots(proc(state)(array::push(roots, state); grow(array::size(roots))));
    graphs::new(array::to_list(roots), proc(state)(
      grow(array::get(expanded, 0));
      array::set(expanded, 0, array::get(expanded, 0) + 1);
      [(label, target) for label.target in spaces::steps(m#graph, state) if target != Failed]
    ))
  ));

  // `reader(p)(is_true, label)` is the truth of a condition in a step, given that of its parts about the state.
  let reader := rules::memo(proc(p)(
    if ~is_about_steps(p) then proc(is_true, _)(is_true(p))
    else if ~is_connective(p) then (let is_met := meets(m, p); proc(_, label)(is_met(label)))
    else case (p, list::map(term::args(p), reader)) of (
      (~_, [?a])        = proc(is_true, label)(~a(is_true, label)),
      (_ & _, [?a, ?b]) = proc(is_true, label)(a(is_true, label) & b(is_true, label)),
      (_, [?a, ?b])     = proc(is_true, label)(a(is_true, label) | b(is_true, label)),
    )
  ));
  let test := rules::memo(proc(p): Test (
    let (g, read) := (graph(), reader(p));
    proc(edge(from, label, _))(read(proc(part)(of_state(part)(graphs::state_at(g, from))), label))
  ));
  let fairness := proc()(Fairness{
    justice: list::map(m#system#justice, test), compassion: [(test(p), test(q)) for (p, q) in m#system#compassion],
  });

  let violation := proc(f: Ltl): Option[Path] (
    let within := proc(most)(
      array::set(allowance, 0, most);
      let found := try settled(linear::counterexample(graph(), f, proc(p, step)(test(p)(step)), fairness()))
        catch (outgrown = outgrown);
      array::set(allowance, 0, none);
      if found != outgrown then raise(found)
    );
    let parts := [p for p in leaves(atoms(f) ++ m#system#justice, is_about_steps) if ~is_about_steps(p)];
    let tests := list::map(parts, of_state);
    let quick := Reader{
      conditions: list::length(m#system#justice), letter: proc(state)([holds(state) for holds in tests]),
      reading: proc(letter, label)(
        let truths := map::from_list(list::zip(parts, letter));
        let is_true := proc(p)(reader(p)(proc(part)(truths#(part)), label));
        (#{p for p in atoms(f) if is_true(p)}, list::map(m#system#justice, is_true))
      ),
    };
    try (
      within(some(FIRST_LOOK));
      if has_fair_loop(m#graph, automaton(~f), quick, proc(n)(within(some(FIRST_LOOK + n * SHARE)))) then within(none);
      none
    ) catch (settled(?found) = found)
  );

  let structure := rules::memo(proc()(
    branching::structure(graph(), proc(p, state)(of_state(p)(state)), fairness()#justice)
  ));
  let (paths, nothing) := (proc()(branching::paths(graph(), fairness()#justice)), proc()(none));
  let trace := proc(path)(some(trace_of(m, graph(), path)));
  proc(claim)(case claim of (
    ~sets::holds(structure(), f) -> ctl(?f) = (fails, proc()(trace(counterexample(structure(), paths(), f)))),
    ctl(?f) = (holds, proc()(
      if is_existential(f) & structure()#fair() != #{} then trace(witness(structure(), paths(), f)) else none
    )),
    ltl(?f)          = if violation(f) is some(?path) then (fails, proc()(trace(path))) else (holds, nothing),
    shortest(?p, ?q) = (measured(sets::shortest(structure(), p, q)), nothing),
    longest(?p, ?q)  = (measured(sets::longest(structure(), p, q)), nothing),
    _                = (unknown("this is no claim about paths"), nothing),
  ))
);

trace_of := proc(m: Machine, g: Graph, path: Path): Trace (
  let steps := [label.graphs::state_at(g, to) for edge(_, label, to) in path#steps];
  let run := m#realise(graphs::state_at(g, path#start), steps, true);
  if path#loop is some(?first) then Trace{..run, ending: loops(first)} else run
);

// What one worker of a sweep (sweep.apl) does: it reads a run of states, asks the open questions of each, and writes
// the successors of each as a group of rows.
strict;
import rows::{Rows};
import "../../model/system.apl"::{Label};
import "../../solve/solver.apl"::{Surrender};
import "space.apl"::{Broken, Test};
import "machine.apl"::{Machine};
import "partial.apl"::{Refusal};

/// The question at some position is answered by a state and these steps from it; or an action is enabled for the first
/// time; or the expansion has raised this.
export sort Event = answered(Int, List[Any]) | enabled(Any) | raised(Any);

/// How many transitions the states have; and for those where something happened, `(number, transitions up to and with
/// that state, events)`.
export sort Account = (Int, List[(Int, Int, List[Event])]);

/// `expand(source, first, count, closed)` reads so many states, of which the first has that number, and replaces the
/// rows of `found`. It leaves out the questions whose positions are in the set. `successor(state, number, position)` is
/// the state that was at a position in the group of another.
export sort Expander = {
  shape: Any, found: Rows, expand: (Rows, Int, Int, Set[Int]) -> Account, successor: (Any, Int, Int) -> Any,
};

/// From this number on, it pays to compile the rules a second time, in a form that builds no steps. That may give a
/// successor twice, so no run has states on both sides.
export QUICK_FROM := 4096;

/// The expander of a machine of concrete states.
export expander := proc(m: Machine, keyed: List[(Any, Test)]): Expander (
  let (coding, fired, questions) := (m#coding, table::new(), [test for (_, test) in keyed]);
  let (found, reader) := (rows::new(coding#shape), rules::memo(coding#reader));
  let write := coding#writer(found);
  let quick := rules::memo(proc()(
    if list::any(questions, proc(test)(test is of_step(_))) then m#graph#rules
    else if m#direct is (?own, ?pushing) & own == m#graph#rules then pushing(found)
    else if m#graph#delivering is some(?make) then make(proc(label, state)(write(state); label))
    else m#graph#rules
  ));
  let rules_for := proc(number)(if number < QUICK_FROM then m#graph#rules else quick());
  let sorted := rules::memo(proc(closed)(by_kind([(k, q) for (k, q) in list::enumerate(questions) if ~set::has(closed, k)])));
  Expander{
    shape: coding#shape, found,
    expand: proc(source, first, count, closed)(
      let (history, run) := (array::from_list([]), Run{
        read: reader(source), write, found, system: rules_for(first), fired, names: m#graph#names,
      });
      let stop := proc(why)(array::push(history, (first, 0, [raised(why)])); 0);
      rows::clear(found);
      let transitions := try visit(run, first, first + count - 1, sorted(closed), history)
        catch (TooWide = stop(TooWide), GaveUp(?why) = stop(GaveUp(why)));
      (transitions, array::to_list(history))
    ),
    successor: proc(state, number, position)(
      rows::clear(found);
      for step in summands(ndcs(state, rules_for(number))) do if step is _.?target & target != Failed then write(target);
      rows::move(found, rows::new(coding#shape), position);
      reader(found)()
    ),
  }
);

sort Run = {read: () -> Any, write: (Any) -> Any, found: Rows, system: Function, fired: Handle, names: Int};

by_kind := proc(open: List[(Int, Test)])((
  [(k, passes) for (k, test) in open if test is of_state(?passes)],
  [(k, passes) for (k, test) in open if test is of_dead_end(?passes)],
  [(k, passes) for (k, test) in open if test is of_step(?passes)],
  [k for (k, test) in open if test == of_break],
));

without := proc(tests, key: Int)([(k, passes) for (k, passes) in tests if k != key]);

// The inner loop of the search. A result of the rules is a step, or only a label if its state has been written already.
visit := proc(Run{read, write, found, system, fired, names}, first: Int, last: Int, open, history): Int (
  let (of_states, of_dead_ends, of_steps, of_breaks) := open;
  let (transitions, is_counting) := (0, table::size(fired) < names);
  for number in first..last do (
    let (state, previous, before, events) := (read(), none, transitions, []);
    for (k, passes) in of_states do
      if passes(state) then (events := [answered(k, []), ..events]; of_states := without(of_states, k));
    for step in summands(ndcs(state, system)) do (
      let label := if step is ?instance._ then instance else step;
      if label != previous then (previous := label; transitions := transitions + 1);
      if is_counting & label is Instance(?name, _) & table::insert(fired, name, ()) then
        events := [enabled(name), ..events];
      if ~(step is _._) then continue;
      let (_.target) := step;
      if target == Failed then (events := [answered(k, [step]) for k in of_breaks] ++ events; of_breaks := [])
      else (
        for (k, passes) in of_steps do
          if passes(state, label, target) then (events := [answered(k, [step]), ..events]; of_steps := without(of_steps, k));
        write(target)
      )
    );
    rows::end_group(found);
    if transitions == before then for (k, passes) in of_dead_ends do
      if passes(state) then (events := [answered(k, []), ..events]; of_dead_ends := without(of_dead_ends, k));
    if events != [] then array::push(history, (number, transitions, events))
  );
  transitions
);

// A trace in the words of its specification: protocols with their arguments, locations, and events.
strict;
import "../table/cache.apl"::{positions};
import "../model/expression.apl"::{State, Value, Variable};
import "../model/system.apl"::{Ending, Label, Trace, last_state, states_of};
import "../solve/solver.apl"::{Solver, Surrender, satisfiable};
import "checked.apl"::{Event, Process};
import "cells.apl"::{CellName};
import "model.apl"::{Model};
import "lower.apl" as lower;
import "instance.apl"::{instance, scene_of, why_it_breaks};
import "show.apl" as show;

/// Values by the names of their locations or parameters. `f(_)` stands for the locations of `f` that are not listed.
export sort Values = List[(String, Value)];

/// `lapsed` has the locations that had values of their own, and that `changes` leaves to a new `f(_)`. A move with a
/// `failure` changes nothing, and is the last.
export sort Move = {
  label: Label, arguments: Values, changes: Values, lapsed: Values, events: Process, failure: Option[String],
};

export sort Run = {start: Values, moves: List[Move]};

/// The run that a trace of a model is.
export told := proc(model: Model, trace: Trace, solver: Solver): Run (
  let taken := [
    move(model, step#label, before, step#state) for (before, step) in list::zip(states_of(trace), trace#steps)
  ];
  let last := if trace#ending is breaks(?label, _) then [broken(model, label, last_state(trace), solver)] else [];
  Run{..staying(model, trace#start), moves: taken ++ last}
);

/// The run that does not leave a state.
export staying := proc(model: Model, state: State): Run (Run{start: changes(model#cells, {}, state), moves: []});

// A step can change only a few of the cells, and only those are compared.
move := proc(model: Model, label: Label, before: State, after: State): Move (
  let (Instance(name, values), order) := (label, positions(model#cells));
  let touched := list::sort_by(map::keys(instance(model#named#(name), values, {})#updates), proc(cell)(order#(cell)));
  Move{
    label, arguments: arguments_of(model, label), changes: changes(touched, before, after),
    lapsed: lapsed(touched, before, after), events: events_of(model, label, before), failure: none,
  }
);

broken := proc(model: Model, label: Label, state: State, solver: Solver): Move (
  let Instance(name, values) := label;
  case why_it_breaks(model#named#(name), values, state, proc(p)(satisfiable(solver, p))) of (
    none     = raise(GaveUp("a trace was found that could not be replayed")),
    ?failure = Move{..move(model, label, state, state), failure},
  )
);

/// The arguments of an instance.
export arguments_of := proc(model: Model, Instance(name, values)): Values (
  list::zip(list::map(model#named#(name)#parameters, show::expression), values)
);

/// The events of an instance in a state, or none if they are undefined.
export events_of := proc(model: Model, Instance(name, values), state: State): Process (
  let protocol := model#named#(name);
  let (events, fault) := lower::events(protocol#process, scene_of(protocol, values, state));
  if fault == true then [] else events
);

/// The locations of some cells whose values differ from those in an earlier state, or in `{}`.
export changes := proc(cells: List[Variable], earlier: State, later: State): Values (
  [change for cell in cells for change in differences(cell#(0), map::get(earlier, cell), map::get(later, cell))]
);

differences: (CellName, Option[Value], Option[Value]) -> Values := rs(name, same, value, default, old, new)(
  differences(_, same, same) = [],
  differences(name, some(Table(_, default, old)), some(Table(_, default, new))) = [
    (element(name, key), map::get_or(new, key, default))
    for (key, _) in map::merge(old, new) if map::get(old, key) != map::get(new, key)
  ],
  differences(name, _, some(Table(_, default, new))) =
    [(show::variable(name), default), ..[(element(name, key), x) for (key, x) in new]],
  differences(name, _, some(value)) = [(show::variable(name), value)],
  differences(_, _, none) = [],
);

element := proc(Whole(path, count), key: Value): String (show::location(path, show::indices_of(key, count)));

lapsed := proc(cells: List[Variable], earlier: State, later: State): Values ([
  (element(cell#(0), key), default) for cell in cells
  if (map::get(earlier, cell), map::get(later, cell)) is (some(Table(_, ?former, ?old)), some(Table(_, ?default, ?new)))
  if default != former for (key, _) in old if ~map::has(new, key)
]);

/// Each value as text, after its name and a sign.
export listed := proc(values: Values, sign: String): List[String] (
  ["\(name) \(sign) \(show::expression(value))" for (name, value) in values]
);

/// The chart of a move: its events, after a note that names it.
export chart_of_move := proc(m: Move): Process (
  [Note(show::expression(m#label) ++ if m#failure == none then "" else " fails"), ..m#events]
);

/// The chart of a run.
export chart_of := proc(run: Run): Process (list::flat_map(run#moves, chart_of_move));

/// One chart for several runs, which branches where they part.
export merged := proc(runs: List[Run]): Process (branching([list::map(run#moves, chart_of_move) for run in runs]));

branching := proc(paths: List[List[Process]]): Process (
  let groups := list::group_by([path for path in paths if path != []], proc(path)(path#(0)));
  case [first ++ branching([list::drop(path, 1) for path in members]) for (first, members) in groups] of (
    []            = [],
    [?only]       = only,
    ?alternatives = [Branch(alternatives)],
  )
);

test "a new default takes over the locations that had their own values" (
  let f := Variable(Whole('f, 1), 'Bool);
  let (before, after) := ({f: Table('Bool, 0, {3: 7, 4: 7})}, {f: Table('Bool, 1, {4: 7})});
  assert(lapsed([f], before, after) == [("f(3)", 1)] & lapsed([f], before, before) == []);
  assert(changes([f], before, after) == [("f(_)", 1), ("f(4)", 7)]);
);

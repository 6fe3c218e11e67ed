// The cone of influence: the variables that can matter to a claim.
//
// A variable that is only assigned, and that nothing in the cone reads, always has a value to take. So leaving it out
// changes no verdict and hides no dead end. Whatever a condition of the system reads is always in the cone.
strict;
import "expression.apl"::{Expr, State, Value, Variable, is_next, present};
import "system.apl"::{Action, Assignments, Ending, Step, System, Trace};
import "types.apl" as types;
import "evaluate.apl"::{Evaluator, Oracle, evaluator, options};
import "reads.apl"::{Tracker, in_order, involves, tracker};
import "actions.apl"::{finder};

/// What lets a small cone be found without a pass over a large system. `sources` is a table from each variable and
/// input to what is assigned to it, and `constrained` lists those that the conditions read.
export sort Influence = {tracker: Tracker, sources: Handle, constrained: List[Variable]};

/// The influence in a system.
export influence := proc(system: System): Influence (
  let (tracking, sources) := (tracker(system#inputs ++ system#variables), table::new());
  for x in system#inputs ++ system#variables do table::put(sources, x, []);
  for assignments in [system#starts, system#definitions, ..[a#updates for a in system#actions]] do
    for (x, e) in assignments do table::put(sources, x, [e, ..table::get_or(sources, x, [])]);
  let conditions := [
    system#initial, system#invariants, system#constraints, system#justice, system#compassion,
    [[a#guard, a#fault, a#constraint] for a in system#actions],
  ];
  Influence{tracker: tracking, sources, constrained: involves(tracking, conditions)}
);

/// The variables and inputs that can matter to those listed, in the order of the system.
export cone := proc(known: Influence, wanted: List[Variable]): List[Variable] (
  let (inside, seen, place) := (table::new(), table::new(), 0);
  let include := proc(e)(if term::arity(e) > 0 & table::insert(seen, e, ()) then case e of (
    Variable(_, _) = if table::has(known#sources, present(e)) then table::insert(inside, present(e), ()),
    ?p & ?q        = (include(p); include(q)),
    _              = for part in term::args(e) do include(part),
  ));
  include(wanted ++ known#constrained);
  while place < table::size(inside) do (include(known#sources#(table::key_at(inside, place))); place := place + 1);
  in_order(known#tracker, table::keys(inside))
);

/// A system with only the variables and inputs of a cone.
export restricted := proc(system: System, kept: List[Variable]): System (
  let is_input := set::from_list(system#inputs);
  let (inputs, variables) := list::partition(kept, proc(x)(set::has(is_input, x)));
  let only := proc(assignments)({x: e for x in variables if map::get(assignments, x) is some(?e)});
  System{
    ..system, variables, inputs, starts: only(system#starts), definitions: only(system#definitions),
    actions: [Action{..a, updates: only(a#updates)} for a in system#actions],
    scheduler: if system#scheduler is some(?x) & list::contains(inputs, x) then some(x) else none,
  }
);

// How many steps may be added to a trace so that the variables outside a cone repeat too.
LONGEST_WIDENING := 256;

/// A trace of a cone as one of the whole system. The other variables may need several rounds of a loop to repeat; if
/// they need too many, they stay out.
export widened := proc(system: System, narrow: Trace, oracle: Oracle): Trace (
  let idle := {x: any_value(x) for x in system#inputs};
  let given := [Step{..step, chosen: map::merge(idle, step#chosen)} for step in narrow#steps];
  let partial := Trace{..narrow, steps: given};
  if map::size(narrow#start) == list::length(system#variables) then return partial;

  let (action_of, pending, steps, seen) := (finder(system), given, [], table::new());
  let start := completed(system, narrow#start, system#starts, any_value, proc(after)(after), oracle);
  let state := start;
  for _ in 0..list::length(given) + LONGEST_WIDENING do (
    if narrow#ending is loops(?first) then (
      if pending == [] then pending := list::drop(given, first);
      if ~table::insert(seen, (pending, state), ()) then
        return Trace{start, steps: list::reverse(steps), ending: loops(table::index_of(seen, (pending, state)))}
    );
    if pending == [] then return Trace{start, steps: list::reverse(steps), ending: narrow#ending};
    let [step, ..rest] := pending;
    let (some(taken), before) := (action_of(step#label, step#chosen), map::merge(state, step#chosen));
    let in_step := proc(after)(proc(x)(if is_next(x) then after(present(x)) else before#(x)));
    state := completed(system, step#state, taken#updates, proc(x)(before#(x)), in_step, oracle);
    steps := [Step{..step, state}, ..steps];
    pending := rest
  );
  partial
);

any_value: (Variable) -> Value := rs(type)(Variable(_, type) = types::default(type));

// A state with the missing variables added: by their definitions, or by `assignments`, or else as `otherwise` says. The
// assignments read variables by `reading(the reader of the new state)`.
completed := proc(
  system: System, given: State, assignments: Assignments, otherwise: (Variable) -> Value,
  reading: (Function) -> Function, oracle: Oracle,
): State (
  let (found, evaluators) := (table::new(), array::new(0, ()));
  let after := proc(x)(
    if map::get(given, x) is some(?value) then return value;
    if table::get(found, x) is some(?value) then return value;
    let value := case (map::get(system#definitions, x), map::get(assignments, x)) of (
      (some(?e), _) = first_option(array::get(evaluators, 0), e),
      (_, some(?e)) = first_option(array::get(evaluators, 1), e),
      _             = otherwise(x),
    );
    table::put(found, x, value);
    value
  );
  for read in [after, reading(after)] do array::push(evaluators, evaluator(read, oracle));
  {x: after(x) for x in system#variables}
);

first_option := proc(value: Evaluator, choice: Expr): Value (
  case options(value, choice)#(0) of (AnyOf(?type) = types::default(type), ?first = first)
);

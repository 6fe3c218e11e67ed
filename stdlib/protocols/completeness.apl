// Completeness: a message that a key agent accepts in a control state is accepted there for all values of its
// arguments and of the attributes.
strict;
marks receiver, sender, argument, elsewhere, state;
import "../model/expression.apl"::{Expr, State, Type, Variable};
import "../model/types.apl" as types;
import "../model/typing.apl"::{type_of};
import "../model/formula.apl"::{all, and, any, equal, exists, not, renaming, substitute, within};
import "../solve/solver.apl"::{Solver, solution, value_under};
import "../engines/symbolic/eliminate.apl"::{eliminate};
import "checked.apl"::{Agent, Attribute, Event, Path};
import "cells.apl"::{read};
import "model.apl"::{Model};
import "consistency.apl"::{Offer, Query, event_under, first_events, offers, same};
import "run.apl"::{staying};
import "reasons.apl"::{valuation};
import "results.apl"::{Finding};
import "show.apl" as show;

// With more control states than this, one finding stands for all of them.
MOST_CONTROL_STATES := 64;

/// A query for each message and each control state of its receiver.
export gaps := proc(model: Model, assumed: Expr, solver: Solver): List[Query] (
  let accepted := [
    (event, offer) for offer in offers(model, 1) for event in first_events(offer#process)
    if event is Message(_, Agent(?name, _, _), _, _) & name == offer#key#(0)
  ];
  let groups := list::group_by(accepted, proc((Message(from, to, name, arguments), _))(
    (from#(0), to#(0), name, [kind(type_of(e)) for e in arguments])
  ));
  [query for (_, members) in groups for query in queries(model, members, assumed, solver)]
);

// Messages of one name are different messages if their arguments are of different kinds.
kind: (Type) -> Any := rs(type, parts)(
  Enum(_)      = 'Enum,
  Tuple(parts) = list::map(parts, kind),
  List(_, _)   = 'List,
  type         = if types::is_numeric(type) then Real else type,
);

// A constant has the type that declares it.
widened: (Type, List[Type]) -> Type := rs(type, declared, found, parts, element, capacity)(
  type is Enum(_) & ~list::contains(declared, type)
    & list::find(declared, proc(other)(types::is_subtype(type, other))) is some(found) ->
    widened(type, declared)                  = found,
  widened(Tuple(parts), declared)            = Tuple([widened(part, declared) for part in parts]),
  widened(List(element, capacity), declared) = List(widened(element, declared), capacity),
  widened(type, _)                           = type,
);

any_agent := proc(Agent(name, _, wanted), role: Symbol): Agent (
  Agent(name, [Variable(role(k), type) for (k, type) in list::enumerate(wanted)], wanted)
);

queries := proc(model: Model, members: List[(Event, Offer)], assumed: Expr, solver: Solver): List[Query] (
  let [(Message(from, to, name, written), _), .._] := members;
  let ranges := [
    list::unique([widened(type_of(given#(k)), model#enumerations) for (Message(_, _, _, given), _) in members])
    for k in 0..list::length(written) - 1
  ];
  let arguments := [Variable(argument(k), list::fold(ts, Nothing, types::join)) for (k, ts) in list::enumerate(ranges)];
  let in_range := all([any([within(x, t) for t in ts]) for (x, ts) in list::zip(arguments, ranges)]);
  let key := any_agent(to, receiver);
  let event := Message(any_agent(from, sender), key, name, arguments);
  let accepts := any([
    exists(own, eliminate(own, all([same(offer#key, key), same(first, event), offer#enabled])))
    for (first, offer) in members if offer#action#parameters is ?own
  ]);
  let (control, apart) := (control_state(model, key), renaming(model#cells ++ arguments, elsewhere));
  let cases := if types::at_most(types::size(type_of(control)), MOST_CONTROL_STATES)
    then types::values(type_of(control))
    else [substitute(control, apart)];
  list::map(cases, proc(value)(proc()(
    let expected := and(equal(substitute(control, apart), value), substitute(and(accepts, assumed), apart));
    case solution(solver, all([equal(control, value), in_range, not(accepts), assumed, expected])) of (
      none          = none,
      some(?values) = some(witness(model, event_under(values, event), control, values)),
    )
  )))
);

// The `state` of an agent, or a constant if it has none.
control_state := proc(model: Model, Agent(name, indices, wanted)): Expr (
  case list::find(model#attributes, proc(a)(a is Attribute(Member($name, _, state), $wanted, _))) of (
    some(?attribute) = read({}, attribute, indices),
    none             = 0,
  )
);

witness := proc(model: Model, event: Event, control: Expr, values: State): Finding (
  let (agent, at) := (show::expression(event#(1)), show::expression(value_under(values, control)));
  Finding{
    lines: ["no protocol of \(agent)\(if control == 0 then "" else " in state \(at)") accepts \(show::event(event))"],
    run: staying(model, valuation(model, values)), events: [event, Note("no protocol accepts it")],
    fields: [("event", show::event(event)), ("agent", agent), ..if control == 0 then [] else [("state", at)]],
  }
);

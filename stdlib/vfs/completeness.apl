// Completeness: a message that a key agent accepts in a control state is accepted there for all values of its
// arguments and of the attributes.
strict;
marks Attributes, Enumerations, Offer, Agent, Message, Note, Finding, Trace, Attribute, Member, Variable, Read;
marks Enum, Tuple, List, Real, Nothing, Receiver, Sender, Argument, Elsewhere, state;
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl" as formula;
import "formula.apl"::{all, and, any, equal, not, substitute, within};
import "eliminate.apl"::{eliminate};
import "lower.apl" as lower;
import "solver.apl" as solving;
import "trace.apl" as trace;
import "check.apl"::{valuation};
import "consistency.apl"::{first_events, offers, same};
import "show.apl" as show;

// With more control states than this, one finding stands for all of them.
MOST_CONTROL_STATES := 64;

/// A query for each message and each control state of its receiver.
export gaps := proc(model, assumed, solver)(
  let accepted := list::flat_map(offers(model, 1), proc(offer)(
    let Offer(_, Agent(key, _, _), _, process, _) := offer;
    list::filter_map(first_events(process), rs(event)(
      event is Message(_, Agent($key, _, _), _, _) -> event = some((event, offer)),
      _ = none,
    ))
  ));
  let groups := list::group_by(accepted, rs(from, to, name, arguments)(
    (Message(Agent(from, _, _), Agent(to, _, _), name, arguments), _) =
      (from, to, name, list::map(arguments, proc(e)(kind(type_of(e))))),
  ));
  list::flat_map(groups, rs(members)((_, members) = queries(model, assumed, solver, members)))
);

// Messages of one name are different messages if their arguments are of different kinds.
kind := rs(type, parts)(
  Enum(_)      = Enum,
  Tuple(parts) = list::map(parts, kind),
  List(_, _)   = List,
  type         = if types::is_numeric(type) then Real else type,
);

// A constant has the type that declares it.
widened := rs(type, declared, found, parts, element, capacity)(
  type is Enum(_) & ~list::contains(declared, type)
    & list::find(declared, proc(other)(types::is_subtype(type, other))) is some(found) ->
    widened(type, declared)                  = found,
  widened(Tuple(parts), declared)            = Tuple(list::map(parts, proc(part)(widened(part, declared)))),
  widened(List(element, capacity), declared) = List(widened(element, declared), capacity),
  widened(type, _)                           = type,
);

any_agent := proc(agent, role)(
  let Agent(name, _, wanted) := agent;
  let index := rs(k, type)((k, type) = Variable(term::build(role, [k]), type));
  Agent(name, list::map(list::enumerate(wanted), index), wanted)
);

queries := proc(model, assumed, solver, members)(
  let [(Message(from, to, name, written), _), .._] := members;
  let declared := map::at(model, Enumerations);
  let ranges := list::map(list::range(0, list::length(written) - 1), proc(k)(
    list::unique(list::map(members, rs(given)(
      (Message(_, _, _, given), _) = widened(type_of(list::get(given, k)), declared),
    )))
  ));
  let arguments := list::map(list::enumerate(ranges), rs(k, options)(
    (k, options) = Variable(Argument(k), list::fold(options, Nothing, types::join)),
  ));
  let in_range := all(list::map(list::zip(arguments, ranges), rs(x, options)(
    (x, options) = any(list::map(options, proc(t)(within(x, t)))),
  )));
  let receiver := any_agent(to, Receiver);
  let event := Message(any_agent(from, Sender), receiver, name, arguments);
  let accepts := any(list::map(members, rs(own, label, key, enabled)(
    (own, Offer(label, key, enabled, _, _)) = (
      let parameters := formula::variables(label);
      formula::exists(parameters, eliminate(parameters, all([same(key, receiver), same(own, event), enabled])))
    ),
  )));
  let control := control_state(model, receiver);
  let elsewhere := formula::renaming(lower::all_cells(model) ++ arguments, Elsewhere);
  let cases := if types::at_most(types::size(type_of(control)), MOST_CONTROL_STATES)
    then types::values(type_of(control))
    else [substitute(control, elsewhere)];
  list::map(cases, proc(value)(proc()(
    let expected := and(equal(substitute(control, elsewhere), value), substitute(and(accepts, assumed), elsewhere));
    case solving::solution(solver, all([equal(control, value), in_range, not(accepts), assumed, expected])) of (
      none          = none,
      some(?values) = some(finding(model, trace::event_under(values, event), control, values)),
    )
  )))
);

// The `state` of an agent, or a constant if it has none.
control_state := proc(model, agent)(
  let Agent(name, indices, wanted) := agent;
  for (attribute, _) in map::at(model, Attributes) do
    if attribute is Attribute(Member($name, _, state), $wanted, _) then (
      let (value, _) := lower::lowered(Read(attribute, indices), lower::context({}, {}, false));
      return value
    );
  0
);

finding := proc(model, event, control, values)(
  let Message(_, receiver, _, _) := event;
  let at := show::expression(solving::value_under(values, control));
  let where := if control == 0 then "" else " in state " ++ at;
  Finding(
    ["no protocol of " ++ show::expression(receiver) ++ where ++ " accepts " ++ show::event(event)],
    Trace(valuation(model, values), []),
    [event, Note("no protocol accepts it")],
    [("event", show::event(event)), ("agent", show::expression(receiver))]
      ++ (if control == 0 then [] else [("state", at)]),
  )
);

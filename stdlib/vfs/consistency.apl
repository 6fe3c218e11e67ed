// Consistency: two instances with one key agent and one first event are never enabled together, unless their processes
// and their effects are the same.
strict;
marks Protocols, Protocol, Transition, Effect, Instance, Agent, Message, Action, Branch, Note, Finding, Trace, Done;
marks Offer, object;
import "formula.apl" as formula;
import "formula.apl"::{all, and, any, equal, equal_lists, not, or, substitute};
import "lower.apl" as lower;
import "transition.apl" as transition;
import "solver.apl" as solving;
import "trace.apl" as trace;
import "check.apl"::{valuation};
import "show.apl" as show;

/// The protocols that have a key agent and a process, each as `Offer(instance, key agent, enabled, process,
/// transition)`. `tag` marks the parameters, so that two copies of one protocol have different ones.
export offers := proc(model, tag)(list::filter_map(map::at(model, Protocols), proc(protocol)(
  if protocol is Protocol(?name, ?parameters, some(?key), ?pre, ?process, _) & process != [] then (
    let arguments := list::map(parameters, proc(x)(formula::renamed(x, tag)));
    let scene := transition::scene_of(protocol, arguments, {}, false);
    let ((agent, no_agent), (events, no_events)) := (lower::actor(key, scene), lower::events(process, scene));
    let enabled := all([lower::holds(pre, scene), not(no_agent), not(no_events)]);
    some(Offer(Instance(name, arguments), agent, enabled, events, transition::of_instance(protocol, arguments, {})))
  ) else none
)));

// How a process can begin: pairs of an event and the process after it, and `Done` if it can end at once.
beginnings := rules::memo(rs(alternatives, event, rest)(
  []                             = [Done],
  [Branch(alternatives), ..rest] =
    list::unique(list::flat_map(alternatives, proc(alternative)(beginnings(alternative ++ rest)))),
  [event, ..rest]                = [(event, rest)],
));

/// The events that a process can begin with.
export first_events := proc(process)(
  list::filter_map(beginnings(process), rs(event)((event, _) = some(event), _ = none))
);

/// Where two agents, or two events, are the same.
export same := rs(name, xs, ys, a, b, c, d)(
  same(Agent(name, xs, _), Agent(name, ys, _))           = equal_lists(xs, ys),
  same(Message(a, b, name, xs), Message(c, d, name, ys)) = all([same(a, c), same(b, d), equal_lists(xs, ys)]),
  same(Action(a, name, xs), Action(c, name, ys))         = and(same(a, c), equal_lists(xs, ys)),
  same(_, _)                                             = false,
);

// Where two processes are bisimilar. Choices in sequence lead to the same pair in exponentially many ways.
same_process := rules::memo(proc(p, q)(
  let alike := rs(a, b, u, v)(
    (Done, Done) = true,
    same(a, b) is ?first & first != false -> ((a, u), (b, v)) = and(first, same_process(u, v)),
    _ = false,
  );
  let table_of := list::map(beginnings(p), proc(x)(list::map(beginnings(q), proc(y)(alike(x, y)))));
  let columns := list::map(list::range(0, list::length(beginnings(q)) - 1), proc(k)(
    list::map(table_of, proc(row)(list::get(row, k)))
  ));
  all(list::map(table_of ++ columns, any))
));

// Where the second transition can do all that the first can.
can_imitate := proc(first, second)(
  let Transition(_, _, _, _, Effect(own, allowed, updates)) := first;
  let Transition(_, _, _, _, Effect(choices, constraint, others)) := second;
  let apart := formula::renaming(choices, Effect);
  let agree := list::map(map::keys(map::merge(updates, others)), proc(cell)(
    equal(lower::content(updates, cell), substitute(lower::content(others, cell), apart))
  ));
  not(formula::exists(
    own, and(allowed, not(formula::exists(map::values(apart), all([substitute(constraint, apart), ..agree])))),
  ))
);

// Two steps that both fail have the same effect.
same_effect := proc(first, second)(
  let (a, b) := (transition::fails(first), transition::fails(second));
  or(and(a, b), all([not(a), not(b), can_imitate(first, second), can_imitate(second, first)]))
);

/// A query for each pair of protocols. A query is a procedure that gives `some` finding, or `none`.
export overlaps := proc(model, assumed, solver)(
  let seconds := offers(model, 2);
  list::flat_map(list::enumerate(offers(model, 1)), rs(k, first)(
    (k, first) =
      list::map(list::drop(seconds, k), proc(second)(proc()(overlap(model, assumed, solver, first, second)))),
  ))
);

overlap := proc(model, assumed, solver, first, second)(
  let Offer(one, key, enabled, process, step) := first;
  let Offer(other, other_key, other_enabled, other_process, other_step) := second;
  let pairs := list::product([first_events(process), first_events(other_process)]);
  let together := and(same(key, other_key), any(list::map(pairs, rs(a, b)([a, b] = same(a, b)))));
  if together == false then return none;
  let identical := if (one, other) is (Instance(?name, ?xs), Instance(?name, ?ys)) then equal_lists(xs, ys) else false;
  let harmless := or(identical, and(same_process(process, other_process), same_effect(step, other_step)));
  case solving::solution(solver, all([together, enabled, other_enabled, not(harmless), assumed])) of (
    none = none,
    some(?values) = (
      let (state, labels) := (valuation(model, values), solving::value_under(values, [one, other]));
      let some([event, _]) := list::find(pairs, rs(a, b)(
        [a, b] = solving::satisfiable(solver, solving::value_under(values, same(a, b))),
      ));
      let (names, written) := (list::map(labels, show::expression), show::event(trace::event_under(values, event)));
      let charts := list::map(labels, proc(label)(
        [Note(show::expression(label)), ..trace::events(model, label, state)]
      ));
      let line := string::join(names, " and ") ++ " are both enabled, and both begin with " ++ written;
      some(Finding([line], Trace(state, []), [Branch(charts)], [
        ("event", written),
        ("protocols", list::map(labels, rs(label)(
          label is Instance(?protocol, _) -> label =
            object([("protocol", protocol), ("arguments", object(trace::arguments(model, label)))]),
        ))),
      ]))
    ),
  )
);

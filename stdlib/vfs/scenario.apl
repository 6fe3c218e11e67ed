// Whether a system can perform a chart.
//
// The processes of a run compose by partial sequential composition. So a chart is met by taking each action of each
// process out of it, provided that the action lets all that come before it in the chart go first. The chart may end in
// the middle of a process. A protocol with no process may run anywhere, and any other must show in the chart.
strict;
marks Protocols, Protocol, Scope, Script, Agent, Message, Action, Branch, Instance, Note, Delta, Progress;
marks send, receive, action, choice, permutable;
import "formula.apl"::{and, is_value, substitute};
import "simplify.apl"::{assume};
import "checker.apl" as checker;
import "scope.apl" as scopes;
import "model.apl"::{process_of};
import "lower.apl" as lower;
import "transition.apl" as transition;
import "trace.apl" as trace;
import "solver.apl"::{satisfiable};
import "consistency.apl"::{same};
import "pursuit.apl"::{obstacle, pursuing, restricted};
import "show.apl" as show;

// A chart with more paths than this is refused.
MOST_PATHS := 4096;

/// Actions of different agents permute, except the sending of a message and its receipt.
export default_permutability := rs(a, b, from, to, content)(
  (send(from, to, content), receive(from, to, content)) = false,
  (receive(from, to, content), send(from, to, content)) = false,
  (a, b) = performer(a) != performer(b),
);

performer := rs(agent)(send(agent, _, _) = agent, receive(_, agent, _) = agent, action(agent, _) = agent);

// The actions of a path, each as `(send, receive or action, event)`.
actions := proc(events)(list::flat_map(events, rs(event)(
  event is Message(_, _, _, _) -> event = [(send, event), (receive, event)],
  event = [(action, event)],
)));

// An action as a permutability relation sees it.
visible := rs(kind, from, to, name, arguments)(
  (kind, Message(from, to, name, arguments)) =
    term::build(kind, [agent_term(from), agent_term(to), term::build(name, arguments)]),
  (_, Action(from, name, arguments))         = action(agent_term(from), term::build(name, arguments)),
);

agent_term := rs(name, indices)(Agent(name, indices, _) = term::build(name, indices));

// The ways through a process, each a list of events.
paths := rs(alternatives, event, rest)(
  []                             = [[]],
  [Branch(alternatives), ..rest] =
    list::map(list::product([list::flat_map(alternatives, paths), paths(rest)]), list::concat),
  [Note(_), ..rest]              = paths(rest),
  [event, ..rest]                = list::map(paths(rest), proc(path)([event, ..path])),
);

path_count := proc(items)(list::fold(items, 1, rs(n, alternatives)(
  (n, Branch(alternatives)) = n * list::sum(list::map(alternatives, path_count)),
  (n, _)                    = n,
)));

/// The behaviour of a chart, as a term of the module `agents`: the partial sequential composition of its actions.
export behaviour := rs(alternatives, event, rest)(
  [] = Delta,
  [Note(_), ..rest] = behaviour(rest),
  [Branch(alternatives), ..rest] =
    list::fold(list::map(alternatives, behaviour), 0, proc(u, v)(u + v)) * behaviour(rest),
  [event, ..rest] = list::fold(list::reverse(actions([event])), behaviour(rest), proc(u, a)(visible(a).Delta * u)),
);

/// The job (limits.apl) that gives a result for each path of a chart, which is a process as the reader gives it.
export job := proc(model, written, warnings, solver, options)(
  let scope := map::at(model, Scope);
  let chart := process_of(written, scope);
  for item in written do require_constants(item, scope);
  if path_count(chart) > MOST_PATHS then
    scopes::complain(scope, ["the chart has more than ", MOST_PATHS, " paths"], []);
  let permutes := map::get_or(options, permutable, default_permutability);
  let (steps, every) := (rules::memo(proc()(with_paths(model))), list::unique(paths(chart)));
  pursuing(list::map(list::enumerate(every), rs(k, path)((k, path) = (
    term::symbol(if every is [_] then "scenario" else string::concat(["path ", k + 1])),
    model,
    proc()(Script(
      Progress(actions(path), #{}),
      proc(store, progress)(moves(steps(), store, progress, permutes)),
      rs(left)(Progress(left, _) = list::length(left)),
      proc(store, constraint, progress)(explanation(steps(), path, store, constraint, progress, solver)),
    )),
  ))), warnings, solver, options)
);

require_constants := rs(alternatives, item, scope)(
  require_constants(choice(alternatives), scope) =
    for inner in list::concat(alternatives) do require_constants(inner, scope),
  require_constants(item, scope) = for part in term::args(item) do (
    let (_, arguments) := checker::split(part);
    for argument in arguments do checker::constant(argument, scope)
  ),
);

// For each instance, `(protocol, transition, the ways through its process)`.
with_paths := proc(model)(list::flat_map(map::at(model, Protocols), proc(protocol)(
  list::map(transition::instances(protocol, true), proc(step)(
    let (Protocol(_, _, _, _, process, _), Instance(_, arguments)) := (protocol, transition::label_of(step));
    let (events, _) := lower::events(process, transition::scene_of(protocol, arguments, {}, false));
    (protocol, step, paths(events))
  ))
)));

moves := proc(steps, store, progress, permutes)(list::flat_map(steps, proc(entry)(
  let ((_, step, ways), Progress(left, _)) := (entry, progress);
  if substitute(transition::fires(step), store) == false then return [];
  list::flat_map(ways, proc(way)(list::filter_map(taken(actions(way), store, progress, true, permutes), rs(p, later)(
    way == [] | ~(later is Progress($left, _)) -> (p, later) = some((restricted(step, p), false, later)),
    _ = none,
  ))))
)));

// The ways to account for a list of actions, each as `(condition, progress)`. The progress holds the actions left in
// the chart, and those put off until after its end.
taken := proc(pending, store, progress, condition, permutes)(
  let Progress(left, postponed) := progress;
  if pending == [] | left == [] then return [(condition, progress)];
  let [(kind, event), ..rest] := pending;
  let (found, passed, later) := ([], [], left);
  while later is [?candidate, ..?more] do (
    let (other_kind, other) := candidate;
    let agree := if other_kind == kind then same(event, other) else false;
    if substitute(agree, store) != false & list::all(passed, proc(b)(permutes(visible(candidate), visible(b))))
        & list::all(set::to_list(postponed), proc(a)(permutes(a, visible(candidate)))) then
      found := found
        ++ taken(rest, store, Progress(list::reverse(passed) ++ more, postponed), and(condition, agree), permutes);
    passed := [candidate, ..passed];
    later := more
  );
  let own := trace::event_with(event, proc(e)(substitute(e, store)));
  let is_placed := list::all(term::args(own), rs(indices)(Agent(_, indices, _) = is_value(indices), _ = true));
  if is_placed & list::all(left, proc(b)(permutes(visible((kind, own)), visible(b)))) then
    found ++ taken(rest, store, Progress(left, set::add(postponed, visible((kind, own)))), condition, permutes)
  else found
);

explanation := proc(steps, path, store, constraint, progress, solver)(
  let Progress(left, _) := progress;
  let [(_, wanted), .._] := left;
  let reasons := list::flat_map(steps, proc(entry)(
    let (protocol, step, ways) := entry;
    let Instance(_, arguments) := transition::label_of(step);
    list::filter_map(list::unique(list::concat(ways)), proc(event)(
      let given := and(constraint, substitute(same(event, wanted), store));
      if ~satisfiable(solver, given) then return none;
      let known := assume({}, given);
      let values := list::map(arguments, proc(x)(map::get_or(known, x, x)));
      case obstacle(protocol, values, store, given, solver) of (
        some(?why) = some(why),
        none = (
          let Protocol(name, _, _, _, process, _) := protocol;
          let scene := transition::scene_of(protocol, values, store, false);
          let (events, _) := lower::events(process, scene);
          some(
            show::call(name, values) ++ " is enabled, but the chart does not go on as its process does: "
              ++ show::events(events)
          )
        ),
      )
    ))
  ));
  let heading := string::concat(["it stops at event ", position(path, left), ", ", show::event(wanted)]);
  [heading, ..if reasons == [] then ["no protocol has this event here"] else list::unique(reasons)]
);

// The number of the first event that is left. Equal actions are taken in order, so those left are the last of them.
position := proc(path, left)(
  let [first, .._] := left;
  let places := list::filter(list::enumerate(path), rs(event)((_, event) = first is (_, $event)));
  let (k, _) := list::get(list::reverse(places), list::length(list::filter(left, proc(a)(a == first))) - 1);
  k + 1
);

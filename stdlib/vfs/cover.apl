// Traces as test cases: a small set that covers the protocols, or one that follows a guide.
strict;
marks Model, Rules, Roots, Test, Merger, Realise, IsSymbolic, Doubts, Properties, Scope, Instance, Failed;
marks Job, Route, Leg, Suite, GaveUp, Everything, Note, Branch, Bool, Value, rejected;
marks protocols, pairs, goals, transitions, goal, cover, depth, tree;
import "../report/text.apl"::{counted};
import "formula.apl"::{is_value};
import "reader.apl"::{expressions, without_places};
import "checker.apl" as checker;
import "scope.apl" as scopes;
import "model.apl"::{protocol_named, protocol_names};
import "lower.apl" as lower;
import "transition.apl"::{argument_lists};
import "trace.apl" as trace;
import "engine.apl" as engines;
import "limits.apl"::{LEFT_OUT, affordable};
import "show.apl" as show;

roots_of := proc(engine)(
  let found := array::new(0, 0);
  map::at(engine, Roots)(proc(state)(array::push(found, state)));
  if array::size(found) == 0 & table::size(map::at(engine, Doubts)) == 0 then
    raise(rejected("no state satisfies `init`"));
  array::to_list(found)
);

// Walks breadth-first from the origins, and offers each step to `visit(tag, state, label, target, route)`, until that
// gives `true` or `most` states have been left. `route()` is `Route(origin, steps, last state, tag)` for the way to the
// step's end. The tag is a memory of the way, which `advance(tag, label)` updates. An origin is offered as a step with
// the label `none`. Each walk starts afresh, since a symbolic state that an earlier one covers may not allow all that
// the earlier one does. `offered` keeps, for a state at which a walk ended, the steps from that one on.
walk := proc(engine, origins, first_tag, advance, most_steps, most, offered, visit)(
  let (seen, mergers, next) := (table::new(), rules::memo(proc(_)(map::at(engine, Merger)())), 0);
  let route := proc(node, steps, last, tag)(
    while table::value_at(seen, node) is (?previous, ?step, _) & previous >= 0 do (
      steps := [step, ..steps];
      node := previous
    );
    let (origin, _) := table::key_at(seen, node);
    Route(origin, steps, last, tag)
  );
  let discover := proc(state, tag, way)(
    if ~(mergers(tag) is some(?merge) & merge(state) != state) then table::insert(seen, (state, tag), way)
  );
  let steps_from := proc(state)(
    list::filter(summands(ndcs(state, map::at(engine, Rules))), proc(step)(~(step is _.Failed)))
  );
  for state in origins do (
    if visit(first_tag, state, none, state, proc()(Route(state, [], state, first_tag))) then return ();
    discover(state, first_tag, (-1, none, 0))
  );
  while next < table::size(seen) & next != most do (
    let ((state, tag), (_, _, length)) := (table::key_at(seen, next), table::value_at(seen, next));
    if length == most_steps then (if most == none then table::put(map::at(engine, Doubts), depth, true); return ());
    let every := if table::has(offered, (state, tag)) then none else steps_from(state);
    let pending := table::get_or(offered, (state, tag), every);
    while pending is [?label . ?target, ..?rest] do (
      if visit(tag, state, label, target, proc()(route(next, [label.target], target, advance(tag, label)))) then
        return table::put(offered, (state, tag), pending);
      pending := rest
    );
    for label.target in (if every == none then steps_from(state) else every) do
      discover(target, advance(tag, label), (next, label.target, length + 1));
    next := next + 1;
    if next % 1024 == 0 then io::progress(counted(next, "state"))
  )
);

name_of := rs(name)(Instance(name, _) = name);

goals_of := proc(model)(list::filter_map(map::at(model, Properties), rs(name, p)(
  (goal, name, p) = some((name, lower::meaning(p))),
  _               = none,
)));

// `some(all the items to cover)`, or `none` if only the search can tell.
universe := proc(model, kind)(case kind of (
  protocols   = some(protocol_names(model)),
  pairs       = some(list::product([protocol_names(model), protocol_names(model)])),
  goals       = some(list::filter_map(map::at(model, Properties), rs(name)((goal, name, _) = some(name), _ = none))),
  transitions = none,
));

// The function from a step to the items that it covers.
criterion := proc(engine, kind)(
  case kind of (
    protocols = proc(_, _, label, _)(if label == none then [] else [name_of(label)]),
    pairs = proc(last, _, label, _)(if label != none & last is some(?name) then [[name, name_of(label)]] else []),
    goals = (
      let tests := list::map(goals_of(map::at(engine, Model)), rs(name, p)(
        (name, p) = (name, map::at(engine, Test)(p)),
      ));
      proc(_, _, _, target)(
        list::filter_map(tests, rs(name, holds)((name, holds) = if holds(target) then some(name) else none))
      )
    ),
    transitions = (
      let class := case map::at(engine, Merger)() of (some(?merge) = merge, none = proc(state)(state));
      proc(_, state, label, target)(if label == none then [] else [(class(state), label, class(target))])
    ),
  )
);

// A trace goes on only to what is found within so many states, since the rest may be out of its reach for ever.
NEARBY := {false: 10000, true: 200};

/// The job (limits.apl) that gives `Suite(traces, how many items they cover, the items missed, some(why the search was
/// cut short) or none)`. Each trace goes on to the nearest item not yet covered for as long as there is one nearby; for
/// a tree, each is a shortest one.
export covering := proc(model, options)(
  let (kind, kept) := (map::get_or(options, cover, protocols), array::new(1, none));
  let work := proc(engine)(
    let runs := array::new(0, 0);
    array::set(kept, 0, (engine, runs));
    search(engine, options, runs)
  );
  Job(proc()(engines::using(model, options, work)), proc(limit)(
    let (traces, covered, doubt) := realised(model, array::get(kept, 0), limit);
    let every := universe(model, kind);
    let missed := list::map(list::filter(items_of(every), proc(item)(~table::has(covered, item))), proc(item)(
      if is_list(item) then string::join(list::map(item, term::name), " then ") else term::name(item)
    ));
    Suite(traces, table::size(covered), missed, if every != none & missed == [] then none else doubt)
  ))
);

items_of := rs(items)(some(items) = items, none = []);

// Adds to `runs` one `(origin, condition at its end, array of Leg(steps, items that they gain))` for each trace.
search := proc(engine, options, runs)(
  let (model, kind, covered) := (map::at(engine, Model), map::get_or(options, cover, protocols), table::new());
  let (items, bound, offered) := (criterion(engine, kind), map::get_or(options, depth, -1), table::new());
  let total := if universe(model, kind) is some(?every) then list::length(every) else -1;
  let fresh := proc(tag, state, label, target)(
    list::filter(items(tag, state, label, target), proc(x)(~table::has(covered, x)))
  );
  let advance := proc(_, label)(if kind == pairs then some(name_of(label)) else none);
  let take := proc(legs, steps, gained)(
    array::push(legs, Leg(steps, gained));
    for item in gained do table::put(covered, item, true)
  );
  let extend := proc(legs, last, tag, used)(
    let found := array::new(1, none);
    if table::size(covered) != total then
      walk(engine, [last], tag, advance, if bound < 0 then bound else bound - used,
        map::at(NEARBY, map::at(engine, IsSymbolic)), offered, proc(at, state, label, target, route)(
          fresh(at, state, label, target) is ?gained & gained != [] & (array::set(found, 0, (route(), gained)); true)
        ));
    if array::get(found, 0) is (Route(_, ?steps, ?further, ?later), ?gained) then (
      take(legs, steps, gained);
      extend(legs, further, later, used + list::length(steps))
    )
  );
  // A symbolic state only may satisfy a goal, and going on from it could leave the valuations that do.
  let one_goal := kind == goals & map::at(engine, IsSymbolic);
  guarded(engine, proc()(
    let roots := roots_of(engine);
    if total == 0 then return ();
    walk(engine, roots, none, advance, bound, none, table::new(), proc(at, state, label, target, route)(
      while fresh(at, state, label, target) is [?first, ..?others] do (
        let (Route(origin, steps, last, tag), legs) := (route(), array::new(0, 0));
        array::push(runs, (origin, if one_goal then map::at(map::from_list(goals_of(model)), first) else true, legs));
        take(legs, steps, if one_goal then [first] else [first, ..others]);
        if ~one_goal & ~map::get_or(options, tree, false) then extend(legs, last, tag, list::length(steps))
      );
      table::size(covered) == total
    ))
  ))
);

guarded := proc(engine, work)(try work() catch (GaveUp(?why) = table::put(map::at(engine, Doubts), Everything, why)));

// `(traces, a table of the items that they cover, some(why there may be more) or none)` from `(engine, runs)`.
realised := proc(model, kept, limit)(
  let (traces, covered) := (array::new(0, 0), table::new());
  if kept == none then return ([], covered, limit);
  let (engine, runs) := kept;
  let doubts := map::at(engine, Doubts);
  let length_of := proc(legs)(
    list::sum(list::map(array::to_list(legs), rs(steps)(Leg(steps, _) = list::length(steps))))
  );
  let left := affordable(model, list::sum(list::map(array::to_list(runs), rs(legs)((_, _, legs) = length_of(legs)))));
  for (origin, condition, legs) in runs do (
    let shown := [];
    for Leg(steps, gained) in legs do (
      left := left - list::length(steps);
      if left >= 0 then shown := [(steps, gained), ..shown] else table::put(doubts, Everything, LEFT_OUT)
    );
    if shown != [] then guarded(engine, proc()(
      let path := list::flat_map(list::reverse(shown), rs(steps)((steps, _) = steps));
      array::push(traces, map::at(engine, Realise)(origin, path, condition));
      for (_, gained) in shown do for item in gained do table::put(covered, item, true)
    ))
  );
  (array::to_list(traces), covered, case (limit, list::find(table::values(doubts), is_string)) of (
    (some(?why), _) = some(why),
    (_, some(?why)) = some(why),
    _               = if table::has(doubts, depth) then some("the search stopped at the depth bound") else none,
  ))
);

/// The job that gives the `Suite` of a shortest trace in which the items of a guide occur in order, with any steps
/// between them. An item is a protocol, with or without arguments, where `_` is any value. The last may be a goal or a
/// formula.
export guided := proc(model, guide, options)(
  let (written, kept) := (expressions(guide), array::new(1, none));
  let (last, _) := checker::split(list::last(written));
  let (patterns, condition) := if list::contains(protocol_names(model), last) then (written, true)
    else (list::take(written, list::length(written) - 1), final_condition(model, list::last(written)));
  let advance := rs(pattern, rest, label)(
    matches(pattern, label) -> ([pattern, ..rest], label) = rest,
    (rest, _) = rest,
  );
  let (steps, bound) := (list::map(patterns, proc(e)(step_pattern(model, e))), map::get_or(options, depth, -1));
  let work := proc(engine)(
    let (holds, runs) := (map::at(engine, Test)(condition), array::new(0, 0));
    array::set(kept, 0, (engine, runs));
    guarded(engine, proc()(
      walk(engine, roots_of(engine), steps, advance, bound, none, table::new(), proc(left, _, label, target, route)(
        if advance(left, label) == [] & holds(target) & route() is Route(?origin, ?path, _, _) then
          array::push(runs, (origin, condition, array::from_list([Leg(path, [])])));
        array::size(runs) == 1
      ))
    ))
  );
  Job(proc()(engines::using(model, options, work)), proc(limit)(case realised(model, array::get(kept, 0), limit) of (
    ([], _, ?doubt) = Suite([], 0, [guide], doubt),
    (?traces, _, _) = Suite(traces, 1, [], none),
  )))
);

final_condition := proc(model, e)(
  let scope := map::at(model, Scope);
  case map::get(map::from_list(goals_of(model)), without_places(e)) of (
    some(?p) = p,
    none = (
      let (name, _) := checker::split(e);
      if is_symbol(name) & ~map::has(scope, Value(name))
          & parse::suggest(term::name(name), list::map(protocol_names(model), term::name)) != none
      then protocol_named(model, name, scopes::at(scope, e));
      lower::meaning(checker::typed(e, Bool, scope))
    ),
  )
);

step_pattern := proc(model, e)(
  let ((name, arguments), scope) := (checker::split(e), scopes::at(map::at(model, Scope), e));
  if ~is_symbol(name) then scopes::complain(scope, ["only the last item of a guide can be a formula"], []);
  let protocol := protocol_named(model, name, scope);
  let [sample, .._] := argument_lists(protocol, false);
  if arguments != [] then checker::require_count(name, arguments, list::length(sample), scope);
  Instance(name, list::map(list::zip(arguments, sample), rs(argument, value)(
    without_places(argument) == `_` -> (argument, _) = Everything,
    is_value(value) -> (argument, value) = checker::constant(argument, scope),
    (argument, _) = scopes::complain(
      scopes::at(scope, argument), ["this parameter has too many values for a guide to name one"], ["write `_`"],
    ),
  )))
);

matches := rs(name, wanted, given)(
  matches(Instance(name, wanted), Instance(name, given)) =
    list::all(list::zip(wanted, given), rs(a, b)((a, b) = a == Everything | a == b)),
  matches(_, _) = false,
);

/// One chart for several traces, which branches where they part.
export merged := proc(model, runs)(
  let steps := proc(run)(list::map(trace::with_sources(run), rs(label, now)(
    (label, now, _) = [Note(show::expression(label)), ..trace::events(model, label, now)],
  )));
  branching(list::map(runs, steps))
);

branching := proc(paths)(
  let groups := list::group_by(list::filter(paths, proc(path)(path != [])), rs(first)([first, .._] = first));
  let continued := rs(first, members)(
    (first, members) = first ++ branching(list::map(members, proc(path)(list::drop(path, 1)))),
  );
  case list::map(groups, continued) of (
    []            = [],
    [?only]       = only,
    ?alternatives = [Branch(alternatives)],
  )
);

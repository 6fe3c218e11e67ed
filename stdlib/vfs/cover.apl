// Traces as test cases: a small set that covers the protocols, or one that follows a guide.
strict;
marks Model, Rules, Roots, Test, Merger, Realise, IsSymbolic, Doubts, Properties, Scope, Instance, Failed;
marks Route, Suite, GaveUp, Everything, Note, Branch, Bool, Value, rejected;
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
import "check.apl"::{limited};
import "show.apl" as show;

roots_of := proc(engine)(
  let found := array::new(0, 0);
  map::at(engine, Roots)(proc(state)(array::push(found, state)));
  if array::size(found) == 0 & table::size(map::at(engine, Doubts)) == 0 then
    raise(rejected("no state satisfies `init`"));
  array::to_list(found)
);

// The shortest way from one of the origins to a step that is `wanted(tag, state, label, target)`, as
// `some(Route(origin, steps, last state, tag))`. The tag is a memory of the way, which `advance(tag, label)` updates.
// An origin is offered as a step with the label `none`. Each call starts afresh, since a symbolic state that an earlier
// one covers may not allow all that the earlier one does.
nearest := proc(engine, origins, first_tag, advance, wanted, most_steps)(
  let (seen, mergers, next) := (table::new(), rules::memo(proc(_)(map::at(engine, Merger)())), 0);
  let route := proc(node, steps, last, tag)(
    while table::value_at(seen, node) is (?previous, ?step, _) & previous >= 0 do (
      steps := [step, ..steps];
      node := previous
    );
    let (origin, _) := table::key_at(seen, node);
    some(Route(origin, steps, last, tag))
  );
  let discover := proc(state, tag, way)(
    if ~(mergers(tag) is some(?merge) & merge(state) != state) then table::insert(seen, (state, tag), way)
  );
  for state in origins do (
    if wanted(first_tag, state, none, state) then return some(Route(state, [], state, first_tag));
    discover(state, first_tag, (-1, none, 0))
  );
  while next < table::size(seen) do (
    let ((state, tag), (_, _, length)) := (table::key_at(seen, next), table::value_at(seen, next));
    if length == most_steps then (table::put(map::at(engine, Doubts), depth, true); return none);
    for label.target in summands(ndcs(state, map::at(engine, Rules))) do if target != Failed then (
      if wanted(tag, state, label, target) then return route(next, [label.target], target, advance(tag, label));
      discover(target, advance(tag, label), (next, label.target, length + 1))
    );
    next := next + 1;
    if next % 1024 == 0 then io::progress(counted(next, "state"))
  );
  none
);

name_of := rs(name)(Instance(name, _) = name);

goals_of := proc(model)(list::filter_map(map::at(model, Properties), rs(name, p)(
  (goal, name, p) = some((name, lower::meaning(p))),
  _               = none,
)));

// `(some(all the items) or none, the function from a step to the items that it covers)`.
criterion := proc(engine, kind)(
  let (model, names) := (map::at(engine, Model), protocol_names(map::at(engine, Model)));
  case kind of (
    protocols = (some(names), proc(_, _, label, _)(if label == none then [] else [name_of(label)])),
    pairs = (some(list::product([names, names])), proc(last, _, label, _)(
      if label != none & last is some(?name) then [[name, name_of(label)]] else []
    )),
    goals = (
      let tests := list::map(goals_of(model), rs(name, p)((name, p) = (name, map::at(engine, Test)(p))));
      (some(map::keys(map::from_list(tests))), proc(_, _, _, target)(
        list::filter_map(tests, rs(name, holds)((name, holds) = if holds(target) then some(name) else none))
      ))
    ),
    transitions = (
      let class := case map::at(engine, Merger)() of (some(?merge) = merge, none = proc(state)(state));
      (none, proc(_, state, label, target)(if label == none then [] else [(class(state), label, class(target))]))
    ),
  )
);

/// `Suite(traces, how many items they cover, the items missed, some(why the search was cut short) or none)`. Each trace
/// goes on to the nearest item not yet covered for as long as there is one; for a tree, each is a shortest one.
export covering := proc(model, options)(
  let (engine, kind) := (engines::new(model, options), map::get_or(options, cover, protocols));
  let ((universe, items), covered, runs) := (criterion(engine, kind), table::new(), array::new(0, 0));
  let fresh := proc(tag, state, label, target)(
    list::filter(items(tag, state, label, target), proc(x)(~table::has(covered, x)))
  );
  let missing := proc()(if universe is some(?every) then list::filter(every, proc(x)(~table::has(covered, x))) else []);
  let bound := map::get_or(options, depth, -1);
  let onwards := proc(origins, tag, used)(
    if universe != none & missing() == [] then return none;
    let gained := array::new(1, []);
    let found := nearest(engine, origins, tag, proc(_, label)(if kind == pairs then some(name_of(label)) else none),
      proc(last, state, label, target)(
        array::set(gained, 0, fresh(last, state, label, target));
        array::get(gained, 0) != []
      ),
      if bound < 0 then bound else bound - used);
    if found is some(?route) then some((route, array::get(gained, 0))) else none
  );
  // A symbolic state only may satisfy a goal, and going on from it could leave the valuations that do.
  let one_goal := kind == goals & map::at(engine, IsSymbolic);
  let kept := array::new(1, 0);
  let limit := guarded(engine, proc()(
    let roots := roots_of(engine);
    while onwards(roots, none, 0) is some((Route(?origin, ?steps, ?last, ?tag), ?gained)) do (
      let path := list::reverse(steps);
      for item in (if one_goal then list::take(gained, 1) else gained) do table::put(covered, item, true);
      while ~one_goal & ~map::get_or(options, tree, false)
          & onwards([last], tag, list::length(path)) is some((Route(_, ?more, ?further, ?later), ?also)) do (
        for item in also do table::put(covered, item, true);
        path := list::reverse(more) ++ path;
        last := further;
        tag := later
      );
      let condition := if one_goal then map::at(map::from_list(goals_of(model)), list::get(gained, 0)) else true;
      array::push(runs, map::at(engine, Realise)(origin, list::reverse(path), condition));
      array::set(kept, 0, table::size(covered))
    )
  ));
  for item in list::drop(table::keys(covered), array::get(kept, 0)) do table::remove(covered, item);
  let missed := list::map(missing(), proc(item)(
    if is_list(item) then string::join(list::map(item, term::name), " then ") else term::name(item)
  ));
  Suite(array::to_list(runs), table::size(covered), missed, if universe != none & missed == [] then none else limit)
);

// Does the work, and gives `some(why)` if a limit, the depth bound or the solver kept it from being complete.
guarded := proc(engine, work)(
  let doubts := map::at(engine, Doubts);
  let limit := limited(proc()(try work() catch (GaveUp(?why) = table::put(doubts, Everything, why))));
  case (limit, list::find(table::values(doubts), is_string)) of (
    (some(?why), _) = some(why),
    (_, some(?why)) = some(why),
    _               = if table::has(doubts, depth) then some("the search stopped at the depth bound") else none,
  )
);

/// The `Suite` of a shortest trace in which the items of a guide occur in order, with any steps between them. An item
/// is a protocol, with or without arguments, where `_` is any value. The last may be a goal or a formula.
export guided := proc(model, guide, options)(
  let (engine, written) := (engines::new(model, options), expressions(guide));
  let (last, _) := checker::split(list::last(written));
  let (patterns, condition) := if list::contains(protocol_names(model), last) then (written, true)
    else (list::take(written, list::length(written) - 1), final_condition(model, list::last(written)));
  let (holds, runs) := (map::at(engine, Test)(condition), array::new(0, 0));
  let advance := rs(pattern, rest, label)(
    matches(pattern, label) -> ([pattern, ..rest], label) = rest,
    (rest, _) = rest,
  );
  let (steps, bound) := (list::map(patterns, proc(e)(step_pattern(model, e))), map::get_or(options, depth, -1));
  let limit := guarded(engine, proc()(
    let done := proc(left, _, label, target)(advance(left, label) == [] & holds(target));
    if nearest(engine, roots_of(engine), steps, advance, done, bound) is some(Route(?origin, ?path, _, _)) then
      array::push(runs, map::at(engine, Realise)(origin, path, condition))
  ));
  if array::size(runs) == 1 then Suite(array::to_list(runs), 1, [], none) else Suite([], 0, [guide], limit)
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

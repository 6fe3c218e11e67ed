// Explores a model and answers its questions: deadlock, range, safety and goals.
//
// A report is `Report(figures, results, warnings)`, where the figures are pairs `(name, value)`. A result is
// `Result(kind, name, verdict, some(why it is unknown) or none, findings)`, and a finding is
// `Finding(lines of text, trace, further events for its chart, further fields for JSON)`.
strict;
marks Report, Result, Finding, Question, Findings, Fired, Enough, Trace, Failure, Instance, GaveUp, Everything;
marks Model, Solver, Doubts, Stuck, Store, IsSymbolic, Engine, Initial, Final, Properties, Withheld, rejected, object;
marks deadlock, range, safety, goal, holds, fails, unknown, done, search, identity, depth;
marks Check, steps, time, memory, interrupt;
import "../report/text.apl"::{counted};
import "formula.apl"::{and, not};
import "formula.apl" as formula;
import "lower.apl" as lower;
import "model.apl"::{protocol_names};
import "solver.apl" as solving;
import "trace.apl" as trace;
import "engine.apl" as engines;
import "space.apl" as spaces;
import "search.apl" as searches;
import "show.apl" as show;

// So many blocked instances of one protocol are written out.
MOST_BLOCKED := 6;

/// What a search asks of the states of an engine, as space.apl describes it.
export questions := proc(engine)(
  let (model, stuck, scene) := (map::at(engine, Model), map::at(engine, Stuck), lower::context({}, {}, false));
  let (final, properties) := (map::at(model, Final), map::at(model, Properties));
  [
    Question(deadlock, deadlock, and(stuck, not(lower::holds(final, scene))), true),
    Question(range, range, and(stuck, lower::undefined(final, scene)), true),
    Question(range, range, formula::any(list::map(properties, rs(p)((_, _, p) = lower::undefined(p, scene)))), false),
    ..list::map(properties, rs(name, p)(
      (safety, name, p) = Question(safety, name, not(lower::holds(p, scene)), false),
      (goal, name, p)   = Question(goal, name, lower::holds(p, scene), false),
    )),
  ]
);

/// `some(why)` if a limit or Ctrl-C cut the work short, or else `none`.
export limited := proc(work)(
  let outcome := system::within_limits(work);
  io::progress("");
  if outcome is done(_) then none else limit_reached()
);

/// `some(why)` if that has happened in this run, or else `none`.
export limit_reached := proc()(case system::stopped() of (
  none            = none,
  some(interrupt) = some("interrupted"),
  some(steps)     = some("stopped by --max-steps"),
  some(time)      = some("stopped by --timeout"),
  some(memory)    = some("stopped by --max-memory"),
));

/// `(space, some(why the search is incomplete) or none)` after the search that the options name.
export explore := proc(model, options)(
  let engine := engines::new(model, options);
  let key := if map::get(options, identity) is some(?class) then some(proc(state)(class(reader(engine, state))))
    else none;
  let space := spaces::new(engine, questions(engine), options, key);
  let strategy := map::get_or(options, search, searches::breadth_first);
  let cause := array::new(1, none);
  let limit := limited(proc()(
    try (spaces::start(space); map::get_or(searches::BY_NAME, strategy, strategy)(space)) catch (
      Enough       = array::set(cause, 0, some("stopped at the first failure")),
      GaveUp(?why) = array::set(cause, 0, some(why)),
    )
  ));
  let doubt := table::get(map::at(engine, Doubts), Everything);
  let unfinished := if spaces::is_complete(space) then none
    else if map::get(options, depth) is some(?bound) then some(string::concat(["the search stopped at depth ", bound]))
    else some("the search left states out");
  (space, list::fold([unfinished, doubt, array::get(cause, 0), limit], none, proc(so_far, why)(
    if why == none then so_far else why
  )))
);

/// The function that gives the value in a state of an expression, which is a term or a text.
export reader := proc(engine, state)(
  let scene := lower::context({}, map::at(engine, Store)(state), false);
  proc(e)(case lower::lowered(map::at(engine, Check)(e), scene) of (
    (_, true)   = system::fail("`", e, "` is undefined in this state"),
    (?value, _) = value,
  ))
);

/// The report on an explored space.
export report := proc(space, incomplete)(
  let engine := map::at(space, Engine);
  let (model, doubts) := (map::at(engine, Model), map::at(engine, Doubts));
  let (states, transitions) := spaces::counts(space);
  let at_start := undefined_init(model, map::at(engine, Solver), doubts);
  if spaces::size(space) == 0 & incomplete == none & at_start == [] then raise(rejected("no state satisfies `init`"));
  let groups := list::group_by(questions(engine), rs(kind, name)(Question(kind, name, _, _) = (kind, name)));
  let results := list::map(groups, proc(group)(
    let ((kind, name), asked) := group;
    let own_doubts := list::filter_map([name, ..list::map(asked, rs(p)(Question(_, _, p, _) = p))], proc(key)(
      table::get(doubts, key)
    ));
    if kind == range & at_start != [] then Result(kind, name, fails, none, at_start)
    else result(space, kind, name, if incomplete == none & own_doubts is [?why, .._] then some(why) else incomplete)
  ));
  let idle := list::filter(protocol_names(model), proc(name)(~table::has(map::at(space, Fired), name)));
  let where := if incomplete == none then " never fires" else " does not fire in the states explored";
  Report(
    [("engine", if map::at(engine, IsSymbolic) then "symbolic" else "concrete"), ("states", states),
      ("transitions", transitions), ("complete", incomplete == none), ("never_fired", idle)],
    results,
    list::map(idle, proc(name)("protocol " ++ term::name(name) ++ where)) ++
      if table::has(doubts, Withheld) then ["--must left out steps that only some valuations of a state allow"] else [],
  )
);

undefined_init := proc(model, solver, doubts)(
  let (given, init) := (lower::initial_store(model), map::at(model, Initial));
  try case solving::solution(solver, lower::undefined(init, lower::context({}, given, false))) of (
    none = [],
    some(?values) = (
      let start := valuation(model, map::merge(values, given));
      let some(why) := trace::why_undefined(init, start, solver);
      [Finding(["`init` is undefined: " ++ why], Trace(start, []), [], [])]
    ),
  ) catch (GaveUp(?why) = (table::put(doubts, range, why); []))
);

/// The valuation of all the cells under a solution.
export valuation := proc(model, values)(
  map::from_list(list::map(lower::all_cells(model), proc(cell)((cell, solving::value_under(values, cell)))))
);

result := proc(space, kind, name, doubt)(
  let engine := map::at(space, Engine);
  case (table::get(map::at(space, Findings), name), doubt) of (
    (some(?found), _) = try (
      let finding := explained(
        map::at(engine, Model), map::at(engine, Solver), kind, name, spaces::trace_of(space, found),
      );
      Result(kind, name, if kind == goal then holds else fails, none, [finding])
    ) catch (GaveUp(?why) = Result(kind, name, unknown, some(why), [])),
    (none, none) = Result(kind, name, if kind == goal then fails else holds, none, []),
    _            = Result(kind, name, unknown, doubt, []),
  )
);

/// The line that says why a safety property is false in a valuation.
export violation := proc(p, valuation, solver)(
  case trace::false_conjunct(p, lower::context({}, valuation, false), true, solver) of (
    trace::why_undefined(p, valuation, solver) is some(?why) -> _ = "undefined: " ++ why,
    some((_, ?text)) = "false: " ++ text,
    none             = raise(GaveUp("a state was found that could not be confirmed")),
  )
);

/// The finding for a trace that answers a question.
export explained := proc(model, solver, kind, name, run)(
  let (Trace(_, taken), last, properties) := (run, trace::last_valuation(run), map::at(model, Properties));
  case kind of (
    goal = Finding([], run, [], []),
    safety = (
      let some((_, _, p)) := list::find(properties, proc(property)(property is (_, $name, _)));
      Finding([violation(p, last, solver)], run, [], [])
    ),
    taken != [] & list::last(taken) is (_, Failure(_)) -> range = Finding([], run, [], []),
    range = Finding(list::take(list::filter_map(properties ++ [(range, 'final, map::at(model, Final))], rs(title, p)(
      trace::why_undefined(p, last, solver) is some(?why) -> (_, title, p) =
        some(term::name(title) ++ " is undefined: " ++ why),
      _ = none,
    )), 1), run, [], []),
    deadlock = (
      let blocked := trace::blocked(model, last, solver);
      let entries := list::map(list::concat(blocked), rs(label, text)(
        label is Instance(?protocol, _) -> (label, text) =
          object([("protocol", protocol), ("instance", show::expression(label)), ("conjunct", text)]),
      ));
      let hint := if map::at(model, Final) == false then ["if it may stop here, a `final` formula says so"] else [];
      Finding(list::flat_map(blocked, blocked_lines) ++ hint, run, [], [("blocked", entries)])
    ),
  )
);

blocked_lines := proc(instances)(
  let shown := list::map(list::take(instances, MOST_BLOCKED), rs(label, text)(
    (label, text) = show::expression(label) ++ " needs " ++ text,
  ));
  let rest := list::drop(instances, MOST_BLOCKED);
  if rest is [(Instance(?name, _), _), .._] then
    shown ++ [counted(list::length(rest), "more instance") ++ " of " ++ term::name(name) ++ " cannot fire either"]
  else shown
);

/// The report on a model.
export run := proc(model, options)(let (space, incomplete) := explore(model, options); report(space, incomplete));

// Explores a model and answers its questions: deadlock, range, safety and goals.
//
// A report is `Report(figures, results, warnings)`, where the figures are pairs `(name, value)`. A result is
// `Result(kind, name, verdict, some(why it is unknown) or none, findings)`, and a finding is
// `Finding(lines of text, trace, further events for its chart, further fields for JSON)`.
strict;
marks Report, Result, Finding, Question, Findings, Fired, Enough, Trace, Failure, Instance, GaveUp, Everything;
marks Model, Solver, Doubts, Stuck, Store, IsSymbolic, Engine, Initial, Final, Properties, Job, rejected, object;
marks deadlock, range, safety, goal, holds, fails, unknown, premise, search, identity, depth;
marks Check, Space, Questions, Cause, Start, Found;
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
import "vacuity.apl" as vacuity;
import "limits.apl"::{LEFT_OUT, affordable};
import "show.apl" as show;

// So many blocked instances of one protocol are written out.
MOST_BLOCKED := 6;

/// `(where a property is undefined, where `final` is)`.
export undefined_formulas := proc(model)(
  let undefined := proc(p)(lower::undefined(p, lower::context({}, {}, false)));
  let anywhere := list::map(map::at(model, Properties), rs(p)((_, _, p) = undefined(p)));
  (formula::any(anywhere), undefined(map::at(model, Final)))
);

/// What a search asks of the states of an engine, as space.apl describes it.
export questions := proc(engine)(
  let (model, stuck) := (map::at(engine, Model), map::at(engine, Stuck));
  let (anywhere, at_the_end) := undefined_formulas(model);
  [
    Question(deadlock, deadlock, and(stuck, not(lower::meaning(map::at(model, Final)))), true),
    Question(range, range, and(stuck, at_the_end), true),
    Question(range, range, anywhere, false),
    ..list::map(map::at(model, Properties), rs(name, p)(
      (safety, name, p) = Question(safety, name, not(lower::meaning(p)), false),
      (goal, name, p)   = Question(goal, name, lower::meaning(p), false),
    )),
  ]
);

/// The job (limits.apl) that gives the report of the search that the options name. The table `kept` gets the space,
/// under the key `Space`.
export job := proc(model, options, kept)(Job(
  proc()(engines::using(model, options, proc(engine)(explore(engine, options, kept)))),
  proc(limit)(report(model, options, kept, limit)),
));

explore := proc(engine, options, kept)(
  let (model, doubts) := (map::at(engine, Model), map::at(engine, Doubts));
  let key := if map::get(options, identity) is some(?class) then some(proc(state)(class(reader(engine, state))))
    else none;
  let asked := questions(engine) ++ list::map(vacuity::of_model(model), rs(name, p)(
    (name, p) = Question(premise, (name, p), lower::meaning(p), false),
  ));
  let space := spaces::new(engine, asked, options, key);
  let strategy := map::get_or(options, search, searches::breadth_first);
  table::put(kept, Questions, list::group_by(asked, rs(name)(Question(_, name, _, _) = name)));
  table::put(kept, Space, space);
  try table::put(kept, Start, undefined_init(model, map::at(engine, Solver))) catch (
    GaveUp(?why) = table::put(doubts, range, why),
  );
  try (spaces::start(space); map::get_or(searches::BY_NAME, strategy, strategy)(space)) catch (
    Enough       = table::put(kept, Cause, "stopped at the first failure"),
    GaveUp(?why) = table::put(kept, Cause, why),
  )
);

/// `some(why)` if the search of a job left states out, or else `none`.
export incompleteness := proc(options, kept, limit)(
  if limit != none then return limit;
  let some(space) := table::get(kept, Space);
  let doubt := table::get(map::at(map::at(space, Engine), Doubts), Everything);
  if table::has(kept, Cause) then table::get(kept, Cause)
  else if doubt != none | spaces::is_complete(space) then doubt
  else if map::get(options, depth) is some(?bound) then some(string::concat(["the search stopped at depth ", bound]))
  else some("the search left states out")
);

/// The function that gives the value in a state of an expression, which is a term or a text.
export reader := proc(engine, state)(
  let scene := lower::context({}, map::at(engine, Store)(state), false);
  proc(e)(case lower::lowered(map::at(engine, Check)(e), scene) of (
    (_, true)   = system::fail("`", e, "` is undefined in this state"),
    (?value, _) = value,
  ))
);

report := proc(model, options, kept, limit)(
  let checks := [(deadlock, deadlock), (range, range), ..list::map(map::at(model, Properties), rs(kind, name)(
    (kind, name, _) = (kind, name),
  ))];
  let figures := proc(is_symbolic, counts, is_complete, idle)([
    ("engine", if is_symbolic then "symbolic" else "concrete"), ("states", term::arg(counts, 0)),
    ("transitions", term::arg(counts, 1)), ("complete", is_complete), ("never_fired", idle),
  ]);
  if ~table::has(kept, Space) then return Report(
    figures(map::get_or(options, 'symbolic, false), (0, 0), false, protocol_names(model)),
    list::map(checks, rs(kind, name)((kind, name) = Result(kind, name, unknown, limit, []))), [],
  );
  let (some(space), incomplete) := (table::get(kept, Space), incompleteness(options, kept, limit));
  let (engine, at_start) := (map::at(space, Engine), table::get_or(kept, Start, []));
  if spaces::size(space) == 0 & incomplete == none & at_start == [] then raise(rejected("no state satisfies `init`"));
  let (doubts, asked) := (map::at(engine, Doubts), map::from_list(table::get_or(kept, Questions, [])));
  let doubt_about := proc(name)(
    let keys := [name, ..list::map(map::at(asked, name), rs(p)(Question(_, _, p, _) = p))];
    if list::filter_map(keys, proc(key)(table::get(doubts, key))) is [?why, .._] then some(why) else incomplete
  );
  let findings := map::at(space, Findings);
  let shares := math::max(table::size(findings), 1);
  let longest := affordable(model, shares * spaces::size(space)) / shares;
  let results := list::map(checks, rs(kind, name)(
    at_start != [] -> (range, _) = Result(range, range, fails, none, at_start),
    (kind, name) = result(space, kind, name, doubt_about(name), longest),
  ));
  let idle := list::filter(protocol_names(model), proc(name)(~table::has(map::at(space, Fired), name)));
  let where := if incomplete == none then " never fires" else " does not fire in the states explored";
  let vacuous := list::filter(vacuity::of_model(model), proc(pair)(
    ~table::has(findings, pair) & doubt_about(pair) == none & ~table::has(findings, term::arg(pair, 0))
  ));
  Report(figures(map::at(engine, IsSymbolic), spaces::counts(space), incomplete == none, idle), results, list::concat([
    list::map(idle, proc(name)("protocol " ++ term::name(name) ++ where)),
    list::map(vacuous, vacuity::warning),
    if map::has(options, identity) then [BY_IDENTITY] else [],
  ]))
);

BY_IDENTITY := "of the states with one `identity`, only the first was explored: what was not found is absent only if "
  ++ "they behave alike";

/// The findings, one or none, that `init` is undefined somewhere.
export undefined_init := proc(model, solver)(
  let (given, init) := (lower::initial_store(model), map::at(model, Initial));
  case solving::solution(solver, lower::undefined(init, lower::context({}, given, false))) of (
    none = [],
    some(?values) = (
      let start := valuation(model, map::merge(values, given));
      let some(why) := trace::why_undefined(init, start, solver);
      [Finding(["`init` is undefined: " ++ why], Trace(start, []), [], [])]
    ),
  )
);

/// The valuation of all the cells under a solution.
export valuation := proc(model, values)(
  map::from_list(list::map(lower::all_cells(model), proc(cell)((cell, solving::value_under(values, cell)))))
);

// A trace of more than `longest` steps is left out.
result := proc(space, kind, name, doubt, longest)(
  let engine := map::at(space, Engine);
  let (if_found, otherwise) := if kind == goal then (holds, fails) else (fails, holds);
  case (table::get(map::at(space, Findings), name), doubt) of (
    spaces::depth_of(space, node) > longest -> (some(Found(?node, _, _)), _) =
      Result(kind, name, if_found, some(LEFT_OUT), []),
    (some(?found), _) = try (
      let run := spaces::trace_of(space, found);
      Result(kind, name, if_found, none, [explained(map::at(engine, Model), map::at(engine, Solver), kind, name, run)])
    ) catch (GaveUp(?why) = Result(kind, name, unknown, some(why), [])),
    (none, none) = Result(kind, name, otherwise, none, []),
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

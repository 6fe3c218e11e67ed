// Reports (check.apl) and suites (cover.apl) as web pages.
strict;
marks Checked, Generated, stopped;
marks Report, Result, Finding, Suite, Trace, After, Failure, Instance, Answer, run, holds, fails, unknown, neutral;
import "../report/text.apl"::{counted};
import "../report/markup.apl"::{element, tag};
import "../report/parts.apl" as parts;
import "../report/trace.apl"::{stepper};
import "model.apl"::{protocol_names};
import "cover.apl"::{merged};
import "report.apl"::{has_witnesses, verdict_word, remark_on, opening_of, sizes};
import "suite.apl"::{exit_code};
import "trace.apl" as trace;
import "drawing.apl" as drawing;
import "show.apl" as show;

/// The text of a page. `incomplete` is `some(why)` if the work was cut short, or else `none`.
export page := rs(model, report, incomplete, suite, why, options)(
  page(Checked(model, report, incomplete), options) = of_report(model, report, incomplete, options),
  page(Generated(model, suite), options)            = of_suite(model, suite, options),
  page(stopped(why), options)                       = parts::unfinished("vfs", why, options),
);

// A trace to step through. `opening` names its first state, and the events `more` come after its last step.
shown := proc(model, taken, opening, more)(
  let (Trace(start, _), steps) := (taken, trace::with_sources(taken));
  let rows := [{'number: 0, 'action: opening, 'changes: changes(model, {}, start)}, ..list::map(list::enumerate(steps),
    rs(k, label, now, outcome)((k, (label, now, outcome)) = map::merge(
      {'number: k + 1, 'action: show::expression(label)},
      case outcome of (After(?next) = {'changes: changes(model, now, next)}, Failure(?why) = {'problem: why}),
    )))];
  let events := list::map(steps, rs(label, now)((label, now, _) = trace::events(model, label, now)));
  let [last, ..earlier] := list::reverse([[], ..events]);
  let plain := {'rows: rows, 'loop: none, 'noun: "step"};
  stepper(case drawing::strips(list::reverse([last ++ more, ..earlier])) of (
    none = plain,
    some((?lifelines, ?strips)) = map::merge(plain, {
      'lifelines: lifelines,
      'rows: list::map(list::zip(rows, strips), rs(row, strip)((row, strip) = map::put(row, 'chart, strip))),
    }),
  ))
);

changes := proc(model, before, after)(
  list::map(trace::changes(model, before, after) ++ trace::lapsed(before, after), rs(name, value)(
    (name, value) = (name, show::expression(value))
  ))
);

// A reader of "deadlock: holds" could take it either way.
CLAIMS := {'deadlock: "freedom from deadlock", 'range: "values in range"};

answer := proc(model, result)(
  let Result(kind, name, verdict, _, findings) := result;
  let evidence := list::map(findings, rs(lines, taken, more)(Finding(lines, taken, more, _) = (
    let both := [shown(model, taken, opening_of(result), more), parts::explanation(lines)];
    if has_witnesses(kind) then list::reverse(both) else both
  )));
  Answer(if kind == run & verdict == holds then neutral else verdict, verdict_word(result),
    if kind == name then "" else term::name(kind), map::get_or(CLAIMS, kind, term::name(name)),
    remark_on(result), evidence)
);

doubts_of := rs(why)(none = [], some(why) = [parts::capitalised(why) ++ "."]);

of_report := proc(model, report, incomplete, options)(
  let Report(figures, results, warnings) := report;
  let (known, answers) := (map::from_list(figures), list::map(results, proc(result)(answer(model, result))));
  let is_search := map::has(known, "states");
  parts::document(options, {
    'tool: "vfs", 'doubts: doubts_of(incomplete), 'warnings: warnings,
    'outcome: if results is [Result(run, _, holds, _, _)] then (neutral, "No failure in this one run")
      else parts::outcome(answers, "check", doubts_of(incomplete)),
    'figures: if is_search then sizes(known) else [],
  }, [parts::verdicts(answers), if is_search then firing(model, map::at(known, "never_fired"), incomplete) else []])
);

firing := proc(model, idle, incomplete)(
  let (names, is_idle) := (protocol_names(model), set::from_list(idle));
  let fired := list::filter(names, proc(name)(~set::has(is_idle, name)));
  parts::section("Coverage", [
    parts::meter(list::length(fired), list::length(names),
      counted(list::length(names), "protocol") ++ " fired in the states explored"),
    parts::chips(if incomplete == none then "never fire" else "not seen to fire", unknown, list::map(idle, term::name)),
    parts::chips("fired", neutral, list::map(fired, term::name)),
  ])
);

of_suite := proc(model, suite, options)(
  let Suite(runs, covered, missed, incomplete) := suite;
  let (kind, is_guided) := (term::name(map::get_or(options, 'cover, 'protocols)), map::has(options, 'guide));
  let (total, noun) := (covered + list::length(missed), string::slice(kind, 0, string::length(kind) - 1));
  let tone := case exit_code(suite, options) of (0 = if missed == [] then holds else neutral, 1 = fails, _ = unknown);
  // How many transitions there are is not known until all are covered.
  let has_total := ~is_guided & (kind != "transitions" | incomplete == none);
  let headline := if has_total then string::concat([covered, " of ", counted(total, noun), " covered"])
    else if ~is_guided then counted(covered, noun) ++ " covered"
    else if runs != [] then "A trace follows the guide"
    else if incomplete == none then "No trace follows the guide"
    else "No trace found";
  parts::document(options, {
    'tool: "vfs", 'outcome: (tone, headline ++ if incomplete == none then "" else " so far"),
    'doubts: doubts_of(incomplete),
    'figures: [(list::length(runs), "trace"), (list::length(list::flat_map(runs, names_in)), "step")],
  }, [
    if ~has_total then [] else [
      parts::meter(covered, total, counted(total, noun)),
      parts::chips("not covered", if tone == fails then fails else unknown, missed),
    ],
    usage(model, runs),
    if ~map::get_or(options, 'tree, false) then []
    else parts::section("Scenario", tag("div.sheet", drawing::picture(merged(model, runs), "scenario"))),
    list::map(list::enumerate(runs), rs(k, taken)((k, taken) = element("section", [("id", anchor(k))], [
      tag("h2", ["Trace ", k + 1]), shown(model, taken, "initially", []),
    ]))),
  ])
);

anchor := proc(k)(string::concat(["trace-", k + 1]));

names_in := rs(steps)(Trace(_, steps) = list::map(steps, rs(name)((Instance(name, _), _) = name)));

// How often each protocol occurs, and where.
usage := proc(model, runs)(
  let places := table::new();
  for (k, taken) in list::enumerate(runs) do for name in names_in(taken) do
    table::put(places, name, [k, ..table::get_or(places, name, [])]);
  parts::grid("counts", ["protocol", "steps", "in the traces"], list::map(protocol_names(model), proc(name)(
    let found := list::reverse(table::get_or(places, name, []));
    [tag("code", term::name(name)), list::length(found), list::map(list::unique(found), proc(k)(
      [element("a", [("href", "#" ++ anchor(k))], k + 1), " "]
    ))]
  )))
);

// Reports and suites as web pages.
strict;
marks Answer, run, neutral;
import "../report/text.apl"::{counted};
import "../report/markup.apl"::{element, tag};
import "../report/parts.apl" as parts;
import "../report/trace.apl"::{stepper};
import "../model/system.apl"::{Verdict};
import "checked.apl"::{Process};
import "translate.apl"::{Options, is_on};
import "run.apl"::{Run, Values, merged};
import "results.apl"::{Figures, Report, Result, Suite};
import "report.apl"::{has_witnesses, opening_of, remark_on, sizes, verdict_word};
import "suite.apl"::{exit_code, noun_of};
import "drawing.apl" as drawing;
import "show.apl" as show;

/// What a page shows: a report, a suite for the protocols with these names, or a limit that struck before either.
export sort Subject = checked(Report) | generated(Suite, List[Symbol]) | stopped(Symbol);

/// The text of a page.
export page: (Subject, Options) -> String := rs(report, suite, names, why, options)(
  page(checked(report), options)         = of_report(report, options),
  page(generated(suite, names), options) = of_suite(suite, names, options),
  page(stopped(why), options)            = parts::unfinished("vfs", why, options),
);

// A run to step through. `opening` names its first state, and the events `more` come after its last step.
shown := proc(Run{start, moves}, opening: String, more: Process)(
  let rows := [{'number: 0, 'action: opening, 'changes: texts(start)}, ..[
    map::merge(
      {'number: k + 1, 'action: show::expression(m#label)},
      if m#failure is some(?why) then {'problem: why} else {'changes: texts(m#changes ++ m#lapsed)},
    ) for (k, m) in list::enumerate(moves)
  ]];
  let [last, ..earlier] := list::reverse([[], ..[m#events for m in moves]]);
  let plain := {'rows: rows, 'loop: none, 'noun: "step"};
  stepper(case drawing::strips(list::reverse([last ++ more, ..earlier])) of (
    none = plain,
    some((?lifelines, ?strips)) = map::merge(plain, {
      'lifelines: lifelines, 'rows: [map::put(row, 'chart, strip) for (row, strip) in list::zip(rows, strips)],
    }),
  ))
);

texts := proc(values: Values): List[(String, String)] ([(name, show::expression(value)) for (name, value) in values]);

// A reader of "deadlock: holds" could take it either way.
CLAIMS := {'deadlock: "freedom from deadlock", 'range: "values in range"};

answer := proc(result: Result)(
  let Result{kind, name, verdict, findings} := result;
  let evidence := [
    if has_witnesses(result) then list::reverse(both) else both
    for f in findings if [shown(f#run, opening_of(result), f#events), parts::explanation(f#lines)] is ?both
  ];
  Answer(if kind == run & verdict == holds then neutral else term::head(verdict), verdict_word(result),
    if kind == name then "" else term::name(kind), map::get_or(CLAIMS, kind, term::name(name)),
    remark_on(result), evidence)
);

doubts_of: (Option[String]) -> List[String] := rs(why)(none = [], some(why) = [parts::capitalised(why) ++ "."]);

of_report := proc(report: Report, options: Options): String (
  let (answers, doubts) := (list::map(report#results, answer), doubts_of(report#doubt));
  parts::document(options, {
    'tool: "vfs", 'doubts: doubts, 'warnings: report#warnings, 'figures: sizes(report),
    'outcome: if report#results is [?only] & only#kind == run & only#verdict == holds
      then (neutral, "No failure in this one run")
      else parts::outcome(answers, "check", doubts),
  }, [parts::verdicts(answers), if sizes(report) == [] then [] else firing(report#figures, report#doubt)])
);

firing := proc(Figures{fired, idle}, doubt: Option[String])(
  let total := list::length(fired ++ idle);
  parts::section("Coverage", [
    parts::meter(list::length(fired), total, "\(counted(total, "protocol")) fired in the states explored"),
    parts::chips(if doubt == none then "never fire" else "not seen to fire", unknown, list::map(idle, term::name)),
    parts::chips("fired", neutral, list::map(fired, term::name)),
  ])
);

of_suite := proc(suite: Suite, names: List[Symbol], options: Options): String (
  let Suite{runs, covered, missed, doubt} := suite;
  let (noun, is_guided, total) := (noun_of(options), map::has(options, 'guide), covered + list::length(missed));
  let tone := case exit_code(suite, options) of (0 = if missed == [] then holds else neutral, 1 = fails, _ = unknown);
  // How many transitions there are is not known until all are covered.
  let has_total := ~is_guided & (noun != "transition" | doubt == none);
  let headline := if has_total then "\(covered) of \(counted(total, noun)) covered"
    else if ~is_guided then "\(counted(covered, noun)) covered"
    else if runs != [] then "A trace follows the guide"
    else if doubt == none then "No trace follows the guide"
    else "No trace found";
  parts::document(options, {
    'tool: "vfs", 'outcome: (tone, headline ++ if doubt == none then "" else " so far"), 'doubts: doubts_of(doubt),
    'figures: [(list::length(runs), "trace"), (list::sum([list::length(each#moves) for each in runs]), "step")],
  }, [
    if ~has_total then [] else [
      parts::meter(covered, total, counted(total, noun)),
      parts::chips("not covered", if tone == fails then fails else unknown, missed),
    ],
    usage(names, runs),
    if ~is_on(options, 'tree) then []
    else parts::section("Scenario", tag("div.sheet", drawing::picture(merged(runs), "scenario"))),
    [
      element("section", [("id", "trace-\(k + 1)")], [tag("h2", ["Trace ", k + 1]), shown(each, "initially", [])])
      for (k, each) in list::enumerate(runs)
    ],
  ])
);

// How often each protocol occurs, and where.
usage := proc(names: List[Symbol], runs: List[Run])(
  let uses := [(m#label#(0), k + 1) for (k, each) in list::enumerate(runs) for m in each#moves];
  let places := map::from_list(list::group_by(uses, proc((name, _))(name)));
  parts::grid("counts", ["protocol", "steps", "in the traces"], [
    [
      tag("code", term::name(name)), list::length(found),
      [[element("a", [("href", "#trace-\(k)")], k), " "] for (_, k) in list::unique(found)],
    ] for name in names if map::get_or(places, name, []) is ?found
  ])
);

// Reports (check.apl) as text for people and as data for programs.
strict;
marks Report, Result, Finding, Trace, After, Failure, Instance, object, consistency, completeness, holds, fails;
marks unknown, run;
import "../report/text.apl"::{counted, wrapped};
import "types.apl"::{is_tuple};
import "trace.apl" as trace;
import "show.apl" as show;

/// The exit code of a report: a failure outranks a doubt.
export exit_code := rs(results)(Report(_, results, _) = (
  let has := proc(verdict)(list::any(results, proc(result)(result is Result(_, _, $verdict, _, _))));
  if has(fails) then 1 else if has(unknown) then 3 else 0
));

chart_of := rs(model, taken, more)(
  chart_of(model, Finding(_, taken, more, _)) = trace::chart(model, taken) ++ more,
);

/// The fields of a trace, for `object`.
export trace_fields := proc(model, taken)(
  let Trace(start, _) := taken;
  [
    ("initial", object(trace::changes(model, {}, start))),
    ("trace", list::map(trace::with_sources(taken), rs(label, now, outcome)(
      label is Instance(?name, _) -> (label, now, outcome) = object([
        ("protocol", name),
        ("arguments", object(trace::arguments(model, label))),
        ("changes", object(if outcome is After(?next) then trace::changes(model, now, next) else [])),
        ("events", list::map(trace::events(model, label, now), show::event)),
        ..if outcome is Failure(?why) then [("failure", why)] else [],
      ]),
    ))),
  ]
);

finding_fields := rs(model, lines, taken, fields)(
  finding_fields(model, Finding(lines, taken, _, fields)) =
    [("explanation", lines), ..trace_fields(model, taken) ++ fields],
);

/// A report as nested `object`s. A result has the fields of its first finding, and lists them all if there can be
/// several.
export data := rs(model, figures, results, warnings)(
  data(model, Report(figures, results, warnings)) = object(figures ++ [
    ("results", list::map(results, rs(kind, name, verdict, why, findings)(
      Result(kind, name, verdict, why, findings) = object(list::concat([
        [("kind", kind), ("name", name), ("verdict", verdict)],
        if why is some(?reason) then [("reason", reason)] else [],
        if findings is [?first, .._] then finding_fields(model, first) else [],
        if ~has_witnesses(kind) then []
        else [("findings", list::map(findings, proc(finding)(object(finding_fields(model, finding)))))],
      ])),
    ))),
    ("warnings", warnings),
  ]),
);

/// Data with maps for its objects.
export as_maps := rs(pairs, t)(
  is_list(pairs) -> object(pairs) = map::map_values(map::from_list(pairs), as_maps),
  is_list(t) -> t                 = list::map(t, as_maps),
  t                               = t,
);

/// Data as JSON text. A tuple is an array, and a constant a string.
export json_text := proc(t)(json::pretty(for_json(t)) ++ "\n");

for_json := rs(pairs, t)(
  is_list(pairs) -> object(pairs) = object(list::map(pairs, rs(key, value)((key, value) = (key, for_json(value))))),
  is_list(t) | is_tuple(t) -> t   = list::map(term::args(t), for_json),
  is_symbol(t) & t != true & t != false -> t = term::name(t),
  t                               = t,
);

/// A trace as lines of text. `opening` introduces its first state.
export trace_lines := proc(model, taken, opening)(
  let (Trace(start, _), steps) := (taken, trace::with_sources(taken));
  let written := proc(before, after, sign)(
    list::map(trace::changes(model, before, after), rs(name, value)(
      (name, value) = name ++ sign ++ show::expression(value),
    ))
  );
  let widest := list::fold(steps, 0, rs(n, label)(
    (n, (label, _, _)) = math::max(n, string::width(show::expression(label))),
  ));
  let digits := string::length(string::concat([list::length(steps)]));
  let step_lines := rs(k, label, now, outcome)((k, (label, now, outcome)) = wrapped(
    string::pad_left(string::concat([k + 1]), digits) ++ ". " ++ string::pad_right(show::expression(label), widest + 2),
    case outcome of (After(?next) = written(now, next, " := "), Failure(?why) = ["fails: " ++ why]),
  ));
  (if start == {} then [] else wrapped(opening ++ " ", written({}, start, " = ")))
    ++ list::flat_map(list::enumerate(steps), step_lines)
);

/// Lines, each moved to the right.
export indented := proc(lines)(list::map(lines, proc(line)(if line == "" then line else "  " ++ line)));

/// A report as lines of text. `draw(name, number, chart)` gives the lines that stand for a finding's chart.
export text := proc(model, report, draw)(
  let Report(figures, results, warnings) := report;
  let known := map::from_list(figures);
  list::concat([
    list::flat_map(results, proc(result)(result_lines(model, result, draw))),
    list::map(warnings, proc(warning)("warning: " ++ warning)),
    if map::has(known, "states")
    then [string::join(list::map(sizes(known), rs(n, noun)((n, noun) = counted(n, noun))), ", ")]
    else [],
  ])
);

/// How much a search has seen, as pairs of a number and what it counts, from a map of its figures.
export sizes := proc(figures)([
  (map::at(figures, "states"), if map::at(figures, "engine") == "symbolic" then "symbolic state" else "state"),
  (map::at(figures, "transitions"), "transition"),
]);

/// Whether the findings of a kind are single states, which need not be reachable.
export has_witnesses := proc(kind)(kind == consistency | kind == completeness);

/// The word for the verdict of a result. One run proves nothing.
export verdict_word := rs(verdict)(
  Result(run, _, holds, _, _) = "no failure",
  Result(_, _, verdict, _, _) = term::name(verdict),
);

/// What follows that word, or `""`.
export remark_on := rs(reason, kind, steps)(
  Result(_, _, _, some(reason), _) = "(" ++ reason ++ ")",
  Result('goal, _, _, _, [])       = "(it is unreachable)",
  ~has_witnesses(kind) -> Result(kind, _, _, _, [Finding(_, Trace(_, steps), _, _)]) =
    if steps == [] then "at the start" else "after " ++ counted(list::length(steps), "step"),
  _ = "",
);

/// The word before the first state of a result's trace.
export opening_of := rs(kind, verdict)(
  Result(kind, _, verdict, _, _) =
    if has_witnesses(kind) then "where" else if verdict == unknown & kind != run then "from" else "initially",
);

result_lines := proc(model, result, draw)(
  let Result(kind, name, _, _, findings) := result;
  let is_witness := has_witnesses(kind);
  let title := if kind == name then term::name(name) else term::name(kind) ++ " " ++ term::name(name);
  let details := list::flat_map(list::enumerate(findings), proc(entry)(
    let (k, finding) := entry;
    let Finding(lines, taken, _, _) := finding;
    let told := trace_lines(model, taken, opening_of(result));
    let story := if is_witness then lines ++ told else told ++ lines;
    let picture := draw(name, if is_witness then some(k + 1) else none, chart_of(model, finding));
    indented(story ++ (if picture == [] then [] else ["", ..picture])) ++ [""]
  ));
  [title ++ ": " ++ string::trim(verdict_word(result) ++ " " ++ remark_on(result)), ..details]
);

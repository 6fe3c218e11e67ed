// Reports as text for people and as data for programs.
strict;
marks object, consistency, completeness, run;
import "../report/text.apl"::{counted, wrapped};
import "../model/system.apl"::{Verdict};
import "../model/types.apl"::{is_tuple};
import "checked.apl"::{Process};
import "run.apl"::{Run, chart_of, listed};
import "results.apl"::{Finding, Report, Result};
import "show.apl" as show;

/// The members of a JSON object, in order.
export sort Fields = List[(String, Any)];

/// Gives the lines that stand for a chart, which has a name and perhaps a number.
export sort Artist = (Symbol, Option[Int], Process) -> List[String];

/// The exit code of a report: a failure outranks a doubt.
export exit_code := proc(report: Report): Int (
  let verdicts := [term::head(result#verdict) for result in report#results];
  if list::contains(verdicts, fails) then 1 else if list::contains(verdicts, unknown) then 3 else 0
);

/// The field for an optional value, or none.
export optional := proc(key: String, value: Option[Any]): Fields (if value is some(?x) then [(key, x)] else []);

/// The fields of a run.
export run_fields := proc(Run{start, moves}): Fields ([("initial", object(start)), ("trace", [
  object([
    ("protocol", m#label#(0)), ("arguments", object(m#arguments)), ("changes", object(m#changes)),
    ("events", list::map(m#events, show::event)), ..optional("failure", m#failure),
  ]) for m in moves
])]);

finding_fields := proc(f: Finding): Fields ([("explanation", f#lines), ..run_fields(f#run) ++ f#fields]);

reason_of := proc(result: Result): Option[String] (
  if result#verdict is unknown(?why) then some(why) else map::get(result, 'remark)
);

/// A report as nested `object`s. A result has the fields of its first finding, and lists them all if there can be
/// several.
export data := proc(report: Report)(object(
  (if map::get(report, 'figures) is some(?f) then [
    ("engine", f#engine), ("states", f#states), ("transitions", f#transitions), ("complete", report#doubt == none),
    ("never_fired", f#idle),
  ] else []) ++ [("results", list::map(report#results, result_data)), ("warnings", report#warnings)]
));

result_data := proc(r: Result)(object(list::concat([
  [("kind", r#kind), ("name", r#name), ("verdict", term::head(r#verdict))],
  optional("engine", map::get(r, 'engine)), optional("reason", reason_of(r)),
  if r#findings is [?first, .._] then finding_fields(first) else [],
  if has_witnesses(r) then [("findings", [object(finding_fields(f)) for f in r#findings])] else [],
])));

/// Data with maps for its objects.
export as_maps := rs(pairs, t)(
  is_list(pairs) -> object(pairs) = {key: as_maps(value) for (key, value) in pairs},
  is_list(t) -> t                 = list::map(t, as_maps),
  t                               = t,
);

/// Data as JSON text. A tuple is an array, and a constant a string.
export json_text := proc(t): String (json::pretty(for_json(t)) ++ "\n");

for_json := rs(pairs, t)(
  is_list(pairs) -> object(pairs) = object([(key, for_json(value)) for (key, value) in pairs]),
  is_list(t) | is_tuple(t) -> t   = list::map(term::args(t), for_json),
  is_symbol(t) & t != true & t != false -> t = term::name(t),
  t                               = t,
);

/// A run as lines of text. `opening` introduces its first state.
export run_lines := proc(Run{start, moves}, opening: String): List[String] (
  let widest := list::fold([string::width(show::expression(m#label)) for m in moves], 0, math::max);
  let digits := string::length("\(list::length(moves))");
  let lines := proc((k, m))(wrapped(
    "\(string::pad_left("\(k + 1)", digits)). \(string::pad_right(show::expression(m#label), widest + 2))",
    if m#failure is some(?why) then ["fails: \(why)"] else listed(m#changes, ":="),
  ));
  (if start == [] then [] else wrapped(opening ++ " ", listed(start, "=")))
    ++ list::flat_map(list::enumerate(moves), lines)
);

/// Some lines with those of a chart below them, moved to the right, and then an empty line.
export paragraph := proc(lines: List[String], picture: List[String]): List[String] (
  [if line == "" then line else "  " ++ line for line in lines ++ (if picture == [] then [] else ["", ..picture])]
    ++ [""]
);

/// A report as lines of text.
export text := proc(report: Report, draw: Artist): List[String] (list::concat([
  [line for result in report#results for line in result_lines(result, draw)],
  ["warning: \(warning)" for warning in report#warnings],
  if sizes(report) is [_, .._] then [string::join([counted(n, noun) for (n, noun) in sizes(report)], ", ")] else [],
]));

/// How much a search has seen, as pairs of a number and what it counts.
export sizes := proc(report: Report): List[(Int, String)] (
  if map::get(report, 'figures) is some(?f) & f#is_counted
  then [(f#states, if f#engine == "symbolic" then "symbolic state" else "state"), (f#transitions, "transition")]
  else []
);

/// Whether the findings of a result are single states, which need not be reachable.
export has_witnesses := proc(result: Result): Bool (result#kind == consistency | result#kind == completeness);

/// The word for the verdict of a result. One run proves nothing.
export verdict_word := proc(result: Result): String (
  if result#kind == run & result#verdict == holds then "no failure" else term::name(term::head(result#verdict))
);

/// What follows that word, or `""`.
export remark_on := proc(result: Result): String (
  if reason_of(result) is some(?reason) then "(\(reason))"
  else if result#kind == 'goal & result#findings == [] then "(it is unreachable)"
  else if ~has_witnesses(result) & result#findings is [?only] then
    (if only#run#moves == [] then "at the start" else "after \(counted(list::length(only#run#moves), "step"))")
  else ""
);

/// The word before the first state of a result's run.
export opening_of := proc(result: Result): String (
  if has_witnesses(result) then "where"
  else if result#verdict is unknown(_) & result#kind != run then "from"
  else "initially"
);

result_lines := proc(result: Result, draw: Artist): List[String] (
  let (Result{kind, name}, is_witness) := (result, has_witnesses(result));
  let title := if kind == name then term::name(name) else "\(kind) \(term::name(name))";
  let details := proc((k, f))(
    let told := run_lines(f#run, opening_of(result));
    let picture := draw(name, if is_witness then some(k + 1) else none, chart_of(f#run) ++ f#events);
    paragraph(if is_witness then f#lines ++ told else told ++ f#lines, picture)
  );
  let verdict := string::trim("\(verdict_word(result)) \(remark_on(result))");
  ["\(title): \(verdict)", ..list::flat_map(list::enumerate(result#findings), details)]
);

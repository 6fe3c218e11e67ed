// What a command has found. Each format fills a `Report`; lines.apl writes it as text, `data` below as JSON, and
// page.apl as a web page. What only some of these need is a function, so that the others do not pay for it.
strict;
marks object;
import "../model/system.apl"::{Verdict};

/// A name and a value, as the format writes them.
export sort Pair = (String, String);

/// The members of a JSON object, in order.
export sort Members = List[(String, Any)];

/// A state of a trace, with the steps into it and out of it.
export sort Row = {
  // What differs from the row before, or all in the first row; and what changes with that and needs no mention.
  changes: List[Pair], implied?: List[Pair],
  // The step into it, and why that fails or is refused. In the first row, a word such as "initially".
  action?: String, problem?: String, refusal?: String,
  // The step out of it: the process that runs, and the inputs.
  process?: String, inputs?: List[Pair],
  // The values that differ in another trace, with which this one is compared.
  instead?: List[Pair],
  // The values by which this state violates a property, and a name by which a page can link to it.
  culprits?: List[Pair], anchor?: String,
};

/// A trace as people see it. If its rows have actions, it is told by steps, from 0, and otherwise by states, from 1.
export sort Story = {
  rows: List[Row],
  // The position of the row that follows the last.
  loop: Option[Int],
  // Whether it leaves out variables that cannot matter.
  is_partial: Bool,
  // For a page: the heads of a chart's lifelines, the style of its table, and its strip for each row.
  chart?: () -> Option[((Any, String), List[Any])],
};

/// A trace that bears on a result, with lines that explain it.
export sort Finding = {
  story: () -> Story, caption?: String, before?: List[String], after?: List[String],
  // The lines of a chart, or the name of its file.
  picture?: () -> List[String],
};

export sort Result = {
  // Such as "safety" and a name; or "CTL" and a formula, which has a line unless it is in no file. The kind may be "".
  kind: String, subject: String, line?: Int | none,
  verdict: Verdict, engine?: String, findings: List[Finding],
  // Words in place of a verdict that would claim too much; what follows the verdict; and a clearer subject for a page.
  word?: String, remark?: String, claim?: String,
  // Lines that stand below the verdict.
  notes?: List[String],
  // For JSON: what it is about, and what was found.
  identity: Members, details: () -> Members,
};

/// A warning, with the trace that it speaks of, and what JSON has for it.
export sort Warning = {message: String, line?: Int, title?: String, story?: () -> Story, data: () -> Any};

/// A verdict as a colour. `neutral` is for what is no verdict.
export sort Tone = holds | fails | unknown | neutral;

export sort Report = {
  results: List[Result], warnings: List[Warning],
  // Why the work is incomplete.
  doubt: Option[String],
  // Each is a number and what it counts, in the singular.
  figures: List[(Any, String)],
  // What a result is called, the JSON key for their list, and the members before it.
  noun: String, key: String, members: Members,
  // For a page: a heading in place of the count of verdicts.
  headline?: (Tone, String),
  // Whether what holds was proved by induction, and not found by a search.
  is_proof?: Bool,
};

/// Whether a story is told by steps.
export is_by_steps := proc(story: Story): Bool (story#rows is [?first, .._] & map::has(first, 'action));

/// A story whose last state is at fault by the values of some names.
export blaming := proc(story: Story, names: List[String]): Story (
  let state := {name: v for row in story#rows for (name, v) in row#changes ++ map::get_or(row, 'implied, [])};
  let [last, ..earlier] := list::reverse(story#rows);
  let culprits := [(name, v) for name in names if map::get(state, name) is some(?v)];
  Story{..story, rows: list::reverse([Row{..last, culprits}, ..earlier])}
);

/// `holds`, `fails` or `unknown`; or what was measured, as a string.
export outcome_of: (Verdict) -> Symbol | String := rs(v)(unknown(_) = unknown, measured(v) = "\(v)", v = v);

/// The colour of a verdict.
export tone_of: (Verdict) -> Tone := rs(v)(unknown(_) = unknown, measured(_) = neutral, v = v);

/// What is said in place of the verdict of a result.
export word_of := proc(result: Result): String (map::get_or(result, 'word, "\(outcome_of(result#verdict))"));

/// What follows that word, or `""`.
export remark_of := proc(result: Result): String (
  if result#verdict is unknown(?why) & why != "" then "(\(why))" else map::get_or(result, 'remark, "")
);

/// 1 if something fails, or else 3 if something is unknown, or else 0.
export exit_code := proc(report: Report): Int (
  let tones := [tone_of(result#verdict) for result in report#results];
  if list::contains(tones, fails) then 1 else if list::contains(tones, unknown) then 3 else 0
);

/// A report as nested `object`s, for the module `json`.
export data := proc(report: Report)(
  let entry := proc(result: Result)(object(list::concat([
    result#identity,
    [("verdict", outcome_of(result#verdict))],
    if map::get(result, 'engine) is some(?engine) then [("engine", engine)] else [],
    if result#verdict is unknown(?why) & why != "" then [("reason", why)] else [],
    result#details(),
  ])));
  object(report#members ++ [
    (report#key, list::map(report#results, entry)), ("warnings", [warning#data() for warning in report#warnings]),
  ])
);

// Specifications, traces and warnings as text and as JSON.
strict;
marks warning, object, null;
import "../model/system.apl"::{Answer, Verdict};
import "../report/text.apl"::{complain, wrapped};
import "errors.apl"::{Node, Span, span_of};
import "tokens.apl"::{tidy};
import "types.apl"::{SmvValue, show};
import "resolve.apl"::{SELECTOR};
import "statements.apl"::{Spec};
import "model.apl"::{Model};
import "warnings.apl"::{Warning};
import "traces.apl"::{Run, Values, changes, is_partial, pairs_of, shown_as_run};

/// What a page is about: a check, with its number of reachable states; a random run, and whether it is stuck; a model
/// in which no run can start; or a command that a limit stopped.
export sort Subject =
  checked(Model, List[Answer], List[Warning], Int | Symbol) | simulated(Model, Run, Bool) | no_start | stopped(Symbol);

/// The formula of a specification as it was written, on one line, with the instance that it belongs to.
export spec_text := proc(model: Model, property: Spec): String (
  let (node(_, [_, _, tree, _], _), scope, (_, text)) := (property#origin#item, property#origin#scope, model#source);
  let (start, stop) := span_of(tree);
  tidy(string::slice(text, start, stop)) ++
    if scope == "" then "" else " IN " ++ string::slice(scope, 0, string::length(scope) - 1)
);

/// The same after its name, if it has one.
export spec_title := proc(model: Model, property: Spec): String (
  (if property#name is some(?name) then "\(name) := " else "") ++ spec_text(model, property)
);

/// The line on which a span starts.
export line_of := proc(model: Model, (start, _): Span): Int (
  let (line, _) := parse::position(term::arg(model#source, 1), start);
  line
);

/// The line on which a specification starts.
export spec_line := proc(model: Model, property: Spec): Int (line_of(model, span_of(property#origin#item)));

/// A verdict in one word or number: `holds`, `fails`, `unknown`, or the value of a `COMPUTE`.
export outcome_of: (Verdict) -> Symbol | Int := rs(v)(unknown(_) = 'unknown, measured(v) = v, v = v);

/// The state, or else the inputs, of a step, as a list of `name = value`.
export equations := proc(model: Model, values: Values, are_inputs: Bool): List[String] (
  list::map(pairs_of(model, values, are_inputs), equation)
);

equation := proc((name, v): (String, SmvValue)): String (
  if name == SELECTOR then "\(v) runs" else "\(name) = \(show(v))"
);

labelled := proc(heading: String, items: List[String]): List[String] (
  wrapped(string::pad_right("  " ++ heading, 13), items)
);

/// The lines for a state of a run, numbered from 0: what differs from the state before, or from `{}`.
export state_lines := proc(model: Model, place: Int, before: Values, values: Values): List[String] (
  let changed := changes(model, before, values);
  labelled("state \(place + 1)", if changed == [] then ["(no change)"] else list::map(changed, equation))
);

/// The lines for the inputs of a step.
export input_lines := proc(model: Model, values: Values): List[String] (
  case equations(model, values, true) of ([] = [], ?inputs = labelled("  input", inputs))
);

/// The lines that show a run: its first state, and then what each step changes.
export trace_lines := proc(model: Model, trace(steps, loop): Run): List[String] (
  list::concat([
    (if loop == some(place) then ["  the loop starts here"] else []) ++
      state_lines(model, place, before, values) ++ input_lines(model, values)
    for (place, (values, before)) in list::enumerate(list::zip(steps, [{}, ..steps]))
  ])
    ++ (if loop is some(?place) then ["  back to state \(place + 1)"] else [])
    ++ (if is_partial(model, steps) then ["  (variables that cannot matter here are left out)"] else [])
);

/// The JSON object for the inputs of a step, or else for its state.
export step_object := proc(model: Model, values: Values, are_inputs: Bool)(
  object([(name, if v is word(_, _, _) then show(v) else v) for (name, v) in pairs_of(model, values, are_inputs)])
);

/// The members "trace", "inputs" and "loop" of a JSON object.
export trace_members := proc(model: Model, found: Option[Run]): List[(String, Any)] (case found of (
  none = [("trace", null), ("inputs", null), ("loop", null)],
  some(trace(?steps, ?loop)) = [
    ("trace", [step_object(model, values, false) for values in steps]),
    ("inputs", [
      step_object(model, values, true)
      for values in if loop == none then list::take(steps, list::length(steps) - 1) else steps
    ]),
    ("loop", if loop is some(?place) then place else null),
  ],
));

/// The lines for the result of a specification.
export result_lines := proc(model: Model, property: Spec, answer: Answer): List[String] (
  let verdict := string::pad_right("\(outcome_of(answer#verdict))", 8);
  let heading := "\(verdict) \(property#kind) \(spec_title(model, property))  (line \(spec_line(model, property)))";
  case shown_as_run(model, answer#trace) of (
    none = [heading],
    answer#verdict == fails & property#kind == "CTL" & run is trace([_], none) -> some(?run) =
      [heading, "  it is false in this initial state:", ..trace_lines(model, run)],
    some(?run) = [heading, ..trace_lines(model, run)],
  )
);

/// The JSON object for the result of a specification.
export result_object := proc(model: Model, property: Spec, answer: Answer, engine: String)(object([
  ("kind", property#kind), ("name", if property#name is some(?name) then name else null),
  ("text", spec_text(model, property)), ("line", spec_line(model, property)),
  ("verdict", "\(outcome_of(answer#verdict))"), ("engine", engine),
  ..trace_members(model, shown_as_run(model, answer#trace))
]));

/// Writes a warning to standard error.
export print_warning := proc(model: Model, found: Warning)(
  parse::report(warning, model#source, found#message, if found#span is some(?span) then [(span, "")] else [], []);
  if shown_as_run(model, found#trace) is some(?run) then for line in trace_lines(model, run) do complain([line])
);

/// The JSON object for a warning.
export warning_object := proc(model: Model, found: Warning)(object([
  ("message", found#message), ("line", if found#span is some(?span) then line_of(model, span) else null),
  ..trace_members(model, shown_as_run(model, found#trace))
]));

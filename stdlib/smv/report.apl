// Specifications, traces and warnings as text and as JSON.
strict;
marks spec, origin, node, trace, variable, warning, object, null, word, fails;
import "../report/text.apl"::{complain, wrapped};
import "tokens.apl"::{tidy};
import "expressions.apl"::{span_of};
import "instances.apl"::{SELECTOR};
import "evaluate.apl"::{show};

/// The formula of a specification as it was written, on one line, with the instance that it belongs to.
export spec_text := proc(model, property)(
  let (spec(_, _, _, origin(scope, node(_, [_, _, tree, _], _))), (_, text)) := (property, map::at(model, 'source));
  let (start, stop) := span_of(tree);
  tidy(string::slice(text, start, stop)) ++
    if scope == "" then "" else " IN " ++ string::slice(scope, 0, string::length(scope) - 1)
);

/// The line on which a span starts.
export line_of := proc(model, span)(
  let ((_, text), (start, _)) := (map::at(model, 'source), span);
  let (line, _) := parse::position(text, start);
  line
);

/// The line on which a specification starts.
export spec_line := proc(model, property)(
  let spec(_, _, _, origin(_, item)) := property;
  line_of(model, span_of(item))
);

/// The `(name, value)` pairs of a step, in the order of declaration: its inputs, or else its state.
export pairs_of := proc(model, values, are_inputs)(
  list::filter_map(map::at(model, 'variables), rs(name, kind)(
    (kind == "IVAR") == are_inputs & map::has(values, name) -> variable(name, kind, _) =
      some((name, map::at(values, name))),
    _ = none,
  ))
);

/// The state, or else the inputs, of a step, as a list of `name = value`.
export equations := proc(model, values, are_inputs)(list::map(pairs_of(model, values, are_inputs), equation));

equation := rs(name, value)(
  equation(($SELECTOR, value)) = value ++ " runs",
  equation((name, value))      = name ++ " = " ++ show(value),
);

labelled := proc(heading, items)(wrapped(string::pad_right("  " ++ heading, 13), items));

/// The pairs of a state that differ from those in another, or in `{}`.
export changes := proc(model, before, values)(
  list::filter(pairs_of(model, values, false), rs(name, value)((name, value) = map::get(before, name) != some(value)))
);

/// Whether a trace leaves out variables, since they cannot matter to its formula.
export is_partial := proc(model, steps)(list::any(map::at(model, 'variables), rs(name, kind)(
  variable(name, kind, _) = kind != "IVAR" & ~map::has(list::get(steps, 0), name)
)));

/// The lines for a state of a trace, numbered from 0: what differs from the state before, or from `{}`.
export state_lines := proc(model, place, before, values)(
  let changed := changes(model, before, values);
  let shown := if changed == [] then ["(no change)"] else list::map(changed, equation);
  labelled(string::concat(["state ", place + 1]), shown)
);

/// The lines for the inputs of a step.
export input_lines := proc(model, values)(
  case equations(model, values, true) of ([] = [], ?inputs = labelled("  input", inputs))
);

/// The lines that show a trace: its first state, and then what each step changes.
export trace_lines := proc(model, found)(
  let trace(steps, loop) := found;
  let lines := list::flat_map(list::enumerate(list::zip(steps, [{}, ..steps])), rs(place, values, before)(
    (place, (values, before)) = (if loop == some(place) then ["  the loop starts here"] else []) ++
      state_lines(model, place, before, values) ++ input_lines(model, values)
  ));
  lines ++ (case loop of (some(?place) = [string::concat(["  back to state ", place + 1])], none = [])) ++
    if is_partial(model, steps) then ["  (variables that cannot matter here are left out)"] else []
);

/// The JSON object for the inputs of a step, or else for its state.
export step_object := proc(model, values, are_inputs)(
  object(list::map(pairs_of(model, values, are_inputs), rs(name, value)(
    (name, value) = (name, if value is word(_, _, _) then show(value) else value)
  )))
);

/// The members "trace", "inputs" and "loop" of a JSON object, for `some(trace)` or `none`.
export trace_members := proc(model, found)(
  let objects := proc(steps, are_inputs)(list::map(steps, proc(values)(step_object(model, values, are_inputs))));
  case found of (
    none = [("trace", null), ("inputs", null), ("loop", null)],
    some(trace(?steps, ?loop)) = [
      ("trace", objects(steps, false)),
      ("inputs", objects(if loop == none then list::take(steps, list::length(steps) - 1) else steps, true)),
      ("loop", case loop of (some(?place) = place, none = null)),
    ],
  )
);

/// The lines for the result of a specification, with `some(trace)` or `none`.
export result_lines := proc(model, property, verdict, found)(
  let spec(kind, _, label, _) := property;
  let heading := string::concat([
    string::pad_right(string::concat([verdict]), 8), " ", kind, " ", if label == none then "" else label ++ " := ",
    spec_text(model, property), "  (line ", spec_line(model, property), ")",
  ]);
  case found of (
    none = [heading],
    verdict == fails & kind == "CTL" -> some(trace([_], none)) =
      [heading, "  it is false in this initial state:", ..trace_lines(model, term::arg(found, 0))],
    some(?shown) = [heading, ..trace_lines(model, shown)],
  )
);

/// The JSON object for the result of a specification.
export result_object := proc(model, property, verdict, found)(
  let spec(kind, _, label, _) := property;
  object([
    ("kind", kind), ("name", if label == none then null else label), ("text", spec_text(model, property)),
    ("line", spec_line(model, property)), ("verdict", string::concat([verdict])), ..trace_members(model, found)
  ])
);

/// Writes a warning (check.apl) to standard error.
export print_warning := proc(model, found)(
  let warning(message, spans, shown) := found;
  parse::report(warning, map::at(model, 'source), message, list::map(spans, proc(span)((span, ""))), []);
  if shown is some(?path) then for line in trace_lines(model, path) do complain([line])
);

/// The JSON object for a warning.
export warning_object := proc(model, found)(
  let warning(message, spans, shown) := found;
  let line := case spans of ([?span, .._] = line_of(model, span), [] = null);
  object([("message", message), ("line", line), ..trace_members(model, shown)])
);

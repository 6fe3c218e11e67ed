// The results of a check, or a random run, as a web page.
strict;
marks Checked, Run, stopped, spec, trace, warning, Answer, holds, fails, unknown, neutral;
import "../report/markup.apl"::{tag};
import "../report/parts.apl" as parts;
import "../report/text.apl"::{visible};
import "../report/trace.apl"::{stepper};
import "instances.apl"::{SELECTOR};
import "evaluate.apl"::{show};
import "report.apl"::{spec_text, spec_line, line_of, pairs_of, changes, is_partial};

/// The text of a page, for a check, a run, `none` if no run can start, or a command that a limit stopped. A check has a
/// `(verdict, some(trace) or none)` for each specification, the number of reachable states, and `some` limit or `none`.
export page := rs(model, results, warnings, total, limit, path, is_stuck, why, options)(
  page(Checked(model, results, warnings, total, limit), options) =
    of_check(model, results, warnings, total, limit, options),
  page(Run(_, trace([], _), _, some(why)), options) = parts::unfinished("smv", why, options),
  page(Run(model, path, is_stuck, limit), options) = parts::document(options, {
    'doubts: parts::doubts_of(limit),
    'tool: "smv", 'outcome: (neutral, if is_stuck then "A run to a state with no successor" else "One random run"),
  }, parts::section("The run", shown(model, path, []))),
  page(none, options) = parts::document(options, {'tool: "smv", 'outcome: (fails, "No initial state")}, []),
  page(stopped(why), options) = parts::unfinished("smv", why, options),
);

/// A trace to step through. `others` lists the steps of another trace, as far as it is to be compared with this one.
export shown := proc(model, found, others)(
  let trace(steps, loop) := found;
  let as_text := proc(pairs)(list::map(pairs, rs(name, value)(
    ($SELECTOR, value) = ("running", value),
    (name, value)      = (visible(name), show(value)),
  )));
  let (rows, before) := ([], {});
  for (place, values) in list::enumerate(steps) do (
    let other := case others of ([?first, .._] = first, [] = {});
    let instead := list::filter(pairs_of(model, other, false) ++ pairs_of(model, other, true), rs(name, value)(
      (name, value) = map::get_or(values, name, value) != value
    ));
    rows := [{
      'number: place + 1, 'changes: as_text(changes(model, before, values)),
      'inputs: as_text(pairs_of(model, values, true)), 'instead: as_text(instead),
    }, ..rows];
    before := values;
    others := list::drop(others, 1)
  );
  [
    stepper({'rows: list::reverse(rows), 'loop: loop, 'noun: "state"}),
    if is_partial(model, steps) then tag("p.remark", "Variables that cannot matter here are left out.") else [],
  ]
);

/// The tone (report/parts.apl) of a verdict.
export tone_of := proc(verdict)(if list::contains([holds, fails, unknown], verdict) then verdict else neutral);

/// `(kind, formula, place)` of a specification, in words.
export described := proc(model, property)(
  let spec(kind, _, label, _) := property;
  (kind, (if label == none then "" else label ++ " := ") ++ spec_text(model, property),
    string::concat(["line ", spec_line(model, property)]))
);

/// The markup for the trace that goes with the verdict on a specification.
export evidence := proc(model, property, verdict, found)(
  let caption := case (verdict, found) of (
    (holds, _) = "A path that shows it.",
    property is spec("CTL", _, _, _) -> (_, trace([_], none)) = "It is false in this initial state.",
    (_, trace(_, none)) = "A counterexample.",
    _                   = "A counterexample that goes round its loop for ever.",
  );
  [tag("p.remark", caption), shown(model, found, [])]
);

of_check := proc(model, results, warnings, total, limit, options)(
  let answers := list::map(list::zip(map::at(model, 'specs), results), rs(property, verdict, found)(
    (property, (verdict, found)) = (
      let (kind, formula, place) := described(model, property);
      Answer(tone_of(verdict), string::concat([verdict]), kind, formula, place,
        if found is some(?path) then evidence(model, property, verdict, path) else [])
    )
  ));
  parts::document(options, {
    'tool: "smv", 'outcome: parts::outcome(answers, "specification", parts::doubts_of(limit)),
    'doubts: parts::doubts_of(limit),
    'warnings: list::map(warnings, rs(message, span)(
      warning(message, [span, .._], _) = string::concat(["Line ", line_of(model, span), ": ", message]),
      warning(message, [], _)          = message,
    )),
    'figures: [
      (list::length(map::at(model, 'variables)), "variable"),
      ..if map::at(options, 'reachable) then [(total, "reachable state")] else [],
    ],
  }, [
    parts::verdicts(answers),
    list::map(warnings, rs(path)(
      warning(_, _, some(path)) = parts::section("The way to a state with no successor", shown(model, path, [])),
      _                         = [],
    )),
  ])
);

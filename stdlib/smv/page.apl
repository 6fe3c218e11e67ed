// The results of a check, or a random run, as a web page.
strict;
marks Answer, neutral;
import "../model/system.apl"::{Answer, Verdict};
import "../report/markup.apl"::{tag};
import "../report/parts.apl" as parts;
import "../report/text.apl"::{visible};
import "../report/trace.apl"::{stepper};
import "types.apl"::{show};
import "resolve.apl"::{SELECTOR};
import "statements.apl"::{Spec};
import "model.apl"::{Model};
import "warnings.apl"::{Warning};
import "traces.apl"::{Run, Values, changes, is_partial, pairs_of, run_of};
import "report.apl"::{Subject, line_of, outcome_of, spec_line, spec_title};

/// The text of a page.
export page := proc(subject: Subject, options): String (case subject of (
  checked(?model, ?answers, ?warnings, ?total) = of_check(model, answers, warnings, total, options),
  system::stopped() is some(?why) -> simulated(_, trace([], _), _) = parts::unfinished("smv", why, options),
  simulated(?model, ?run, ?is_stuck) = parts::document(options, {
    'tool: "smv", 'doubts: parts::doubts_of(system::stopped()),
    'outcome:
      if system::stopped() != none then ('unknown, "The run is incomplete")
      else (neutral, if is_stuck then "A run to a state with no successor" else "One random run"),
  }, parts::section("The run", shown(model, run, []))),
  no_start      = parts::document(options, {'tool: "smv", 'outcome: (fails, "No initial state")}, []),
  stopped(?why) = parts::unfinished("smv", why, options),
));

/// A run to step through. `others` lists the steps of another, as far as it is to be compared with this one.
export shown := proc(model: Model, trace(steps, loop): Run, others: List[Values])(
  let as_text := proc(pairs)(
    [if name == SELECTOR then ("running", v) else (visible(name), show(v)) for (name, v) in pairs]
  );
  let compared := others ++ list::repeat({}, list::length(steps));
  let rows := [
    {
      'number: place + 1, 'changes: as_text(changes(model, before, values)),
      'inputs: as_text(pairs_of(model, values, true)),
      'instead: as_text([
        (name, v) for (name, v) in pairs_of(model, other, false) ++ pairs_of(model, other, true)
        if map::get_or(values, name, v) != v
      ]),
    }
    for (place, ((values, before), other)) in list::enumerate(list::zip(list::zip(steps, [{}, ..steps]), compared))
  ];
  [
    stepper({'rows: rows, 'loop: loop, 'noun: "state"}),
    if is_partial(model, steps) then tag("p.remark", "Variables that cannot matter here are left out.") else [],
  ]
);

/// The tone (report/parts.apl) of a verdict.
export tone_of: (Verdict) -> Symbol := rs(v)(measured(_) = neutral, v = outcome_of(v));

/// The kind, the formula and the place of a specification, in words.
export described := proc(model: Model, property: Spec): (String, String, String) (
  (property#kind, spec_title(model, property), "line \(spec_line(model, property))")
);

/// The markup for the run that goes with the verdict on a specification.
export evidence := proc(model: Model, property: Spec, verdict: Verdict, run: Run)(
  let caption := case (verdict, run) of (
    (holds, _) = "A path that shows it.",
    property#kind == "CTL" -> (_, trace([_], none)) = "It is false in this initial state.",
    (_, trace(_, none)) = "A counterexample.",
    _                   = "A counterexample that goes round its loop for ever.",
  );
  [tag("p.remark", caption), shown(model, run, [])]
);

of_check := proc(model: Model, found: List[Answer], warnings: List[Warning], total: Int | Symbol, options): String (
  let answers := list::map(list::zip(model#specs, found), proc((property, Answer{verdict, trace: path}))(
    let (kind, formula, place) := described(model, property);
    Answer(tone_of(verdict), "\(outcome_of(verdict))", kind, formula, place,
      if path is some(?given) then evidence(model, property, verdict, run_of(model, given)) else [])
  ));
  let doubts := parts::doubts_of(system::stopped());
  parts::document(options, {
    'tool: "smv", 'outcome: parts::outcome(answers, "specification", doubts), 'doubts: doubts,
    'warnings: [
      (if each#span is some(?span) then "Line \(line_of(model, span)): " else "") ++ each#message for each in warnings
    ],
    'figures: [
      (list::length(model#signature#declarations), "variable"),
      ..if options#reachable then [(total, "reachable state")] else [],
    ],
  }, [
    parts::verdicts(answers),
    [
      parts::section("The way to a state with no successor", shown(model, run_of(model, path), []))
      for each in warnings if each#trace is some(?path)
    ],
  ])
);

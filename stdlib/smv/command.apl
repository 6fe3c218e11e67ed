// The commands `aplan smv check`, `simulate` and `graph`.
strict;
marks rejected, io_error, error, note, old, spec, trace, done, stopped, holds, fails, unknown, object;
import "model.apl"::{from_text, machine, machine_for};
import "machine.apl"::{reachable, count};
import "check.apl"::{decide, model_warnings, vacuity_warnings};
import "explore.apl"::{simulate, to_dot};
import "../revision/command.apl"::{revise};
import "progress.apl" as progress;
import "report.apl" as report;

/// Runs the command that the options name, and gives the exit code.
export main := proc(options)(
  with_model(map::at(options, 'file), proc(model)(
    case map::at(options, 'command) of (
      'check    = check(model, options),
      'simulate = run_at_random(model, options),
      'graph    = draw(model, map::at(options, 'max_states)),
      'revise   = revise(model, options),
    )
  ))
);

/// `work(model)` for the model in a file; or the exit code 2, after a message, if it cannot be read or is faulty.
export with_model := proc(file, work)(
  let model := try from_text(file, io::read(file)) catch (
    io_error(_, ?why) = (io::put_error(string::concat(["error: cannot read ", file, ": ", why, "\n"])); return 2),
    rejected(?source, ?message, ?labels, ?hints) = (
      parse::report(error, source, if labels == [] then file ++ ": " ++ message else message, labels, hints);
      return 2
    ),
  );
  if map::at(model, 'dialect) is old(?span) then
    parse::report(note, map::at(model, 'source), "read in the dialect before NuSMV 2.5",
      [(span, "a number stands for a boolean")],
      ["there 0 and 1 are `FALSE` and `TRUE`, and `mod` binds looser than `+`"]);
  work(model)
);

// Verdicts and warnings are shown as they are found, so a limit loses none of them.
check := proc(model, options)(
  let (specs, is_json) := (map::at(model, 'specs), map::at(options, 'json));
  let (results, warnings, totals) := (array::from_list([]), array::from_list([]), array::from_list([]));
  let say := proc(lines)(if ~is_json then (progress::clear(); for line in lines do print(line)));
  let warn := proc(found)(for each in found do (
    array::push(warnings, each);
    if ~is_json then (progress::clear(); report::print_warning(model, each))
  ));
  let shown := array::from_list([]);
  let show := proc(place)(
    let (verdict, found) := array::get(results, place);
    array::push(shown, place);
    say(report::result_lines(model, list::get(specs, place), verdict, found))
  );

  let outcome := system::within_limits(proc()(
    if map::at(options, 'reachable) then machine(model);
    for (place, property) in list::enumerate(specs) do (
      let spec(kind, formula, _, _) := property;
      progress::begin(string::concat(["specification ", place + 1, " of ", list::length(specs)]));
      let (verdict, evidence) := decide(model, kind, formula);
      array::push(results, (verdict, none));
      if verdict == fails | map::at(options, 'witnesses) then array::set(results, place, (verdict, evidence()));
      show(place);
      if verdict == holds then warn(vacuity_warnings(model, property))
    );
    progress::begin("the model");
    let any_formula := case specs of ([spec(_, ?formula, _, _), .._] = formula, [] = true);
    warn(model_warnings(model, machine_for(model, any_formula)));
    if map::at(options, 'reachable) then array::push(totals, count(machine(model), reachable(machine(model))))
  ));

  progress::clear();
  while array::size(results) < list::length(specs) do array::push(results, (unknown, none));
  while array::size(shown) < list::length(specs) do show(array::size(shown));
  let total := string::concat(if array::size(totals) == 0 then [unknown] else array::to_list(totals));
  if map::at(options, 'reachable) then say(["reachable states: " ++ total])
  else if specs == [] then say(["the model has no specifications"]);
  if outcome is stopped(?why) then io::put_error(string::concat(["stopped: ", map::at(REASONS, why), "\n"]));
  if is_json then print(json::show(object(
    (if map::at(options, 'reachable) then [("reachable", total)] else []) ++ [
      ("warnings", list::map(array::to_list(warnings), proc(each)(report::warning_object(model, each)))),
      ("specs", list::map(list::zip(specs, array::to_list(results)), rs(property, verdict, found)(
        (property, (verdict, found)) = report::result_object(model, property, verdict, found)
      ))),
    ]
  )));
  if list::any(array::to_list(results), proc(result)(result is (fails, _))) then 1
  else if outcome is done(_) then 0
  else 3
);

REASONS := {
  'steps: "the step limit was reached", 'time: "the time limit was reached", 'memory: "the memory limit was reached",
  'interrupt: "interrupted",
};

run_at_random := proc(model, options)(
  let length := map::at(options, 'steps);
  case simulate(model, length, random::new(map::at(options, 'seed))) of (
    none = (io::put_error("error: the model has no initial state\n"); 1),
    some(trace(?steps, ?loop)) = (
      let is_stuck := list::length(steps) <= length;
      if map::at(options, 'json) then
        print(json::show(object(report::trace_members(model, some(trace(steps, loop))) ++ [("dead_end", is_stuck)])))
      else (
        for line in report::trace_lines(model, trace(steps, loop)) do print(line);
        if is_stuck then print("  this state has no successor")
      );
      0
    ),
  )
);

draw := proc(model, most)(
  progress::begin("the model");
  let total := count(machine(model), reachable(machine(model)));
  progress::clear();
  if total <= most then (io::put(to_dot(model)); return 0);
  io::put_error(string::concat(["error: the model has ", total, " reachable states; --max-states is ", most, "\n"]));
  3
);

// The commands `aplan smv check`, `simulate` and `graph`.
strict;
marks rejected, io_error, error, note, old, spec, trace, done, stopped, holds, fails, unknown, object;
marks Checked, Run;
import "model.apl"::{read_flat, encoded, machine, machine_for};
import "machine.apl"::{reachable, count};
import "check.apl"::{decide, model_warnings, vacuity_warnings};
import "explore.apl"::{simulate, to_dot};
import "progress.apl" as progress;
import "report.apl" as report;
import "../report/file.apl" as report_file;
import "../report/text.apl" as words;
import "../report/text.apl"::{complain, stopped_early};

/// Runs the command that the options name, and gives the exit code.
export main := proc(options)(report_file::preparing(options, "smv/page.apl", run));

run := proc(options)(with_file(options, proc(flat)(
  let to_the_end := proc(work)(limited(options, proc()(work(encoded(flat, none), options)), proc(code)(code)));
  case map::at(options, 'command) of (
    'check    = check(flat, options),
    'simulate = to_the_end(run_at_random),
    'graph    = to_the_end(draw),
  )
)));

/// `work(model)` for the model that the options name, or the exit code for what kept it from being read.
export with_model := proc(options, work)(
  with_file(options, proc(flat)(limited(options, proc()(encoded(flat, none)), work)))
);

with_file := proc(options, work)(
  let file := map::at(options, 'file);
  let other_tool := if string::ends_with(file, ".bp") then ["`aplan vfs` reads basic protocols"] else [];
  try limited(options, proc()(read_file(file)), work)
  catch (
    io_error($file, ?why) = (complain(["error: cannot read ", file, ": ", why]); 2),
    rejected(?source, ?message, ?labels, ?hints) = (
      progress::clear();
      parse::report(error, source, if labels == [] then file ++ ": " ++ message else message, labels,
        hints ++ other_tool);
      2
    ),
  )
);

// `onward(work())`; or the exit code 3, after a message, if a limit stops the work.
limited := proc(options, work, onward)(
  case system::within_limits(work) of (
    done(?result) = onward(result),
    stopped(?why) = (complain([stopped_early(why)]); report_file::save(options, 3, stopped(why))),
  )
);

read_file := proc(file)(
  let flat := read_flat((file, io::read(file)));
  if map::at(flat, 'dialect) is old(?span) then
    parse::report(note, map::at(flat, 'source), "read in the dialect before NuSMV 2.5",
      [(span, "a number stands for a boolean")],
      ["there 0 and 1 are `FALSE` and `TRUE`, and `mod` binds looser than `+`"]);
  flat
);

// Showing a warning takes time for the whole of its file.
MOST_WARNINGS := 50;

// Verdicts and warnings are shown as they are found, so a limit loses none of them.
check := proc(flat, options)(
  let (specs, is_json) := (map::at(flat, 'specs), map::at(options, 'json));
  let (results, warnings, totals) := (array::from_list([]), array::from_list([]), array::from_list([]));
  let say := proc(lines)(if ~is_json then (progress::clear(); for line in lines do words::say(line)));
  let warn := proc(found)(for each in found do (
    array::push(warnings, each);
    if ~is_json & array::size(warnings) <= MOST_WARNINGS then (progress::clear(); report::print_warning(flat, each))
  ));
  let (shown, numbered) := (array::from_list([]), array::from_list(specs));
  let show := proc(place)(
    let (verdict, found) := array::get(results, place);
    array::push(shown, place);
    say(report::result_lines(flat, array::get(numbered, place), verdict, found))
  );

  let outcome := system::within_limits(proc()(
    let model := encoded(flat, none);
    if map::at(options, 'reachable) then machine(model);
    for (place, property) in list::enumerate(specs) do (
      let spec(kind, formula, _, _) := property;
      progress::begin(string::concat(["specification ", place + 1, " of ", array::size(numbered)]));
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
  while array::size(results) < array::size(numbered) do array::push(results, (unknown, none));
  while array::size(shown) < array::size(numbered) do show(array::size(shown));
  let total := if array::size(totals) == 0 then unknown else array::get(totals, 0);
  if map::at(options, 'reachable) then say([string::concat(["reachable states: ", total])])
  else if specs == [] then say(["the model has no specifications"]);
  if ~is_json & array::size(warnings) > MOST_WARNINGS then
    complain(["warning: and ", array::size(warnings) - MOST_WARNINGS, " more, which --json lists"]);
  if outcome is stopped(?why) then complain([stopped_early(why)]);
  if is_json then print(json::show(object(
    (if map::at(options, 'reachable) then [("reachable", string::concat([total]))] else []) ++ [
      ("warnings", list::map(array::to_list(warnings), proc(each)(report::warning_object(flat, each)))),
      ("specs", list::map(list::zip(specs, array::to_list(results)), rs(property, verdict, found)(
        (property, (verdict, found)) = report::result_object(flat, property, verdict, found)
      ))),
    ]
  )));
  let limit := system::stopped();
  let code := if list::any(array::to_list(results), proc(result)(result is (fails, _))) then 1
    else if limit == none then 0
    else 3;
  report_file::save(options, code, Checked(flat, array::to_list(results), array::to_list(warnings), total, limit))
);

run_at_random := proc(model, options)(
  let length := map::at(options, 'steps);
  case simulate(model, length, random::new(map::at(options, 'seed))) of (
    none = (io::put_error("error: the model has no initial state\n"); report_file::save(options, 1, none)),
    some(trace(?steps, ?loop)) = (
      let is_stuck := list::length(steps) <= length;
      if map::at(options, 'json) then
        print(json::show(object(report::trace_members(model, some(trace(steps, loop))) ++ [("dead_end", is_stuck)])))
      else (
        for line in report::trace_lines(model, trace(steps, loop)) do words::say(line);
        if is_stuck then print("  this state has no successor")
      );
      report_file::save(options, 0, Run(model, trace(steps, loop), is_stuck))
    ),
  )
);

draw := proc(model, options)(
  let most := map::at(options, 'max_states);
  progress::begin("the model");
  let total := count(machine(model), reachable(machine(model)));
  progress::clear();
  if total <= most then (io::put(to_dot(model)); return 0);
  io::put_error(string::concat(["error: the model has ", total, " reachable states; --max-states is ", most, "\n"]));
  3
);

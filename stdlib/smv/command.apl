// The commands `aplan smv check`, `simulate` and `graph`.
//
// Each is a function of the flat model that gives `(work, finish)`. `work(model)` shows or keeps what it finds as it
// goes, and a limit may stop it anywhere. `finish()` reports the rest, and gives the exit code.
strict;
marks rejected, io_error, error, note, old, spec, trace, done, stopped, holds, fails, unknown, object;
marks Checked, Run;
import "model.apl"::{read_flat, encoded, machine, machine_for};
import "machine.apl"::{reachable, count};
import "check.apl"::{decide, model_warnings, spec_warnings};
import "explore.apl"::{simulate, to_dot};
import "progress.apl" as progress;
import "report.apl" as report;
import "../report/file.apl" as report_file;
import "../report/text.apl"::{complain, stopped_early, visible};

/// Runs the command that the options name, and gives the exit code.
export main := proc(options)(report_file::preparing(options, "smv/page.apl", run));

run := proc(options)(refusing(options, proc()(
  let command := case map::at(options, 'command) of ('check = check, 'simulate = run_at_random, 'graph = draw);
  let ending := array::new(1, proc()(report_file::save(options, 3, stopped(term::arg(system::stopped(), 0)))));
  let outcome := system::within_limits(proc()(
    let flat := read_file(options);
    let (work, finish) := command(flat, options);
    array::set(ending, 0, finish);
    work(encoded(flat, none))
  ));
  progress::clear();
  if outcome is stopped(?why) then complain([stopped_early(why)]);
  array::get(ending, 0)()
)));

/// `work(model)` for the model that the options name, or the exit code for what kept it from being read.
export with_model := proc(options, work)(refusing(options, proc()(
  case system::within_limits(proc()(encoded(read_file(options), none))) of (
    done(?model)  = work(model),
    stopped(?why) = (complain([stopped_early(why)]); report_file::save(options, 3, stopped(why))),
  )
)));

refusing := proc(options, work)(
  let file := map::at(options, 'file);
  let other_tool := if string::ends_with(file, ".bp") then ["`aplan vfs` reads basic protocols"] else [];
  try work() catch (
    io_error($file, ?why) = (complain(["error: cannot read ", file, ": ", why]); 2),
    rejected(?source, ?message, ?labels, ?hints) = (
      progress::clear();
      parse::report(error, source, if labels == [] then file ++ ": " ++ message else message, labels,
        hints ++ other_tool);
      2
    ),
  )
);

read_file := proc(options)(
  let flat := read_flat((map::at(options, 'file), io::read(map::at(options, 'file))));
  if map::at(flat, 'dialect) is old(?span) then
    parse::report(note, map::at(flat, 'source), "read in the dialect before NuSMV 2.5",
      [(span, "a number stands for a boolean")],
      ["there 0 and 1 are `FALSE` and `TRUE`, `mod` binds looser than `+`, and a `case` with no true guard is 1"]);
  flat
);

// Lines as one text, so that a limit cannot fall between them.
as_text := proc(lines)(string::concat(list::map(lines, proc(line)(visible(line) ++ "\n"))));

// Showing a warning takes time for the whole of its file.
MOST_WARNINGS := 50;

check := proc(flat, options)(
  let (specs, is_json) := (map::at(flat, 'specs), map::at(options, 'json));
  let (numbered, results) := (array::from_list(specs), array::new(list::length(specs), (unknown, none)));
  let (shown, warnings, total) := (array::from_list([]), array::from_list([]), array::new(1, unknown));
  let warn := proc(found)(for each in found do (
    array::push(warnings, each);
    if ~is_json & array::size(warnings) <= MOST_WARNINGS then (progress::clear(); report::print_warning(flat, each))
  ));
  let show := proc(place)(if ~is_json then (
    let (verdict, found) := array::get(results, place);
    let text := as_text(report::result_lines(flat, array::get(numbered, place), verdict, found));
    progress::clear();
    io::put(text);
    array::push(shown, place)
  ));

  let work := proc(model)(
    if map::at(options, 'reachable) then machine(model);
    for (place, property) in list::enumerate(specs) do (
      let spec(kind, formula, _, _) := property;
      progress::begin(string::concat(["specification ", place + 1, " of ", array::size(numbered)]));
      let (verdict, evidence) := decide(model, kind, formula);
      array::set(results, place, (verdict, none));
      if verdict == fails | map::at(options, 'witnesses) then array::set(results, place, (verdict, evidence()));
      show(place);
      warn(spec_warnings(model, property, verdict))
    );
    progress::begin("the model");
    let any_formula := case specs of ([spec(_, ?formula, _, _), .._] = formula, [] = true);
    warn(model_warnings(model, machine_for(model, any_formula)));
    if map::at(options, 'reachable) then array::set(total, 0, count(machine(model), reachable(machine(model))))
  );

  let finish := proc()(
    let (found, warned, states) := (array::to_list(results), array::to_list(warnings), array::get(total, 0));
    for place in array::size(shown)..array::size(numbered) - 1 do show(place);
    if is_json then print(json::show(object(
      (if map::at(options, 'reachable) then [("reachable", string::concat([states]))] else []) ++ [
        ("warnings", list::map(warned, proc(each)(report::warning_object(flat, each)))),
        ("specs", list::map(list::zip(specs, found), rs(property, verdict, shown_by)(
          (property, (verdict, shown_by)) = report::result_object(flat, property, verdict, shown_by)
        ))),
      ]
    )))
    else if map::at(options, 'reachable) then print("reachable states:", states)
    else if specs == [] then print("the model has no specifications");
    if ~is_json & array::size(warnings) > MOST_WARNINGS then
      complain(["warning: and ", array::size(warnings) - MOST_WARNINGS, " more, which --json lists"]);
    let any := proc(verdict)(list::any(found, proc(result)(result is ($verdict, _))));
    let code := if any(fails) then 1 else if any(unknown) | system::stopped() != none then 3 else 0;
    report_file::save(options, code, Checked(flat, found, warned, states, system::stopped()))
  );
  (work, finish)
);

// Each step is written out at once, since a run that a limit stops may be too long to write afterwards.
run_at_random := proc(flat, options)(
  let (length, is_json, moves) := (map::at(options, 'steps), map::at(options, 'json), array::from_list([]));
  let visit := proc(inputs, state)(
    let place := array::size(moves);
    let before := if place == 0 then {} else term::arg(array::get(moves, place - 1), 1);
    let written := proc(values, are_inputs)(if is_json then json::show(report::step_object(flat, values, are_inputs)));
    if ~is_json then
      io::put(as_text(report::input_lines(flat, inputs) ++ report::state_lines(flat, place, before, state)));
    array::push(moves, (inputs, state, written(inputs, true), written(state, false)))
  );
  let finish := proc()(
    let column := proc(place)(list::map(array::to_list(moves), proc(move)(term::arg(move, place))));
    let is_stuck := system::stopped() == none & array::size(moves) <= length;
    if is_stuck & array::size(moves) == 0 then (
      io::put_error("error: the model has no initial state\n");
      return report_file::save(options, 1, none)
    );
    if is_json then print(string::concat([
      "{\"trace\": [", string::join(column(3), ", "), "], \"inputs\": [", string::join(list::drop(column(2), 1), ", "),
      "], \"loop\": null, \"dead_end\": ", is_stuck, "}",
    ]))
    else if is_stuck then print("  this state has no successor");
    let code := if system::stopped() == none then 0 else 3;
    if ~map::has(options, 'report) then return code;
    let steps := list::map(list::zip(column(1), list::drop(column(0), 1) ++ [{}]), rs(state, inputs)(
      (state, inputs) = map::merge(state, inputs)
    ));
    report_file::save(options, code, Run(flat, trace(steps, none), is_stuck, system::stopped()))
  );
  (proc(model)(simulate(model, length, random::new(map::at(options, 'seed)), visit)), finish)
);

draw := proc(_, options)(
  let (most, total, lines) := (map::at(options, 'max_states), array::new(1, 0), array::from_list([]));
  let work := proc(model)(
    progress::begin("the model");
    array::set(total, 0, count(machine(model), reachable(machine(model))));
    if array::get(total, 0) <= most then to_dot(model, proc(parts)(array::push(lines, string::concat(["  ", ..parts]))))
  );
  let finish := proc()(
    if array::get(total, 0) > most then (
      complain(["error: the model has ", array::get(total, 0), " reachable states; --max-states is ", most]);
      return 3
    );
    if system::stopped() is some(?why) then array::push(lines, "  label=\"" ++ stopped_early(why) ++ "\";");
    print(string::join(["digraph states {", "  node [shape=box];", ..array::to_list(lines)] ++ ["}"], "\n"));
    if system::stopped() == none then 0 else 3
  );
  (work, finish)
);

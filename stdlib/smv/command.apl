// The commands `aplan smv check`, `simulate` and `graph`.
strict;
marks error, note, done, rejected;
import "../model/system.apl"::{Answer, Checker, Property, Verdict};
import "../engines/choice.apl" as engines;
import "../engines/progress.apl" as progress;
import "../engines/bdd/machine.apl"::{count, reachable};
import "../engines/bdd/traces.apl"::{simulate};
import "../report/file.apl" as report_file;
import "../report/report.apl"::{data, exit_code};
import "../report/lines.apl"::{indented, input_lines, result_lines, state_lines};
import "../report/text.apl"::{complain, stopped_early, visible};
import "errors.apl"::{Refusal};
import "model.apl"::{Model, claims_of, inspected, old_at, read_model};
import "warnings.apl"::{model_warnings, spec_warnings, verdict_on};
import "traces.apl"::{Run, named};
import "report.apl" as report;
import "report.apl"::{Subject};
import "symbolic.apl"::{Encoded, encode, to_dot, whole};

sort Options = Map[Symbol, Any];

// `work` shows or keeps what it finds as it goes, and a limit may stop it anywhere. `finish` reports the rest, and
// gives the exit code.
sort Job = {work: () -> Any, finish: () -> Int};

/// Runs the command that the options name, and gives the exit code.
export main := proc(options: Options): Int (report_file::preparing(options, "smv/page.apl", run));

run := proc(options: Options): Int (refusing(options, proc()(
  let command := case options#command of ('check = check, 'simulate = run_at_random, 'graph = draw);
  let ending := array::new(1, proc()(report_file::save(options, 3, stopped(term::arg(system::stopped(), 0)))));
  let outcome := cli::within_limits(proc()(
    let job := command(read_file(options), options);
    array::set(ending, 0, job#finish);
    job#work()
  ));
  progress::clear();
  if outcome is stopped(?why) then complain([stopped_early(why)]);
  array::get(ending, 0)()
)));

/// `work(model)` for the model that the options name, not yet inspected, or the exit code for what kept it from being
/// read.
export with_model := proc(options: Options, work: (Model) -> Int): Int (refusing(options, proc()(
  case system::within_limits(proc()(read_file(options))) of (
    done(?model)  = work(model),
    stopped(?why) = (complain([stopped_early(why)]); report_file::save(options, 3, stopped(why))),
  )
)));

refusing := proc(options: Options, work: () -> Int): Int (
  try work() catch (
    rejected(?source, ?message, ?labels, ?hints) = (
      let other_tool := if string::ends_with(options#file, ".bp") then ["`aplan vfs` reads basic protocols"] else [];
      let heading := if labels == [] then "\(options#file): \(message)" else message;
      progress::clear();
      parse::report(error, source, heading, labels, hints ++ other_tool);
      2
    ),
    // The engine cannot be used.
    rejected(?why) = cli::refuse(why),
  )
);

read_file := proc(options: Options): Model (
  let model := read_model((options#file, io::read(options#file)));
  if old_at(model) is some(?span) then
    parse::report(note, model#source, "read in the dialect before NuSMV 2.5", [(span, "a number stands for a boolean")],
      ["there 0 and 1 are `FALSE` and `TRUE`, `mod` binds looser than `+`, and a `case` with no true guard is 1"]);
  model
);

// Lines as one text, so that a limit cannot fall between them.
as_text := proc(lines: List[String]): String (string::concat([visible(line) ++ "\n" for line in lines]));

// Showing a warning takes time for the whole of its file.
MOST_WARNINGS := 50;

check := proc(model: Model, options: Options): Job (
  let (specs, is_json) := (array::from_list(model#specs), options#json);
  let engine := case options#engine of ("auto" = "bdd", ?chosen = chosen);
  let answers := array::new(array::size(specs), Answer{verdict: unknown("stopped early"), trace: none});
  let (shown, warnings, total) := (array::from_list([]), array::from_list([]), array::new(1, 'unknown));
  let warn := proc(found)(for each in found do (
    array::push(warnings, each);
    if ~is_json & array::size(warnings) <= MOST_WARNINGS then (progress::clear(); report::print_warning(model, each))
  ));
  let result := proc(place)(report::result_of(model, specs#(place), answers#(place), engine));
  let show := proc(place)(if ~is_json then (
    let text := as_text(result_lines(result(place)));
    progress::clear();
    io::put(text);
    array::push(shown, place)
  ));

  let work := proc()(
    let properties := [Property{claim, is_fault: true} for claim in claims_of(model)];
    let checker: Checker := engines::open(engine, inspected(model)#system, properties, options);
    for (place, property) in list::enumerate(model#specs) do (
      progress::begin("specification \(place + 1) of \(array::size(specs))");
      let verdict := verdict_on(checker, property);
      array::set(answers, place, Answer{verdict, trace: none});
      if verdict == fails then cli::failed();
      if (verdict == fails | verdict == holds & options#witnesses) & property#claim is some(?claim) then
        array::set(answers, place, Answer{verdict, trace: checker#explain(claim)});
      show(place);
      warn(spec_warnings(model, checker, property, verdict))
    );
    progress::begin("the model");
    warn(model_warnings(model, checker));
    if options#reachable & checker#census() is ?census & census#doubt == none then array::set(total, 0, census#states)
  );

  let finish := proc()(
    let (warned, states) := (array::to_list(warnings), array::get(total, 0));
    for place in array::size(shown)..array::size(specs) - 1 do show(place);
    let found := [result(place) for place in 0..array::size(specs) - 1];
    let whole := report::report_of(model, found, warned, if options#reachable then some(states) else none);
    if is_json then print(json::show(data(whole)))
    else if options#reachable then print("reachable states:", states)
    else if found == [] then print("the model has no specifications");
    if ~is_json & array::size(warnings) > MOST_WARNINGS then
      complain(["warning: and \(array::size(warnings) - MOST_WARNINGS) more, which --json lists"]);
    let is_open := system::stopped() != none | options#reachable & ~is_int(states);
    report_file::save(options, if exit_code(whole) == 0 & is_open then 3 else exit_code(whole), checked(whole))
  );
  Job{work, finish}
);

// A state of a run, after the inputs of the step into it, and both as JSON if that is wanted.
sort Move = {inputs: Map, state: Map, inputs_text: String, state_text: String};

// Each step is written out at once, since a run that a limit stops may be too long to write afterwards.
run_at_random := proc(model: Model, options: Options): Job (
  let (is_json, moves) := (options#json, array::from_list([]));
  let written := proc(values, are_inputs)(
    if is_json then json::show(report::step_object(model, values, are_inputs)) else ""
  );
  let visit := proc(chosen, reached)(
    let (place, inputs, state) := (array::size(moves), named(model, chosen), named(model, reached));
    let move := Move{inputs, state, inputs_text: written(inputs, true), state_text: written(state, false)};
    let before := if place == 0 then {} else array::get(moves, place - 1)#state;
    if ~is_json then io::put(as_text(indented(
      input_lines(report::row_of(model, {}, inputs)) ++ state_lines(place + 1, report::row_of(model, before, state))
    )));
    array::push(moves, move)
  );
  let work := proc()(simulate(encode(model)#context, options#steps, random::new(options#seed),
    proc(start)(visit({}, start)), proc(step)(visit(step#chosen, step#state))));
  let finish := proc()(
    let (all, is_whole) := (array::to_list(moves), system::stopped() == none);
    let (steps, is_stuck) := (list::drop(all, 1), is_whole & array::size(moves) <= options#steps);
    if is_stuck & all == [] then
      (native::cli::complain("the model has no initial state"); return report_file::save(options, 1, no_start));
    if is_json then print(string::concat([
      "{\"trace\": [", string::join([move#state_text for move in all], ", "), "], \"inputs\": [",
      string::join([move#inputs_text for move in steps], ", "), "], \"loop\": null, \"dead_end\": \(is_stuck)}",
    ]))
    else if is_stuck then print("  this state has no successor");
    let code := if is_whole then 0 else 3;
    if ~map::has(options, 'report) then return code;
    let onward := [move#inputs for move in steps] ++ [{}];
    let values := [map::merge(move#state, inputs) for (move, inputs) in list::zip(all, onward)];
    report_file::save(options, code, simulated(model, trace(values, none), is_stuck))
  );
  Job{work, finish}
);

draw := proc(model: Model, options: Options): Job (
  let (most, total, lines) := (options#max_states, array::new(1, 0), array::from_list([]));
  let work := proc()(
    let encoded: Encoded := encode(model);
    progress::begin("the model");
    array::set(total, 0, count(whole(encoded), reachable(whole(encoded))));
    if array::get(total, 0) <= most then to_dot(encoded, proc(line)(array::push(lines, "  " ++ line)))
  );
  let finish := proc()(
    if array::get(total, 0) > most then (
      native::cli::complain("the model has \(array::get(total, 0)) reachable states; --max-states is \(most)");
      return 3
    );
    if system::stopped() is some(?why) then array::push(lines, "  label=\"\(stopped_early(why))\";");
    print(string::join(["digraph states {", "  node [shape=box];", ..array::to_list(lines)] ++ ["}"], "\n"));
    if system::stopped() == none then 0 else 3
  );
  Job{work, finish}
);

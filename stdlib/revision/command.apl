// The command `aplan smv revise`.
strict;
marks revised, error;
import "../system/library.apl" as library;
import "../report/file.apl" as report_file;
import "../report/text.apl"::{complain, stopped_early};
import "../smv/model.apl"::{Model};
import "../smv/command.apl"::{with_model};
import "request.apl"::{Misuse};
import "repair.apl"::{Result, repair};
import "report.apl"::{best_edits, print_result, repaired_text, result_object};

sort Options = Map[Symbol, Any];

PARAMETERS: List[Symbol] := ['distance, 'cost, 'candidates, 'evidence];

// `--interactive` chooses among at least so many repairs.
FEWEST_CHOICES := 8;

/// Repairs a model as the options of the command line say, and gives the exit code.
export main := proc(given: Options): Int (report_file::preparing(given, "revision/page.apl", proc(options)(
  with_model(options, proc(model)(revise(model, options)))
)));

revise := proc(model: Model, options: Options): Int (
  let wanted := options#alternatives;
  let asked :=
    if options#interactive then map::put(options, 'alternatives, math::max(wanted, FEWEST_CHOICES - 1)) else options;
  let result := try repair(model, map::merge(asked, strategy(options)), cli::within_limits) catch (
    usage(?message, ?hints) = (parse::report(error, model#source, message, [], hints); return 2),
  );
  if options#interactive & result#limit == none then
    result := library::exports("revision/interview.apl")#interview(model, result);
  result := Result{..result, repairs: list::take(result#repairs, 1 + wanted)};
  // The file comes first, since a reader that has gone away ends the program.
  if map::has(options, 'output) & list::contains(["repaired", "nothing to do"], result#outcome) then
    io::write(options#output, repaired_text(model, best_edits(result)));
  if options#json then print(json::show(result_object(model, result))) else print_result(model, result);
  if options#json & result#limit is some(?why) then complain([stopped_early(why)]);
  report_file::save(options, exit_code(result, map::get_or(options, 'spec, []) == []), revised(model, result))
);

// With no `--spec`, 0 says that every specification now holds.
exit_code := proc(result: Result, wants_all: Bool): Int (
  if result#outcome == "impossible" | wants_all & result#repairs is [(?best, _), .._] & best#broken != [] then 1
  else if result#outcome == "unknown" | result#unread != [] & wants_all then 3
  else 0
);

strategy := proc(options: Options): Options (
  if ~map::has(options, 'strategy) then return {};
  let found := {name: f for (name, f) in system::load(options#strategy) if list::contains(PARAMETERS, name)};
  if found == {} then
    raise(usage("\(options#strategy) exports none of `distance`, `cost`, `candidates` and `evidence`", []));
  found
);

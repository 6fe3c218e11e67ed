// The command `aplan smv revise`.
strict;
marks Revised, usage, io_error, error;
import "../smv/command.apl"::{with_model};
import "../report/file.apl" as report_file;
import "../report/text.apl"::{complain, stopped_early};
import "repair.apl"::{repair};
import "report.apl"::{print_result, result_object, best_of, repaired_text};

EXIT_CODES := {"repaired": 0, "nothing to do": 0, "impossible": 1, "unknown": 3};
PARAMETERS := ['distance, 'cost, 'candidates];

/// Repairs a model as the options of the command line say, and gives the exit code.
export main := proc(given)(report_file::preparing(given, "revision/page.apl", proc(options)(
  with_model(options, proc(model)(revise(model, options)))
)));

revise := proc(model, options)(
  let result := try repair(model, map::merge(options, strategy(options)), system::within_limits) catch (
    usage(?message, ?hints) = (parse::report(error, map::at(model, 'source), message, [], hints); return 2),
  );
  let outcome := map::at(result, 'outcome);
  // The file comes first, since a reader that has gone away ends the program.
  let is_saved := map::at(EXIT_CODES, outcome) != 0 | ~map::has(options, 'output)
    | save(model, result, map::at(options, 'output));
  if map::at(options, 'json) then print(json::show(result_object(model, result))) else print_result(model, result);
  if map::at(options, 'json) & map::at(result, 'limit) is some(?why) then complain([stopped_early(why)]);
  report_file::save(options, if is_saved then map::at(EXIT_CODES, outcome) else 2, Revised(model, result))
);

strategy := proc(options)(
  if ~map::has(options, 'strategy) then return {};
  let file := map::at(options, 'strategy);
  case list::filter(map::entries(system::load(file)), rs(name)((name, _) = list::contains(PARAMETERS, name))) of (
    []     = raise(usage(file ++ " exports none of `distance`, `cost` and `candidates`", [])),
    ?found = map::from_list(found),
  )
);

save := proc(model, result, file)(
  try (io::write(file, repaired_text(model, best_of(result))); true) catch (
    io_error(_, ?why) = (complain(["error: cannot write ", file, ": ", why]); false),
  )
);

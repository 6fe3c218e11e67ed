// The commands of `aplan vfs`.
strict;
marks Checked, Generated, Job, Report, Suite, Space, Reported, stopped;
marks syntax_error, mistake, rejected, io_error, error;
marks command, file, define, chart, output, graph, strategy, search, identity, permutability, permutable;
marks scenario, guide, cover;
import "reader.apl" as reader;
import "mscgen.apl" as mscgen;
import "model.apl" as models;
import "engine.apl"::{solver_for};
import "check.apl" as check;
import "prove.apl" as prove;
import "cover.apl" as covering;
import "scenario.apl" as scenarios;
import "replay.apl" as replay;
import "simulate.apl" as simulate;
import "suite.apl" as suites;
import "graph.apl" as graphs;
import "chart.apl" as charts;
import "drawing.apl" as drawing;
import "limits.apl" as limits;
import "report.apl" as reports;
import "../report/file.apl" as report_file;
import "../report/text.apl"::{complain, stopped_early, visible};

/// Runs the command that a map of options describes, and gives the exit code.
export main := proc(options)(report_file::preparing(options, "vfs/page.apl", run));

run := proc(given)(
  let refuse := proc(parts)(complain(["error: ", ..parts]); 2);
  try (
    let kept := table::new();
    case limits::presented(system::within_limits, proc()(job(prepared(given), kept)), proc(present)(present())) of (
      some(?conclude) = conclude(),
      system::stopped() is some(?why) -> none =
        (complain([stopped_early(why)]); report_file::save(given, 3, stopped(why))),
    )
  ) catch (
    Reported                 = 2,
    rejected(?why)           = refuse([why]),
    mistake(_, ?why, ?hints) = refuse([string::join([why, ..hints], "; ")]),
    io_error(?path, ?why)    = refuse([path, ": ", why]),
  )
);

// Does work that reads a text, and shows a mistake at its place there.
reading := proc(name, text, work)(
  let located := proc(span, why, hints)(parse::report(error, (name, text), why, [(span, "")], hints); raise(Reported));
  try work(text) catch (
    syntax_error(?span, ?why) =
      located(span, why, if string::ends_with(name, ".smv") then ["`aplan smv` reads SMV models"] else []),
    span != none -> mistake(?span, ?why, ?hints) = located(span, why, hints),
  )
);

loaded := proc(path, definitions)(
  let text := io::read(path);
  let declarations := reading(path, text, reader::specification);
  if declarations == [] then raise(rejected(path ++ " declares nothing"));
  for definition in definitions do (
    let (name, value) := reading("-D", definition, proc(written)(
      if reader::without_places(reader::expressions(written)) is [(?constant = ?e)] & is_symbol(constant)
      then (constant, e)
      else raise(rejected("-D takes NAME=VALUE, not `" ++ written ++ "`"))
    ));
    declarations := models::with_constant(declarations, name, value)
  );
  reading(path, text, proc(_)(models::of_specification(declarations)))
);

// The options with what the user's files export in place of their names.
prepared := proc(options)(
  for key in [search, cover] do
    if map::get(options, key) is some(?word) then
      options := map::put(options, key, term::symbol(word));
  for (option, names) in [(strategy, [search, identity]), (permutability, [permutable])] do
    if map::get(options, option) is some(?path) then (
      let exported := list::filter(map::entries(system::load(path)), rs(name)((name, _) = list::contains(names, name)));
      if exported == [] then raise(rejected(path ++ " must export `" ++ string::join(names, "` or `") ++ "`"));
      options := map::merge(options, map::from_list(exported))
    );
  if map::get(options, output) is some(?folder) then io::make_directory(folder);
  if map::get_or(options, 'json, false) & map::has(options, chart) & ~map::has(options, output) then
    raise(rejected("with --json, charts need a folder: give --output"));
  options
);

// The job of a command. Its report is a function that makes all the text, and gives the function that prints it.
job := proc(options, kept)(
  let model := loaded(map::at(options, file), map::get_or(options, define, []));
  let Job(work, report) := case map::at(options, command) of (
    'check    = check::job(model, options, kept),
    'prove    = prove::job(model, options),
    'traces   = test_cases(model, options),
    'scenario = conformance(model, options),
    'simulate = simulate::job(model, options),
  );
  Job(work, proc(limit)(proc()(
    let doubt := if table::has(kept, Space) then check::incompleteness(options, kept, limit) else limit;
    let (text, code, subject) := outcome(model, report(limit), doubt, options);
    let picture := if map::has(options, graph) & table::get(kept, Space) is some(?space) then some(graphs::dot(space))
      else none;
    proc()(
      io::put(text);
      if picture is some(?dot) then io::write(map::at(options, graph), dot);
      report_file::save(options, code, subject)
    )
  )))
);

test_cases := proc(model, options)(case map::get(options, guide) of (
  some(?text) = reading("--guide", text, proc(_)(covering::guided(model, text, options))),
  none        = covering::covering(model, options),
));

conformance := proc(model, options)(
  let (path, solver) := (map::at(options, scenario), solver_for(options));
  reading(path, io::read(path), proc(text)(
    let begins := proc(pattern)(string::captures(text, PREAMBLE ++ pattern) != none);
    if begins("\\{") then return replay::job(model, json::parse(text), solver, options);
    if begins("(?:sequenceDiagram|msc\\s+[\\w.]+\\s*;|mscdocument|<svg)") then
      raise(rejected(path ++ ": a scenario is a process, a chart for mscgen, or a trace in JSON"));
    let (events, warnings) := if begins("msc" ++ GAP ++ "\\{")
      then mscgen::chart(text, proc(e)(models::is_agent(model, e)))
      else (reader::chart(text), []);
    scenarios::job(model, events, warnings, solver, options)
  ))
);

GAP := "(?:\\s|(?:#|//)[^\\r\\n]*[\\r\\n]|/\\*(?:[^*]|\\*+[^*/])*\\*+/)*";

// What may stand before the word that tells a scenario's format.
PREAMBLE := "^(?:\\xEF\\xBB\\xBF)?" ++ GAP;

FORMATS := {
  "text": ("txt", proc(items, _)(string::concat(list::map(drawing::text(items), proc(line)(line ++ "\n"))))),
  "svg": ("svg", drawing::svg),
  "mscgen": ("msc", proc(items, _)(charts::mscgen(items))),
  "mermaid": ("mmd", proc(items, _)(charts::mermaid(items))),
  "z120": ("mpr", charts::z120),
};

rendered := proc(items, format, title)(let (_, render) := map::at(FORMATS, format); render(items, title));

// The function that gives the lines for a chart: the chart itself, or the name of the file that it has been written to.
artist := proc(options)(proc(name, number, items)(
  let format := map::get_or(options, chart, if map::has(options, output) then "svg" else "text");
  let title := string::replace(visible(term::name(name)), " ", "-")
    ++ (if number is some(?k) then string::concat(["-", k]) else "");
  if format == "none" then return [];
  if ~map::has(options, output) then return string::lines(rendered(items, format, title));
  let (extension, _) := map::at(FORMATS, format);
  let path := string::concat(
    [map::at(options, output), "/", string::replace(string::replace(title, "/", "-"), "\\", "-"), ".", extension]
  );
  io::write(path, rendered(items, format, title));
  ["chart: " ++ path]
));

// `(the text to print, the exit code, the subject of the page)`. Charts go to their files even when the text is JSON.
outcome := proc(model, found, doubt, options)(
  let (lines, data, code, subject) := case found of (
    Report(_, _, _) = (
      proc()(reports::text(model, found, artist(options))), proc()(reports::data(model, found)),
      reports::exit_code(found), Checked(model, found, doubt),
    ),
    Suite(_, _, _, _) = (
      proc()(suites::text(model, found, options, artist(options))), proc()(suites::data(model, found, options)),
      suites::exit_code(found, options), Generated(model, found),
    ),
  );
  if ~map::get_or(options, 'json, false) then (string::join(list::map(lines(), visible), "\n") ++ "\n", code, subject)
  else (if map::has(options, output) then lines(); (reports::json_text(data()), code, subject))
);

// The command `aplan smv check`.
strict;
import "../system/library.apl" as library;
import "../model/system.apl"::{Answer, Checker, Property, Verdict};
import "../engines/choice.apl" as engines;
import "../engines/progress.apl" as progress;
import "../report/file.apl" as report_file;
import "../report/report.apl"::{Result, data, exit_code};
import "../report/lines.apl"::{result_lines};
import "../report/text.apl"::{complain};
import "statements.apl"::{Spec};
import "model.apl"::{Model, claims_of, inspected_with};
import "selection.apl"::{selected};
import "definitions.apl"::{watching};
import "warnings.apl"::{Warning, model_warnings, spec_warnings, verdict_on};
import "report.apl" as report;
import "report.apl"::{Subject};
import "command.apl"::{Job, Options, put_lines};

// Showing a warning takes time for the whole of its file.
MOST_WARNINGS := 50;

/// The job of the command.
export job := proc(whole: Model, options: Options): Job (
  let given := proc(key)(map::get_or(options, key, []));
  let formulas := [(string::upper("\(key)"), text) for key in ['ctl, 'ltl, 'invar] for text in given(key)];
  let model := watching(Model{..whole, specs: selected(whole, given('spec), formulas)}, options#defines);
  let specs := array::from_list(model#specs);
  let engine := options#engine;
  let (results, shown, total) := (table::new(), table::new(), array::new(1, 'unknown));
  let (warnings, proofs) := (array::from_list([]), array::from_list([]));
  let open := Answer{verdict: unknown("stopped early"), trace: none};
  let result := proc(place): Result (
    if table::get(results, place) is some(?found) then found else report::result_of(model, specs#(place), open, engine)
  );
  let show := proc(place)(if ~options#json & ~table::has(shown, place) then (
    put_lines(result_lines(result(place)));
    table::put(shown, place, ())
  ));
  let warn := proc(found: List[Warning])(for each in found do (
    array::push(warnings, each);
    if ~options#json & array::size(warnings) <= MOST_WARNINGS then (
      progress::clear();
      report::print_warning(model, each)
    )
  ));

  let work := proc()(
    let properties := [Property{claim, is_fault: true} for claim in claims_of(model)];
    let checker: Checker := engines::open(engine, inspected_with(model, options)#system, properties, options);
    let explains := options#explain & ~engines::is_unbounded(model#system);
    let explained := rules::memo(proc()(library::exports("smv/reasons.apl")#explainer(model)));
    for (place, property) in list::enumerate(model#specs) do (
      progress::begin("specification \(place + 1) of \(array::size(specs))");
      let verdict := verdict_on(checker, property);
      let by := decider(checker, property);
      let keep := proc(trace)(
        table::put(results, place, report::result_of(model, property, Answer{verdict, trace}, by))
      );
      keep(none);
      if verdict == fails then cli::failed();
      if (verdict == fails | verdict == holds & options#witnesses) & property#claim is some(?claim) then (
        let found := checker#explain(claim);
        keep(found);
        if explains & verdict == fails & property#kind == "CTL" & found is some(?trace) then
          table::put(results, place, explained()(property, trace, result(place)))
      );
      show(place);
      warn(spec_warnings(model, checker, property, verdict))
    );
    progress::begin("the model");
    warn(model_warnings(model, checker));
    if options#reachable & checker#census() is ?census & census#doubt == none then array::set(total, 0, census#states);
    if map::has(options, 'certificate) then (
      let certify := library::exports("smv/certificate.apl")#certifying(model, checker, properties, options);
      for (place, property) in list::enumerate(model#specs) do
        if result(place)#verdict == holds & certify(property) is ?found then
          if is_string(found) then array::push(proofs, found) else warn([found])
    )
  );

  let finish := proc()(
    let (places, states) := (list::range(0, array::size(specs) - 1), array::get(total, 0));
    for place in places do show(place);
    let found := report::report_of(
      model, list::map(places, result), array::to_list(warnings), if options#reachable then some(states) else none
    );
    if options#json then print(json::show(data(found)))
    else if options#reachable then print("reachable states:", states)
    else if places == [] then print("the model has no specifications");
    if ~options#json & array::size(warnings) > MOST_WARNINGS then
      complain(["warning: and \(array::size(warnings) - MOST_WARNINGS) more, which --json lists"]);
    if map::has(options, 'certificate) then io::write(options#certificate, string::join(array::to_list(proofs), "\n"));
    let is_open := system::stopped() != none | options#reachable & ~is_int(states);
    report_file::save(options, if exit_code(found) == 0 & is_open then 3 else exit_code(found), checked(found))
  );
  Job{work, finish}
);

decider := proc(checker: Checker, property: Spec): String (
  if map::has(checker, 'decider) & property#claim is some(?claim) then checker#decider(claim) else checker#engine
);

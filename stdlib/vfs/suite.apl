// A suite of traces (cover.apl) as text for people and as data for programs.
strict;
marks Suite, Note, Branch, object, cover, guide, tree, orders, permutable, protocols, pairs, trace;
import "../report/text.apl"::{counted};
import "trace.apl" as traces;
import "cover.apl"::{merged};
import "scenario.apl"::{behaviour, default_permutability};
import "report.apl"::{indented, trace_fields, trace_lines};
import "show.apl" as show;

/// The exit code of a suite. Most pairs of protocols cannot follow each other, so to miss one is no failure.
export exit_code := rs(missed, options)(
  exit_code(Suite(_, _, _, some(_)), _)   = 3,
  exit_code(Suite(_, _, missed, _), options) = if missed == [] | map::get(options, cover) == some(pairs) then 0 else 1,
);

without_notes := proc(items)(list::filter_map(items, rs(alternatives, event)(
  Note(_)              = none,
  Branch(alternatives) = some(Branch(list::map(alternatives, without_notes))),
  event                = some(event),
)));

// The first so many orders in which the permutability relation lets the actions of a trace happen.
linearisations := proc(model, run, options)(
  let world := {permutable: map::get_or(options, permutable, default_permutability)};
  let (found, most) := (table::new(), map::get_or(options, orders, 0));
  let extend := proc(u, done)(case agents::transitions(u, world) of (
    []     = table::insert(found, list::reverse(done), true),
    ?moves = for (a, v) in moves do if table::size(found) < most then extend(v, [term::show(a), ..done]),
  ));
  if most > 0 then extend(behaviour(traces::chart(model, run)), []);
  table::keys(found)
);

/// A suite as nested `object`s.
export data := proc(model, suite, options)(
  let Suite(runs, covered, missed, why) := suite;
  object(list::concat([
    [("covered", covered), ("missed", missed), ("complete", why == none)],
    if why is some(?reason) then [("reason", reason)] else [],
    if map::get_or(options, tree, false) then [("scenario", show::events(without_notes(merged(model, runs))))] else [],
    [("traces", list::map(runs, proc(run)(object(
      trace_fields(model, run)
        ++ (if map::has(options, orders) then [("orders", linearisations(model, run, options))] else [])
    ))))],
  ]))
);

/// A suite as lines of text. `draw(name, number, chart)` gives the lines that stand for a chart.
export text := proc(model, suite, options, draw)(
  let Suite(runs, covered, missed, why) := suite;
  let picture := proc(name, number, items)(case draw(name, number, items) of ([] = [], ?lines = ["", ..lines]));
  let scenario_lines := proc(items)(
    ["scenario", ..indented([show::events(without_notes(items)), ..picture('scenario, none, items)])] ++ [""]
  );
  let run_lines := rs(k, run)((k, run) = [string::concat(["trace ", k + 1]), ..indented(list::concat([
    trace_lines(model, run, "initially"),
    list::map(linearisations(model, run, options), proc(actions)("order: " ++ string::join(actions, ", "))),
    picture(trace, some(k + 1), traces::chart(model, run)),
    [""],
  ]))]);
  let body := if map::get_or(options, tree, false) then scenario_lines(merged(model, runs))
    else list::flat_map(list::enumerate(runs), run_lines);
  let noun := term::name(map::get_or(options, cover, protocols));
  let summary := if map::has(options, guide) then (if runs == [] then ["no trace follows the guide"] else [])
    else [string::concat([
      counted(covered, string::slice(noun, 0, string::length(noun) - 1)), " covered by ",
      counted(list::length(runs), "trace"),
    ]), ..if missed == [] then [] else ["not covered: " ++ string::join(missed, ", ")]];
  body ++ summary ++ (if why is some(?reason) then ["incomplete: " ++ reason] else [])
);

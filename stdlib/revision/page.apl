// The result of a repair (repair.apl) as a web page.
strict;
marks Revised, Compared, holds, fails, unknown;
import "../report/markup.apl"::{tag};
import "../report/parts.apl" as parts;
import "../report/diff.apl"::{difference};
import "../report/text.apl"::{counted};
import "../smv/page.apl"::{shown, evidence, described, tone_of};
import "../smv/page.apl" as checking;
import "comparison.apl"::{compared};
import "edits.apl"::{text_of};
import "report.apl"::{changes, in_words, warnings, repaired_text};

/// The text of a page.
export page := rs(model, result, subject, options)(
  page(Revised(model, result), options) = of_result(model, result, compared(model, result), options),
  page(subject, options)                = checking::page(subject, options),
);

of_result := proc(model, result, comparison, options)(
  let (repairs, limit) := (map::at(result, 'repairs), map::at(result, 'limit));
  let entries := list::zip(map::at(model, 'specs), comparison);
  let doubts := parts::doubts_of(system::stopped());
  parts::document(options, {
    'tool: "smv", 'outcome: outcome(model, result, comparison),
    'doubts: list::map(doubts, proc(doubt)(doubt ++
      if limit == none then " Not every specification was checked for this page."
      else if repairs == [] then " A repair may exist."
      else " A better repair may exist, and the other specifications were not checked for this page.")),
    'warnings: case repairs of ([?best, .._] = warnings(model, best), [] = []),
    'figures: if map::at(result, 'checked) == 0 then [] else [(map::at(result, 'checked), "checked candidate")],
  }, [
    case map::at(result, 'conflict) of (
      []      = [],
      ?places = [
        tag("p", "It is proved that no assignments to the permitted variables satisfy all of these."),
        parts::explanation(list::map(places, proc(place)(about(model, list::get(map::at(model, 'specs), place))))),
      ],
    ),
    verdicts(model, entries, repairs != []),
    case repairs of ([?best, .._] = parts::section("The repair", edits(model, best)), [] = []),
    list::map(entries, rs(property, both)((property, both) = behaviour(model, property, both, repairs != []))),
    list::map(list::enumerate(list::drop(repairs, 1)), rs(place, repair)((place, repair) = parts::section(
      ["Alternative ", place + 1],
      [list::map(warnings(model, repair), proc(words)(tag("p.notice", words))), edits(model, repair)],
    ))),
  ])
);

// The outcome `holds` only if no specification is left that fails, or that is in doubt.
outcome := proc(model, result, comparison)(
  let repairs := map::at(result, 'repairs);
  let verdicts_now := list::map(comparison, rs(old, new)(
    Compared((old, _), (new, _), _) = if repairs == [] then old else new
  ));
  let failing := list::length(list::filter(verdicts_now, proc(verdict)(verdict == fails)));
  let qualified := proc(words)(
    if failing > 0 then
      (unknown, words ++ ", but " ++ counted(failing, "specification") ++ if failing == 1 then " fails" else " fail")
    else if system::stopped() != none then (unknown, words ++ ", but stopped early")
    else (holds, words)
  );
  case map::at(result, 'outcome) of (
    "repaired"      =
      qualified("Repaired with " ++ counted(list::length(changes(model, list::get(repairs, 0))), "edit")),
    "nothing to do" = qualified("Nothing to repair"),
    "impossible"    = (fails, "No repair is possible"),
    "unknown"       = (unknown, "No repair was found, and no proof that there is none"),
  )
);

about := proc(model, property)(let (kind, formula, _) := described(model, property); parts::subject_of(kind, formula));

badge := proc(verdict)(parts::badge(tone_of(verdict), string::concat([verdict])));

verdicts := proc(model, entries, is_repaired)(
  parts::grid("verdicts", if is_repaired then ["before", "after", "specification", ""] else [],
    list::map(entries, rs(property, old, new)((property, Compared((old, _), (new, _), _)) = (
      let (_, _, place) := described(model, property);
      [badge(old), ..(if is_repaired then [badge(new)] else []) ++ [about(model, property), place]]
    ))))
);

edits := proc(model, repair)([
  parts::explanation(list::map(changes(model, repair), in_words)),
  difference(text_of(model), repaired_text(model, repair)),
]);

behaviour := proc(model, property, both, is_repaired)(
  let Compared((old, old_trace), (new, new_trace), replay) := both;
  let side := proc(title, verdict, found, otherwise)(tag("div", [
    tag("h3", [title, badge(verdict)]),
    if found is some(?path) then evidence(model, property, verdict, path) else otherwise,
  ]));
  let followed := case replay of (
    some((?run, ?steps)) =
      [tag("p.remark", "The run that keeps nearest to that counterexample."), shown(model, run, steps)],
    none                 = [],
  );
  if old_trace == none & new_trace == none then []
  else parts::section(about(model, property), tag("div.comparison",
    if is_repaired then [side("Before ", old, old_trace, []), side("After ", new, new_trace, followed)]
    else side("", old, old_trace, [])))
);

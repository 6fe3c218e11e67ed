// The frame of a report, and the parts that all reports share.
//
// A tone is `holds`, `fails`, `unknown`, or `neutral` for what is no verdict. An answer is
// `Answer(tone, word, kind, subject, remark, evidence)`: its evidence is markup, or `[]`, and the rest are strings.
strict;
marks Answer, holds, fails, unknown, neutral;
import "markup.apl"::{element, tag, verbatim, written};
import "text.apl"::{counted, stopped_early, visible};
import "style.apl"::{STYLE};
import "script.apl"::{SCRIPT};

/// What the head of a page says. A figure is a number and what it counts.
export sort Summary = {
  tool: String, outcome: (Symbol, String), figures?: List[(Any, String)],
  doubts?: List[String], warnings?: List[String],
};

// The browser then refuses whatever would reach outside the page.
POLICY := "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

// The options that change what a result means.
SETTINGS := [
  'scenario, 'define, 'depth, 'first, 'symbolic, 'must, 'search, 'strategy, 'permutability, 'cover, 'guide, 'spec,
  'only,
];

/// The text of a page about the file in a command's options. `summary` is a map: 'tool; 'outcome, which is
/// `(tone, headline)`; 'figures, pairs of a number and what it counts; 'doubts and 'warnings, strings.
export document := proc(options, summary, body)(
  let (name, (tone, headline)) := (visible(map::at(options, 'file)), map::at(summary, 'outcome));
  let notices := proc(key, opening)(list::map(map::get_or(summary, key, []), proc(words)(
    tag("p.notice", [tag("strong", opening), " ", words])
  )));
  "<!DOCTYPE html>\n" ++ written(element("html", [("lang", "en")], [
    tag("head", [
      element("meta", [("charset", "utf-8")], []),
      element("meta", [("http-equiv", "Content-Security-Policy"), ("content", POLICY)], []),
      element("meta", [("name", "viewport"), ("content", "width=device-width, initial-scale=1")], []),
      tag("title", [name, ": ", headline]),
      tag("style", verbatim(STYLE)),
    ]),
    tag("body", [
      tag("header." ++ term::name(tone), [
        tag("div", [
          tag("p.command", ["aplan ", map::at(summary, 'tool), " ", map::at(options, 'command), " ", tag("b", name),
            settings(options)]),
          tag("h1", headline),
        ]),
        tag("dl.figures", list::map(map::get_or(summary, 'figures, []), rs(number, label)(
          (number, label) = tag("div", [tag("dt", [label, if number == 1 then "" else "s"]), tag("dd", number)])
        ))),
      ]),
      tag("main", [notices('doubts, "Incomplete."), notices('warnings, "Warning."), body]),
      tag("script", verbatim(SCRIPT)),
    ]),
  ])) ++ "\n"
);

settings := proc(options)(list::map(SETTINGS, proc(key)(
  let flag := case key of ('scenario = "", 'define = " -D", _ = " --" ++ term::name(key));
  case map::get_or(options, key, false) of (
    false                      = [],
    true                       = flag,
    is_list(values) -> ?values = list::map(values, proc(value)([flag, " ", value])),
    ?value                     = [flag, " ", value],
  )
)));

/// A string with its first letter, which is ASCII, as a capital.
export capitalised := proc(text)(
  string::upper(string::slice(text, 0, 1)) ++ string::slice(text, 1, string::length(text))
);

/// The doubts for a run that `some` limit stopped, or `none`.
export doubts_of := rs(why)(none = [], some(why) = [capitalised(stopped_early(why)) ++ "."]);

/// The page for a run that a limit stopped before it had results to show.
export unfinished := proc(tool, why, options)(
  document(options, {'tool: tool, 'outcome: (unknown, "The run did not finish"), 'doubts: doubts_of(some(why))}, [])
);

/// The outcome of some answers, each about a `noun`. It is `holds` only if nothing is in doubt.
export outcome := proc(answers, noun, doubts)(
  let number := proc(tone)(list::length(list::filter(answers, proc(each)(each is Answer($tone, _, _, _, _, _)))));
  let (failed, open, total) := (number(fails), number(unknown), number(holds) + number(fails) + number(unknown));
  let share := proc(part, one, many)(
    string::concat([part, " of ", counted(total, noun), if part == 1 then one else many])
  );
  if failed > 0 then (fails, share(failed, " fails", " fail") ++
    (if open == 0 then "" else string::concat([", and ", open, if open == 1 then " is" else " are", " unknown"])))
  else if open > 0 then (unknown, share(open, " is unknown", " are unknown"))
  else if doubts != [] then (unknown, "The run is incomplete")
  else if total == 0 then (neutral, "There is no " ++ noun ++ " to decide")
  else (holds, if total == 1 then "The " ++ noun ++ " holds" else "All " ++ counted(total, noun) ++ " hold")
);

/// A verdict as a label. Its sign and its word say what its colour does.
export badge := proc(tone, word)(tag("span.badge." ++ term::name(tone), word));

/// A part of the page under a heading.
export section := proc(heading, content)(tag("section", [tag("h2", heading), content]));

/// A table with a row for each list of cells.
export grid := proc(class, headings, rows)(tag("div.sheet", tag("table." ++ class, [
  if headings == [] then [] else tag("thead", tag("tr", list::map(headings, proc(heading)(tag("th", heading))))),
  tag("tbody", list::map(rows, proc(cells)(tag("tr", list::map(cells, proc(cell)(tag("td", cell))))))),
])));

/// What an answer is about.
export subject_of := proc(kind, subject)([tag("span.kind", kind), " ", tag("code", subject)]);

/// The table of some answers, and a section for each that has evidence, the failures first.
export verdicts := proc(answers)(
  let (rows, sections) := ([], []);
  for (place, Answer(tone, word, kind, subject, remark, evidence)) in list::reverse(list::enumerate(answers)) do (
    let (anchor, about) := (string::concat(["answer-", place + 1]), subject_of(kind, subject));
    let linked := if evidence == [] then about else element("a", [("href", "#" ++ anchor)], about);
    rows := [[badge(tone, word), linked, remark], ..rows];
    if evidence != [] then sections := [(tone != fails, element("section", [("id", anchor)], [
      tag("h2", [badge(tone, word), " ", about, " ", tag("span.remark", remark)]), evidence,
    ])), ..sections]
  );
  [
    if answers == [] then [] else grid("verdicts", [], rows),
    list::map(list::sort_by(sections, rs(key)((key, _) = key)), rs(part)((_, part) = part)),
  ]
);

/// Lines that explain a result.
export explanation := proc(lines)(
  if lines == [] then [] else tag("ul.explanation", list::map(lines, proc(line)(tag("li", line))))
);

/// A bar that shows how many of some items are covered.
export meter := proc(covered, total, words)(tag("p.coverage", [
  tag("span.meter", element("span", [
    ("style", string::concat(["width:", math::div(100 * covered, math::max(total, 1)), "%"])),
  ], [])),
  covered, " of ", words,
]));

/// Names as small labels of a tone.
export chips := proc(heading, tone, names)(
  if names == [] then []
  else tag("p.chips", [tag("span.kind", heading), list::map(names, proc(name)([" ", badge(tone, name)]))])
);

test "only what is decided and complete holds" (
  let of_tones := proc(tones, doubts)(
    outcome(list::map(tones, proc(tone)(Answer(tone, "", "", "", "", []))), "check", doubts)
  );
  assert(of_tones([holds, holds, neutral], []) == (holds, "All 2 checks hold"));
  assert(of_tones([holds, unknown], []) == (unknown, "1 of 2 checks is unknown"));
  assert(of_tones([fails, unknown, holds], []) == (fails, "1 of 3 checks fails, and 1 is unknown"));
  assert(of_tones([holds], ["stopped"]) is (unknown, _) & of_tones([neutral], []) is (neutral, _));
);

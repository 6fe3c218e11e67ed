// The frame of a report, and the parts that all reports share.
strict;
import "report.apl"::{Tone};
import "markup.apl"::{Markup, element, tag, verbatim, written};
import "text.apl"::{stopped_early, visible};

/// What the head of a page says. A figure is a number and what it counts.
export sort Summary = {
  outcome: (Tone, String), figures?: List[(Any, String)], doubts?: List[String], warnings?: List[String],
};

// The browser then refuses whatever would reach outside the page.
POLICY := "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The text of a page about the file in a command's options.
export document := proc(options: Map[Symbol, Any], summary: Summary, body: Markup): String (
  let (name, (tone, headline)) := (visible(options#file), summary#outcome);
  let notices := proc(key, opening)(
    [tag("p.notice", [tag("strong", opening), " ", prose(words)]) for words in map::get_or(summary, key, [])]
  );
  "<!DOCTYPE html>\n" ++ written(element("html", [("lang", "en")], [
    tag("head", [
      element("meta", [("charset", "utf-8")], []),
      element("meta", [("http-equiv", "Content-Security-Policy"), ("content", POLICY)], []),
      element("meta", [("name", "viewport"), ("content", "width=device-width, initial-scale=1")], []),
      tag("title", [name, ": ", headline]),
      tag("style", verbatim(native::system::library_text("report/page.css"))),
    ]),
    tag("body", [
      tag("header." ++ term::name(tone), [
        tag("div", [
          tag("p.command", ["aplan", command_line(native::cli::words(), options#file)]),
          tag("h1", headline),
        ]),
        tag("dl.figures", [
          tag("div", [tag("dt", [label, if number == 1 then "" else "s"]), tag("dd", number)])
          for (number, label) in map::get_or(summary, 'figures, [])
        ]),
      ]),
      tag("main", [notices('doubts, "Incomplete."), notices('warnings, "Warning."), body]),
      tag("script", verbatim(native::system::library_text("report/page.js"))),
    ]),
  ])) ++ "\n"
);

// The words of a command as a shell reads them, but for the name of the page itself.
command_line: (List[String], String) -> List[Markup] := rs(word, rest, file)(
  command_line([], _)                         = [],
  command_line(["--report", _, ..rest], file) = command_line(rest, file),
  string::starts_with(word, "--report=") -> command_line([word, ..rest], file) = command_line(rest, file),
  command_line([word, ..rest], file)          = (
    let is_made_of := proc(class)(string::captures(word, "^\(class)+$") != none);
    let quote := if is_made_of("[\\w./=,:+@%-]") then "" else if is_made_of("[^\"$`\\\\!]") then "\"" else "'";
    let text := visible(if quote == "'" then string::replace(word, "'", "'\\''") else word);
    [" ", quote, if word == file then tag("b", text) else text, quote, ..command_line(rest, file)]
  ),
);

/// A sentence, with what it has between backticks set as code.
export prose := proc(text: String): Markup (
  let pieces := string::split(text, "`");
  if list::length(pieces) % 2 == 0 then text
  else [if place % 2 == 0 then piece else tag("code", piece) for (place, piece) in list::enumerate(pieces)]
);

/// Words as a sentence. Their first letter is ASCII.
export sentence := proc(text: String): String (
  string::upper(string::slice(text, 0, 1)) ++ string::slice(text, 1, string::length(text)) ++ "."
);

/// That sentence, if there are words.
export sentences: (Option[String]) -> List[String] := rs(why)(none = [], some(why) = [sentence(why)]);

/// The doubts for a run that `some` limit stopped, or `none`.
export doubts_of: (Option[Symbol]) -> List[String] := rs(why)(none = [], some(why) = [sentence(stopped_early(why))]);

/// The page for a run that a limit stopped before it had results to show.
export unfinished := proc(why: Symbol, options: Map[Symbol, Any]): String (
  document(options, Summary{outcome: (unknown, "The run did not finish"), doubts: doubts_of(some(why))}, [])
);

/// A verdict as a label. Its sign and its word say what its colour does.
export badge := proc(tone: Tone, word: String): Markup (tag("span.badge." ++ term::name(tone), word));

/// A part of the page under a heading.
export section := proc(heading: Markup, content: Markup): Markup (tag("section", [tag("h2", heading), content]));

/// A table with a row for each list of cells.
export grid := proc(class: String, headings: List[Markup], rows: List[List[Markup]]): Markup (
  tag("div.sheet", tag("table." ++ class, [
    if headings == [] then [] else tag("thead", tag("tr", [tag("th", heading) for heading in headings])),
    tag("tbody", [tag("tr", [tag("td", cell) for cell in cells]) for cells in rows]),
  ]))
);

/// What a result is about.
export subject_of := proc(kind: String, subject: String): Markup ([tag("span.kind", kind), " ", tag("code", subject)]);

/// Lines that explain a result.
export explanation := proc(lines: List[String]): Markup (
  if lines == [] then [] else tag("ul.explanation", [tag("li", prose(line)) for line in lines])
);

/// A bar that shows how many of some items are covered.
export meter := proc(covered: Int, total: Int, words: String): Markup (tag("p.coverage", [
  tag("span.meter", element("span", [("style", "width:\(math::div(100 * covered, math::max(total, 1)))%")], [])),
  covered, " of ", words,
]));

/// Names as small labels of a tone.
export chips := proc(heading: String, tone: Tone, names: List[String]): Markup (
  if names == [] then [] else tag("p.chips", [tag("span.kind", heading), [[" ", badge(tone, name)] for name in names]])
);

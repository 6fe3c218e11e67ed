// What `aplan lsp` underlines in a `.bp` file.
strict;
marks syntax_error, mistake;
import parse::{Span};
import "../protocols/model.apl"::{of_specification};
import "../protocols/reader.apl" as reader;
import "../protocols/sources.apl" as sources;

/// A message, remarks at spans, and hints.
export sort Finding = (String, List[(Span, String)], List[String]);

/// The first mistake of a text and of what it imports, if there is one.
export mistakes := proc(name: String, text: String): List[Finding] (
  let files := array::new(0, 0);
  let located := proc(place, why, hints)(
    if place == none then return (why, [], hints);
    let (file, span) := sources::place_of(files, place);
    if file#start == 0 then (why, [(span, "")], hints) else ("\(file#name): \(why)", [], hints)
  );
  try (of_specification(sources::specification(name, text, files)); []) catch (
    syntax_error(?span, ?why)    = [located(span, why, [])],
    mistake(?span, ?why, ?hints) = [located(span, why, hints)],
  )
);

/// The same for the syntax of the text alone.
export syntax_errors := proc(_name: String, text: String): List[Finding] (
  try (reader::specification(text); []) catch (syntax_error(?span, ?why) = [(why, [(span, "")], [])])
);

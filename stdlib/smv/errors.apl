// Pieces of syntax with their places, and how a faulty model is refused.
strict;

/// Where something starts and stops in a text, in bytes.
export sort Span = (Int, Int);

/// A form, its parts and its span. expressions.apl and reader.apl list the forms.
export sort Node = node(String, List[Any], Span);

/// The name of a text, for messages, and the text.
export sort Source = (String, String);

/// What is raised for a faulty model: a message, remarks at spans, and hints, as for `parse::report`. The parts of the
/// reader raise the first form, and model.apl adds the source.
export sort Refusal =
    model_error(String, List[(Span, String)], List[String])
  | rejected(Source, String, List[(Span, String)], List[String]);

/// The span of a piece of syntax.
export span_of: (Node) -> Span := rs(span)(node(_, _, span) = span);

/// Refuses the model, pointing at one span.
export reject := proc(span: Span, message: String, hints: List[String])(reject_at([(span, "")], message, hints));

/// Refuses the model, with a remark at each of several spans.
export reject_at := proc(labels: List[(Span, String)], message: String, hints: List[String])(
  raise(model_error(message, labels, hints))
);

/// The hints for a word that is none of the candidates.
export did_you_mean := proc(word: String, candidates: List[String]): List[String] (
  if parse::suggest(word, candidates) is some(?other) then ["did you mean `\(other)`?"] else []
);

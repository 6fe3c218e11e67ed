// What `aplan lsp` underlines in a `.smv` file.
strict;
import "../smv/errors.apl"::{Refusal, Span};
import "../smv/model.apl"::{inspected, read_model};

/// The first mistake of a text, if it has one, as `(message, labels, hints)`.
export mistakes := proc(name: String, text: String): List[(String, List[(Span, String)], List[String])] (
  try (inspected(read_model((name, text))); []) catch (rejected(_, ?why, ?labels, ?hints) = [(why, labels, hints)])
);

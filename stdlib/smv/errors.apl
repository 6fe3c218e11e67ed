// How a faulty model is refused: by raising `model_error(message, labels, hints)`, with the arguments of
// `parse::report`. `model::load` adds the source.
strict;
marks model_error;

/// Refuses the model, pointing at one span.
export reject := proc(span, message, hints)(raise(model_error(message, [(span, "")], hints)));

/// Refuses the model, with a remark at each of several spans.
export reject_at := proc(labels, message, hints)(raise(model_error(message, labels, hints)));

/// A piece of the user's text inside a message.
export quoted := proc(text)(string::concat(["`", text, "`"]));

/// The hints for a word that is none of the candidates.
export did_you_mean := proc(word, candidates)(
  case parse::suggest(word, candidates) of (some(?other) = ["did you mean " ++ quoted(other) ++ "?"], none = [])
);

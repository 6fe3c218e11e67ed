// Words for people, and text from a model on its way to a terminal or to Graphviz.
strict;

/// `1 state`, `2 states`.
export counted := proc(number, noun)(string::concat([number, " ", noun, if number == 1 then "" else "s"]));

REASONS := {
  'steps: "the step limit was reached", 'time: "the time limit was reached", 'memory: "the memory limit was reached",
  'interrupt: "interrupted",
};

/// What to say of the limit that `system::within_limits` names.
export stopped_early := proc(why)("stopped early: " ++ map::at(REASONS, why));

/// Prints a line that is for people to read.
export say := proc(line)(print(string::visible(line)));

/// Writes such a line, given in parts, to standard error.
export complain := proc(parts)(io::progress(""); io::put_error(string::visible(string::concat(parts)) ++ "\n"));

/// Prints lines that a program may read back, such as a patch. Only a terminal does not get them byte for byte.
export put_data := proc(text)(
  if io::is_terminal('stdout) then for line in string::lines(text) do say(line) else io::put(text)
);

/// Lines as a string of the DOT language. Graphviz reads character entities even between quotes.
export dot_string := proc(lines)(
  let escaped := proc(line)(list::fold([("\\", "\\\\"), ("\"", "\\\""), ("&", "&amp;")], string::visible(line),
    rs(text, old, new)((text, (old, new)) = string::replace(text, old, new))));
  "\"" ++ string::join(list::map(lines, escaped), "\\n") ++ "\""
);

test "words" (
  assert(counted(1, "step") == "1 step" & counted(0, "step") == "0 steps");
  assert(dot_string(["\\N &lt;", "\"\0"]) == "\"\\\\N &amp;lt;\\n\\\"\\\\x00\"");
);

// A command in one file. With the folder `examples` in the library, it is `aplan words`:
//
//   aplan -I examples words README.md --top 5
strict;
marks word, skip, token;

PARAMETERS := [
  cli::with(cli::argument("files", "The texts"), cli::Settings{kind: 'input, repeats: true}),
  cli::number("top", 10, "How many words to list"),
  cli::switch("json", "Prints one JSON object"),
];

/// Counts the words of texts.
export command := cli::command(PARAMETERS, proc(given)(
  let counts := table::new();
  // If a limit strikes, the words that have been counted are still listed, and the exit code is 3.
  cli::within_limits(proc()(for file in given#files do count(io::read(file), counts)));
  let top := list::take(commonest(counts), given#top);
  if given#json then print(json::show('object($top))) else for (text, times) in top do print(times, text)
));

count := proc(content, counts)(
  let cursor := parse::cursor(content, [(word, "(?u:\\w)+"), (skip, "(?u:\\W)+")]);
  for token(kind, text, _) in parse::ahead(cursor) do
    if kind == word then table::put(counts, string::lower(text), table::get_or(counts, string::lower(text), 0) + 1)
);

commonest := proc(counts)(list::sort_by(table::entries(counts), rs(text, times)((text, times) = (-times, text))));

test "the commonest word comes first" (
  let counts := table::new();
  count("To be, or not to be: to do.", counts);
  assert(list::take(commonest(counts), 2) == [("to", 3), ("be", 2)]);
);

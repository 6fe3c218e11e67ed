// Seeded slips of one token. The three kinds take turns, and each slip is at a place drawn from all those of its kind.
//
//   arity        an application of a symbol, built or matched, gets one more argument
//   field        a field after `#` or in a record, or a quoted key of `map::at` and the like, loses its last letter
//   constructor  a symbol becomes another that the same file uses
//
// A symbol is a word that the file marks, or that some sort has as a constructor. Tests, declarations and the insides
// of strings are left out. A slip is caught if `aplan check` of that one file has more to say than before.
strict;
marks skip, word, other, arity, field, constructor;
import parse::{Span, Token};
import process::{Reply};

sort Source = {path: String, text: String, code: List[Token], declared: Set[String], marked: Set[String]};

/// What may be put in place of a span.
sort Place = {source: Source, span: Span, choices: List[String]};

TOKENS := [
  (skip, "\\s+|//[^\\n]*"),
  (word, "[A-Za-z_][A-Za-z0-9_]*|`[A-Za-z_]+`"),
  (other, "\"(?:[^\"\\\\]|\\\\.)*\"|::|:=|."),
];

text_of: (Token) -> String := rs(text)(token(_, text, _) = string::replace(text, "`", ""));

// In a sort, a plain word with a capital letter is no constructor.
is_constructor := proc(token(_, text, _): Token): Bool (
  string::captures(text, "^[a-z`]") != none & text != "true" & text != "false"
);

// The top-level items of a file, each as its tokens.
items := proc(text: String): List[List[Token]] (
  let (done, item) := ([], []);
  for each in parse::ahead(parse::cursor(text, TOKENS)) do (
    let token(kind, _, (start, _)) := each;
    if kind == word & start > 0 & string::slice(text, start - 1, start) == "\n" then (
      done := [list::reverse(item), ..done];
      item := []
    );
    item := [each, ..item]
  );
  [each for each in list::reverse([list::reverse(item), ..done]) if each != []]
);

// Each token with the texts of the two before it and of the one after it.
in_context := proc(tokens: List[Token]): List[((String, String), (Token, String))] (
  let texts := list::map(tokens, text_of);
  list::zip(list::zip(["", "", ..texts], ["", ..texts]), list::zip(tokens, list::drop(texts, 1)))
);

read := proc(path: String): Source (
  let (text, code, declared, marked) := (io::read(path), [], #{}, #{});
  for item in items(text) do case list::map(item, text_of) of (
    ["marks", ..?words] = marked := set::union(marked, set::from_list(words)),
    list::contains(list::take(words, 2), "sort") & ~list::contains(words, ":=") -> ?words =
      for ((_, before), (each, after)) in in_context(item) do
        if list::contains(["=", "|", "'"], before) & after != "::" & (before == "'" | is_constructor(each)) then
          declared := set::add(declared, text_of(each)),
    list::contains(["test", "import", "strict"], first) -> [?first, .._] = (),
    _ = code := code ++ item,
  );
  Source{path, text, code, declared, marked}
);

// The words that a file gives another meaning: as a name, a parameter or a variable.
names_in := proc(source: Source): Set[String] (
  let (names, in_head) := (#{}, false);
  for ((_, before), (each, after)) in in_context(source#code) do (
    in_head := list::contains(["proc", "rs", "let", "for"], before)
      | in_head & ~list::contains([")", ":=", "in"], before) | in_head & list::contains([",", ")"], text_of(each));
    if in_head | before == "?" | after == ":=" then names := set::add(names, text_of(each))
  );
  let imports := [item for item in items(source#text) if text_of(item#(0)) == "import"];
  set::union(names, #{text_of(each) for item in imports for each in item})
);

places := proc(source: Source, constructors: Set[String]): List[(Symbol, Place)] (
  let (names, found, symbols, brackets) := (names_in(source), [], [], []);
  let is_symbol := proc(text)(
    (set::has(constructors, text) | set::has(source#marked, text)) & ~set::has(names, text)
  );
  for ((earlier, before), (token(kind, written, span), after)) in in_context(source#code) do (
    let (text, (_, stop)) := (string::replace(written, "`", ""), span);
    if list::contains(["(", "[", "{"], text) then brackets := [(earlier, before, text), ..brackets];
    if list::contains([")", "]", "}"], text) then brackets := list::drop(brackets, 1);
    let is_field := before == "#" | case brackets of (
      [(_, ?name, "{"), .._]    =
        string::captures(name, "^[A-Z]") != none & (before == "{" | before == ",") & after == ":",
      [("::", ?name, "("), .._] =
        list::contains(["at", "get", "get_or", "has", "put"], name) & earlier == "," & before == "'",
      _                         = false,
    );
    if kind != word then continue;
    if is_field then found := [(field, Place{source, span: (stop - 1, stop), choices: [""]}), ..found]
    else if is_symbol(text) & ~list::contains(["::", "'"], before) & ~list::contains([":", "::"], after) then (
      symbols := [(written, span), ..symbols];
      if after == "(" then found := [(arity, Place{source, span: (stop, stop + 1), choices: ["(0, "]}), ..found]
    )
  );
  let used := set::from_list([written for (written, _) in symbols]);
  found ++ [
    (constructor, Place{source, span, choices: set::to_list(set::remove(used, written))})
    for (written, span) in symbols if set::size(used) > 1
  ]
);

messages := proc(aplan: String, path: String): Int (
  let closed(errors) := process::read_line(process::start(aplan, ["check", path]), 600);
  list::length([line for line in string::lines(errors) if string::captures(line, "^(Error|Warning)") != none])
);

// Prints the slip if it is missed.
is_caught := proc(aplan: String, kind: Symbol, Place{source, span: (start, stop)}, new: String): Bool (
  let Source{path, text} := source;
  let slipped := string::slice(text, 0, start) ++ new ++ string::slice(text, stop, string::length(text));
  io::write(path, slipped);
  let after := messages(aplan, path);
  io::write(path, text);
  if after > 0 & after > messages(aplan, path) then return true;
  let (line, _) := parse::position(text, start);
  let [_, file] := string::split(path, case io::environment("APLAN_PATH") of (some(?root) = "\(root)/", none = "/"));
  print("missed \(kind) at \(file):\(line), `\(string::slice(text, start, stop))` to `\(new)`:");
  print("   ", string::trim(string::lines(slipped)#(line - 1)));
  false
);

let [aplan, wanted, seed, ..paths] := io::arguments();
let [some(count), some(number)] := [string::to_int(text, 10) for text in [wanted, seed]];
sources := list::map(paths, read);
constructors := #{text for source in sources for text in source#declared};
all := [each for source in sources for each in places(source, constructors)];
generator := random::new(number);
outcomes := [];
for turn in 0..count - 1 do (
  let kind := [arity, field, constructor]#(turn % 3);
  let place := random::choose(generator, [place for (other_kind, place) in all if other_kind == kind]);
  outcomes := [(kind, is_caught(aplan, kind, place, random::choose(generator, place#choices))), ..outcomes]
);
tally := proc(some_outcomes)(
  "\(list::length([k for (k, caught) in some_outcomes if caught])) of \(list::length(some_outcomes))"
);
for (kind, own) in list::group_by(list::reverse(outcomes), proc((kind, _))(kind)) do print("\(kind): \(tally(own))");
print("caught: \(tally(outcomes))");

// Random texts that are nearly right: sentences of a grammar with a slip now and then, and samples with damage.
strict;
marks token, word, number, space, sign;

/// A sentence for a symbol. A grammar maps each symbol, such as "$e", to templates whose words spaces separate. Deep
/// down only the first template is taken, so it must lead to an end. Now and then one symbol stands in for another.
export sentence := proc(grammar, start, generator)(
  let expand := proc(part, depth)(
    if ~map::has(grammar, part) then return part;
    let slips := depth > 1 & random::chance(generator, 1 / 100);
    let templates := map::at(grammar, if slips then random::choose(generator, map::keys(grammar)) else part);
    let is_deep := ~slips & ~random::chance(generator, 3 / math::max(depth, 3));
    let template := if is_deep then list::get(templates, 0) else random::choose(generator, templates);
    string::join(list::map(string::split(template, " "), proc(each)(expand(each, depth + 1))), " ")
  );
  expand(start, 0)
);

PIECES := [(word, "[A-Za-z_]\\w*"), (number, "[0-9]+"), (space, "\\s+"), (sign, "[-+*/<>=!|&.:^~]+|(?s:.)")];

// What editors, encodings and slips of the hand put into files.
DEBRIS := [
  "\r", "\n", "\t", "\0", "\xE9", "\xEF\xBB\xBF", "ї", "\u{A0}", "\u{201C}", "\x1A", "\"", "'", "|", "\\", "/*", "/--",
  "(", ")", "[", "]", "{", "}", "()", "..", "-", ";", ",", "_",
];

NUMBERS := ["0", "1", "2", "-1", "31", "32", "33", "1.5", "2147483647", "2147483648", "99999999999999999999"];

/// A text cut into pieces, for `damaged`.
export pieces := proc(text)(array::from_list(list::map(parse::ahead(parse::cursor(text, PIECES)), rs(kind, written)(
  token(kind, written, _) = (kind, written)
))));

/// The text of some pieces after a few changes. Most put like for like, so that many texts get past the parser.
export damaged := proc(original, donor, generator)(
  let parts := array::from_list(array::to_list(original));
  let place_in := proc(source)(random::int(generator, 0, array::size(source) - 1));
  for _ in 0..random::int(generator, 0, 2) do (
    let (at, source) := (place_in(parts), if random::chance(generator, 3 / 4) then original else donor);
    while array::get(parts, at) is (space, _) & random::chance(generator, 9 / 10) do at := place_in(parts);
    let (kind, written) := array::get(parts, at);
    let replace := proc(text)(array::set(parts, at, (kind, text)));
    let alike := proc(wanted)(
      let from := place_in(source);
      for _ in 1..200 do if ~wanted(array::get(source, from)) then from := place_in(source);
      from
    );
    let swap := proc(from, stop)(
      for i in at..stop(parts, at) do array::set(parts, i, (space, ""));
      replace(stretch(source, from, stop(source, from)))
    );
    case random::int(generator, 0, 15) of (
      0 = replace(random::choose(generator, DEBRIS) ++ written),
      1 = replace(""),
      2 = for i in at..array::size(parts) - 1 do array::set(parts, i, (space, "")),
      3 = replace(written ++ " " ++ text_at(source, place_in(source))),
      n < 7 & written == "(" -> ?n = swap(alike(proc(piece)(piece is (_, "("))), closing),
      n < 9 & kind == sign -> ?n = swap(alike(proc(piece)(piece is (_, $written))), ending),
      n < 9 & kind == number -> ?n = replace(random::choose(generator, NUMBERS)),
      _ = replace(text_at(source, alike(proc(piece)(piece is ($kind, _))))),
    )
  );
  stretch(parts, 0, array::size(parts) - 1)
);

text_at := proc(parts, i)(term::arg(array::get(parts, i), 1));

stretch := proc(parts, first, last)(string::concat(list::map(list::range(first, last), proc(i)(text_at(parts, i)))));

// The place of the bracket that closes the one at `start`.
closing := proc(parts, start)(
  let depth := 0;
  for i in start..array::size(parts) - 1 do (
    depth := depth + (case text_at(parts, i) of ("(" = 1, ")" = -1, _ = 0));
    if depth == 0 then return i
  );
  start
);

// The place of the `;` that ends the statement around `start`.
ending := proc(parts, start)(
  for i in start..array::size(parts) - 1 do if text_at(parts, i) == ";" then return i;
  start
);

/// A text for a reader: a sentence of its grammar, often damaged.
export faulty := proc(grammar, generator)(
  let fresh := proc()(sentence(grammar, "$file", generator));
  if random::chance(generator, 2 / 3) then fresh() else damaged(pieces(fresh()), pieces(fresh()), generator)
);

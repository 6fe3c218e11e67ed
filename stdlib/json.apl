// JSON as terms: objects are maps with string keys, arrays are lists, numbers are exact, and `true`, `false` and
// `null` are symbols.
strict;
marks object, syntax_error, idle, phil;

/// What a JSON text can stand for.
export sort Json = Number | String | Bool | null | List[Json] | Map[String, Json];

/// `parse(text)` is the term that a JSON text stands for. It raises `syntax_error(span, message)`, as the module
/// `parse` does.
export parse: (String) -> Json := native::json::parse;

/// `show(t)` writes a term as JSON, on one line. `object([(key, value), ..])` is an object with its keys in that
/// order. Any other term, a key too, and a fraction with no finite decimal form become strings, written as by `print`.
export show := proc(t): String (written(t, none));

/// `pretty(t)` is like `show`, with one member on each line, indented.
export pretty := proc(t): String (written(t, some("\n")));

// The margin is `some` line break with its indentation, or `none` to stay on the line. The pieces are joined once, so
// that the depth costs nothing.
written := proc(t, margin: Option[String]): String (string::concat(list::reverse(after([], t, margin))));

// Adds the pieces of `t` to those so far, which are listed from the last.
after := rs(pieces, t, margin, members)(
  t == true | t == false | t == null -> after(pieces, t, _)  = [t, ..pieces],
  is_number(t) & decimal_places(t) is some(?places) -> after(pieces, t, _) = [string::decimal(t, places), ..pieces],
  is_list(t) -> after(pieces, t, margin)                     = ["]", ..after_each(["[", ..pieces], t, after, margin)],
  is_list(members) -> after(pieces, object(members), margin) =
    ["}", ..after_each(["{", ..pieces], members, after_member, margin)],
  term::kind(t) == 'map -> after(pieces, t, margin)          = after(pieces, object(map::entries(t)), margin),
  after(pieces, t, _)                                        = [quoted(t), ..pieces],
);

after_member := proc(pieces, (key, value), margin)(after([": ", quoted(key), ..pieces], value, margin));

after_each := proc(pieces, items, add, margin)(
  if items == [] then return pieces;
  let (inner, before, between, last) := case margin of (
    none        = (none, "", ", ", ""),
    some(?text) = (let deeper := text ++ "  "; (some(deeper), deeper, "," ++ deeper, text)),
  );
  for item in items do (pieces := add([before, ..pieces], item, inner); before := between);
  [last, ..pieces]
);

quoted := proc(t): String (native::json::quote("\(t)"));

// Each decimal place cancels one factor 2 and one factor 5 of the denominator.
decimal_places := proc(x: Number): Option[Int] (
  let (rest, places) := (math::denominator(x), 0);
  while math::gcd(rest, 10) > 1 do (rest := rest / math::gcd(rest, 10); places := places + 1);
  if rest == 1 then some(places) else none
);

test "reading" (
  assert(parse("{\"a\": [1, -2.5e-1, null], \"b\": \"\\u0457\\n\"}") == {"a": [1, -1 / 4, null], "b": "ї\n"});
  assert(parse("100000000000000000000001") == 10^23 + 1);
  assert((try parse("[1,\n x]") catch (syntax_error(?span, _) = span)) == (5, 6));
);

test "writing" (
  assert(show({"b": [1, -1 / 8, true], "a": "\"\n"}) == "{\"a\": \"\\\"\\n\", \"b\": [1, -0.125, true]}");
  assert(show(object([(phil(1), idle), (1, 1 / 3)])) == "{\"phil(1)\": \"idle\", \"1\": \"1/3\"}");
  assert(show("\x1B\u{9B}\xE9") == "\"\\u001b\\u009b\\\\xE9\"");
  assert(pretty({"a": [1, 2], "b": {}}) == "{\n  \"a\": [\n    1,\n    2\n  ],\n  \"b\": {}\n}");
);

test "any depth is written and read" (
  let t := 1;
  for i in 1..50000 do t := if i % 2 == 0 then [t, null] else {"k": t};
  assert(parse(show(t)) == t);
);

test "a fault inside a string or a number has its own place" (
  let place := proc(text)(try parse(text) catch (syntax_error(?span, _) = span));
  assert(place("[1, 1e999999]") == (4, 12) & place("[\n\"a\xE9\"]") is (_, _) & place("[1,]") == (3, 4));
  assert(parse("\u{FEFF} {\"a\": 1, \"a\": [[], {}, \"]\"]} ") == {"a": [[], {}, "]"]});
);

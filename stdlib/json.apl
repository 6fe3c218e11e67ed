// JSON as terms: objects are maps with string keys, arrays are lists, numbers are exact, and `true`, `false` and
// `null` are symbols.
strict;
marks null, object, syntax_error, idle, phil;

/// `parse(text)` is the term that a JSON text stands for. It raises `syntax_error(span, message)`, as the module
/// `parse` does, also for more than 127 levels of nesting.
export parse := native::json::parse;

/// `show(t)` writes a term as JSON, on one line. `object([(key, value), ..])` is an object with its keys in that
/// order. Any other term, a key too, and a fraction with no finite decimal form become strings, written as by `print`.
export show := proc(t)(written(t, none));

/// `pretty(t)` is like `show`, with one member on each line, indented.
export pretty := proc(t)(written(t, some("\n")));

// The margin is `some` line break with its indentation, or `none` to stay on the line.
written := rs(t, margin, members)(
  t == true | t == false | t == null -> written(t, _) = string::concat([t]),
  is_number(t) & decimal_places(t) is some(?places) -> written(t, _) = string::decimal(t, places),
  is_list(t) -> written(t, margin) = enclosed("[", list::map(t, proc(x)(written(x, deeper(margin)))), "]", margin),
  is_list(members) -> written(object(members), margin) =
    enclosed("{", list::map(members, proc(pair)(member(pair, deeper(margin)))), "}", margin),
  term::kind(t) == 'map -> written(t, margin) = written(object(map::entries(t)), margin),
  written(t, _) = quoted(t),
);

member := rs(key, value, margin)(member((key, value), margin) = quoted(key) ++ ": " ++ written(value, margin));

quoted := proc(t)(native::json::quote(string::concat([t])));

deeper := rs(margin)(none = none, some(margin) = some(margin ++ "  "));

enclosed := rs(open, items, close, margin)(
  enclosed(open, [], close, _)               = open ++ close,
  enclosed(open, items, close, none)         = string::concat([open, string::join(items, ", "), close]),
  enclosed(open, items, close, some(margin)) =
    string::concat([open, margin, "  ", string::join(items, "," ++ margin ++ "  "), margin, close]),
);

// Each decimal place cancels one factor 2 and one factor 5 of the denominator.
decimal_places := proc(x)(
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

// A front end for a language of one's own, on the module `parse`: exact arithmetic, with located errors.
//
//     aplan examples/calculator.apl "2^100 / (1 + 0.5)"

Tokens := [
  (skip, "\\s+"),
  (number, "[0-9]+(\\.[0-9]+)?"),
  (name, "[a-z]+"),
  (sign, ["+", "-", "*", "/", "^", "(", ")"]),
];

Functions := {"abs": math::abs, "floor": math::floor, "ceiling": math::ceiling};

Grammar := parse::grammar(
  [(left, ["+", "-"]), (left, ["*", "/"]), (prefix, ["-"]), (right, ["^"])],
  proc(c)(operand(c)),
  rs(operator, x, y, span)(
    ("/", [_, 0], span)               = raise(syntax_error(span, "division by zero")),
    ~is_int(y) -> ("^", [_, y], span) = raise(syntax_error(span, "the exponent is not an integer")),
    (operator, x, _)                  = can(term::build(term::symbol(operator), x)),
  ),
);

operand := proc(c: parse::Cursor): Number (
  case parse::peek(c) of (
    token(number, ?digits, _) = (parse::next(c); let some(n) := string::to_number(digits); n),
    token(name, ?text, ?span) = (parse::next(c); function(text, span)(bracketed(c))),
    token(sign, "(", _)       = bracketed(c),
    _                         = parse::expected(c, "a number"),
  )
);

bracketed := proc(c: parse::Cursor): Number (
  parse::expect(c, "(");
  let inner := parse::expression(c, Grammar, 0);
  parse::expect(c, ")");
  inner
);

function := proc(text: String, span: parse::Span): Function (
  if map::get(Functions, text) is some(?found) then return found;
  let hint := case parse::suggest(text, map::keys(Functions)) of (
    some(?near) = "; did you mean `\(near)`?",
    none        = "",
  );
  raise(syntax_error(span, "there is no function `\(text)`\(hint)"))
);

calculate := proc(text: String): Number (
  let c := parse::cursor(text, Tokens);
  let result := parse::expression(c, Grammar, 0);
  parse::expect(c, "");
  result
);

for text in if io::arguments() == [] then ["floor(-2^2 + 7 / 2) - 0.25"] else io::arguments() do
  try print(calculate(text))  // => -5/4
  catch (syntax_error(?span, ?message) = (
    parse::report(error, ("argument", text), message, [(span, "")], []);
    io::exit(2)
  ));

test "mistakes are located" (
  let mistake := proc(text)(try calculate(text) catch (syntax_error(?span, ?message) = (span, message)));
  assert(mistake("1 + * 2") == ((4, 5), "expected a number, found `*`"));
  assert(mistake("3 + 1 / (2 - 2)") == ((4, 15), "division by zero"));
  assert(mistake("flor(1)") == ((0, 4), "there is no function `flor`; did you mean `floor`?"));
);

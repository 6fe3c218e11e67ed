// What a file holds, whichever its format: `problem(format, rules, symbols, variables, restriction)`.
//
// `rules` lists `(left -> right, span)`. `symbols` is a table from each function symbol's name to its arity, and
// `variables` is a table of the names declared as variables. `restriction` is `innermost(span)` or `none`.
strict;
marks syntax_error;

// With this before its name, no symbol of a file is one that the language computes with, such as `+` or `true`.
// A trace shows such a symbol without it.
MARK := "\0";

/// The symbol that a name in a file stands for.
export symbol := proc(name)(term::symbol(MARK ++ name));

/// The name of such a symbol.
export name_of := proc(f)(string::slice(term::name(f), string::length(MARK), string::length(term::name(f))));

/// Raises a syntax error whose message is these parts.
export reject := proc(span, parts)(raise(syntax_error(span, string::concat(parts))));

/// The name, if it is fit to be one. An invisible character would silently make a constant of a variable.
export checked_name := proc(name, span)(
  if is_visible(name) then name
  else reject(span, ["a name must be UTF-8 text without invisible characters or unusual spaces"])
);

is_visible := rules::memo(proc(name)(
  list::all(string::bytes(name), proc(byte)(byte > 32 & byte < 127))
    | string::captures(name, "^(?u:[^\\p{C}\\p{Z}])+$") != none
));

/// The application of a function symbol, which must have as many arguments as the table says.
export application := proc(name, arguments, symbols, span)(
  let (arity, found) := (table::get_or(symbols, name, 0), list::length(arguments));
  if arity != found then
    reject(span, ["`", name, "` takes ", arity, if arity == 1 then " argument" else " arguments", ", not ", found]);
  term::build(symbol(name), arguments)
);

// A rule is compiled like code, which has such limits.
DEEPEST_RULE := 4000;
LARGEST_RULE := 20000;

/// `(rule, span)`, unless the rule is too large to be compiled.
export located_rule := proc(sides, span)(
  let is_within := proc(t, levels)(levels >= 0 & list::all(term::args(t), proc(part)(is_within(part, levels - 1))));
  if term::size(sides) > LARGEST_RULE + 1 | ~is_within(sides, DEEPEST_RULE + 1) then
    reject(span, ["a rule can have at most ", LARGEST_RULE, " symbols, nested at most ", DEEPEST_RULE, " deep"]);
  (sides, span)
);

/// Reads a natural number.
export natural := proc(c, what)(
  let text := term::arg(parse::peek(c), 1);
  if string::captures(text, "^[0-9]+$") == none then parse::expected(c, what);
  parse::next(c);
  term::arg(string::to_int(text, 10), 0)
);

/// The span of the next token.
export here := proc(c)(term::arg(parse::peek(c), 2));

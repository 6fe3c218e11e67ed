// What a file holds, whichever its format.
strict;
marks syntax_error;
import parse::{Cursor, Span, Token};
import "../completion/terms.apl"::{Rule};

export sort Format = ari | tpdb;

/// The arity of each function symbol, by its name.
export sort Symbols = Table[String, Int];

/// `variables` has the names that are declared as variables. `innermost` is where the file asks for that strategy.
export sort Problem = {
  format: Format, rules: List[(Rule, Span)], symbols: Symbols, variables: Table[String, ()], innermost: Option[Span],
};

// With this before its name, no symbol of a file is one that the language computes with, such as `+` or `true`.
// A trace shows such a symbol without it.
MARK := "\0";

/// The symbol that a name in a file stands for.
export symbol := proc(name: String): Symbol (term::symbol(MARK ++ name));

/// The name of such a symbol.
export name_of := proc(f: Symbol): String (
  string::slice(term::name(f), string::length(MARK), string::length(term::name(f)))
);

/// Raises a syntax error.
export reject := proc(span: Span, message: String)(raise(syntax_error(span, message)));

/// The name, if it is fit to be one. An invisible character would silently make a constant of a variable.
export checked_name := proc(name: String, span: Span): String (
  if is_visible(name) then name
  else reject(span, "a name must be UTF-8 text without invisible characters or unusual spaces")
);

is_visible := rules::memo(proc(name)(
  list::all(string::bytes(name), proc(byte)(byte > 32 & byte < 127))
    | string::captures(name, "^(?u:[^\\p{C}\\p{Z}])+$") != none
));

/// The application of a function symbol, which must have as many arguments as the table says.
export application := proc(name: String, arguments: List[Any], symbols: Symbols, span: Span)(
  let (arity, found) := (table::get_or(symbols, name, 0), list::length(arguments));
  if arity != found then
    reject(span, "`\(name)` takes \(arity) argument\(if arity == 1 then "" else "s"), not \(found)");
  term::build(symbol(name), arguments)
);

// A rule is compiled like code, which has such limits.
DEEPEST_RULE := 4000;
LARGEST_RULE := 20000;

/// `(rule, span)`, unless the rule is too large to be compiled.
export located_rule := proc(sides: Rule, span: Span): (Rule, Span) (
  let is_within := proc(t, levels)(levels >= 0 & list::all(term::args(t), proc(part)(is_within(part, levels - 1))));
  if term::size(sides) > LARGEST_RULE + 1 | ~is_within(sides, DEEPEST_RULE + 1) then
    reject(span, "a rule can have at most \(LARGEST_RULE) symbols, nested at most \(DEEPEST_RULE) deep");
  (sides, span)
);

/// Reads a natural number.
export natural := proc(c: Cursor, what: String): Int (
  let token(_, text, _) := parse::peek(c);
  if string::captures(text, "^[0-9]+$") == none then parse::expected(c, what);
  parse::next(c);
  string::to_int(text, 10)#(0)
);

/// The span of the next token.
export here := proc(c: Cursor): Span (let token(_, _, span) := parse::peek(c); span);

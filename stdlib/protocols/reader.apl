// Reads the text of a `.bp` file into a specification: a list of declarations, as in docs/protocol-library.md.
strict;
marks token, skip, error, syntax_error, left, right, neither, prefix, Word, Number, Sign, Text;
import parse::{Cursor};

/// A name, a type or an expression: the term that it looks like, or a `Notation`. Each part of one that has been read
/// is `term @ span`, for messages.
export sort Written = Any;

/// The names with a space in them are those that no file can declare.
export sort Notation =
    enumeration(List[Written]) | `with fields`(Written, List[Binder]) | `record of`(List[Binder])
  | forall(List[Binder], Written) | exists(List[Binder], Written)
  | `count of`(List[Binder], Written) | `sum of`(List[Binder], Written)
  | `set of`(List[Written]) | `set for`(List[Binder], Written, Written) | `in set`(Written, Written)
  | `is like`(Written, Written) | `let in`(Written, Written, Written)
  | `post if`(Written, List[Written], List[Written]) | `post forall`(List[Binder], List[Written])
  | `post let`(Written, Written, List[Written]);

/// A name, with its type or the set that it ranges over.
export sort Binder = (Written, Written | `member of`(Written));

export sort WrittenEvent =
  message(Written, Written, Written) | action(Written, Written) | choice(List[List[WrittenEvent]]);

export sort Declaration =
    const(Written, Written) | type(Written, Written) | define(Written, List[Written], Written)
  | attribute(Written, List[Written], Written, Option[Written]) | agent(Written, List[Written], List[Declaration])
  | protocol(Written, List[Binder], Option[Written], Written, List[WrittenEvent], List[Written])
  | init(Written) | final(Written) | safety(Written, Written) | goal(Written, Written) | temporal(Written, Written)
  | fair(weak | strong, Written) | fair_agent(weak | strong, Written) | `import`(Written);

TOKENS := [
  (skip, "(?:[ \\t\\r\\n]|\\xC2\\xA0)+|//[^\\r\\n]*|/\\*(?:[^*]|\\*+[^*/])*\\*+/"),
  (error("this comment is never closed"), ["/*"]),
  (Number, "[0-9]+(?:\\.[0-9]+)?"),
  (Sign, [
    "if", "then", "else", "forall", "exists", "div", "<->", "->", "|", "&", "=", "==", "!=", "<", "<=", ">", ">=",
    "..", "+", "-", "++", "*", "/", "%", "~", "^", ".", ",", ";", ":", ":=", "(", ")", "[", "]", "{", "}", "#{",
  ]),
  (Text, "\"[^\"\\r\\n]*\""),
  (error("write `&` for conjunction"), ["&&"]),
  (error("write `|` for disjunction"), ["||"]),
  (error("write `~` for negation"), ["!"]),
  (error("write `->` for implication"), ["=>"]),
  (error("a comment starts with `//`"), ["#"]),
  (Word, "(?u:[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*)"),
];

// A type stops before `=`, which starts an initial value.
TYPE_LEVEL := 5;

HEADS := {"==": `=`, "in": `in set`, "is": `is like`};

// `last` reads what ends an `if` or a `let`.
grammar := proc(words: List[String], last: (Cursor) -> Written): parse::Grammar (parse::grammar(
  [
    (left, ["<->"]), (right, ["->"]), (left, ["|"]), (left, ["&"]),
    (neither, ["=", "==", "!=", "<", "<=", ">", ">=", ..words]), (neither, [".."]), (left, ["+", "-", "++"]),
    (left, ["*", "/", "%", "div"]), (prefix, ["-", "~"]), (right, ["^"]),
  ],
  proc(c)(selection(c, last)),
  proc(operator, operands, span)(term::build(map::get_or(HEADS, operator, term::symbol(operator)), operands) @ span),
));

GRAMMAR := grammar(["is", "in"], proc(c)(expression(c)));
WITHOUT_IN := grammar(["is"], proc(c)(before_in(c)));

/// The declarations in a text. It raises `syntax_error(span, message)`.
export specification := proc(text: String): List[Declaration] (
  let (c, found) := (parse::cursor(text, TOKENS), []);
  while ~parse::at(c, "") do found := [declaration(c), ..found];
  list::reverse(found)
);

/// The expressions in a text, which commas separate.
export expressions := proc(text: String): List[Written] (whole(text, proc(c)(parse::separated(c, ",", expression))));

/// The process that a text holds, with or without a final `;`.
export chart := proc(text: String): List[WrittenEvent] (
  whole(text, proc(c)(let events := behaviour(c); parse::accept(c, ";"); events))
);

whole := proc(text: String, item: (Cursor) -> T): T (
  let c := parse::cursor(text, TOKENS);
  let result := item(c);
  parse::expect(c, "");
  result
);

/// A term without its spans.
export without_places: (Any) -> Any := rs(t)(t @ _ = without_places(t), t = term::map_args(t, without_places));

/// A term as its head and its arguments, whether or not it has a place.
export split: (Written) -> (Any, List[Written]) := rs(t)(t @ _ = split(t), t = (term::head(t), term::args(t)));

located := proc(c: Cursor, item: (Cursor) -> Written): Written (
  let start := parse::offset(c);
  item(c) @ parse::span_from(c, start)
);

name := proc(c: Cursor): Written (located(c, proc(c)(term::symbol(parse::expect_kind(c, Word, "a name")))));

after := proc(c: Cursor, text: String, item: (Cursor) -> T): T (parse::expect(c, text); item(c));

optional := proc(c: Cursor, text: String, item: (Cursor) -> T): Option[T] (
  if parse::accept(c, text) then some(item(c)) else none
);

ended := proc(c: Cursor, result: T): T (
  if ~parse::accept(c, ";") then (
    let (_, stop) := parse::span_from(c, 0);
    let token(_, next, _) := parse::peek(c);
    refuse_slip(c);
    raise(syntax_error((stop, stop), "expected `;`" ++ (if next == "" then "" else " before `\(next)`")))
  );
  result
);

// What other languages have, where an expression or a type has ended.
SLIPS := {
  "and": "write `&` for conjunction", "or": "write `|` for disjunction", "mod": "write `%` for the remainder",
  "[": "an index goes in parentheses, as in `a(i)`",
  ":=": "`:=` assigns, in `post`; write `=` here",
};

refuse_slip := proc(c: Cursor)(
  if parse::peek(c) is token(_, ?text, _) & map::get(SLIPS, text) is some(?advice) then refuse(c, advice)
);

refuse := proc(c: Cursor, why: String)(let token(_, _, span) := parse::peek(c); raise(syntax_error(span, why)));

bracketed := proc(c: Cursor, open: String, item: (Cursor) -> T, close: String): List[T] (
  parse::expect(c, open);
  let items := if parse::at(c, close) then [] else parse::separated(c, ",", item);
  refuse_slip(c);
  parse::expect(c, close);
  items
);

arguments := proc(c: Cursor, item: (Cursor) -> T): List[T] (
  if parse::at(c, "(") then bracketed(c, "(", item, ")") else []
);

// Reads one of the keywords, or says which was meant.
keyword := proc(c: Cursor, keywords: List[String], what: String): String (
  let token(_, text, span) := parse::peek(c);
  if list::contains(keywords, text) then (parse::next(c); return text);
  if parse::suggest(text, keywords) is some(?meant) then
    raise(syntax_error(span, "expected \(what), found `\(text)`; did you mean `\(meant)`?"));
  parse::expected(c, "\(what) (\(string::join(keywords, ", ")))")
);

DECLARATIONS := [
  "const", "type", "agent", "attribute", "define", "protocol", "init", "final", "safety", "goal", "temporal", "fair",
  "import",
];

declaration := proc(c: Cursor): Declaration (
  if parse::at(c, "invariant") then refuse(c, "an invariant is declared with `safety`");
  if parse::at(c, "-") then refuse(c, "a comment starts with `//`");
  case keyword(c, DECLARATIONS, "a declaration") of (
    "const"     = ended(c, const(name(c), after(c, "=", expression))),
    "type"      = ended(c, type(name(c), after(c, "=", type_expression))),
    "agent"     = agent(name(c), arguments(c, type_expression), members(c)),
    "attribute" = typed_attribute(c),
    "define"    = ended(c, define(name(c), arguments(c, name), after(c, "=", expression))),
    "protocol"  = basic_protocol(c),
    "init"      = ended(c, init(expression(c))),
    "final"     = ended(c, final(expression(c))),
    "safety"    = ended(c, safety(title(c), after(c, ":", expression))),
    "goal"      = ended(c, goal(title(c), after(c, ":", expression))),
    "temporal"  = ended(c, temporal(title(c), after(c, ":", expression))),
    "fair"      = ended(c, fairness(c)),
    "import"    = ended(c, `import`(located(c, path))),
  )
);

fairness := proc(c: Cursor): Declaration (
  let strength := term::symbol(keyword(c, ["weak", "strong"], "a kind of fairness"));
  if parse::ahead(c) is [token(_, "agent", _), token(Word, _, _), .._]
  then fair_agent(strength, after(c, "agent", name))
  else fair(strength, name(c))
);

path := proc(c: Cursor): String (
  let text := parse::expect_kind(c, Text, "the name of a file in double quotes");
  string::slice(text, 1, string::length(text) - 1)
);

title := proc(c: Cursor): Written (
  if ~(parse::ahead(c) is [_, token(_, ":", _), .._]) then
    refuse(c, "a property needs a name, as in `safety NAME: ..;`");
  name(c)
);

members := proc(c: Cursor): List[Declaration] (
  if ~parse::accept(c, "{") then return ended(c, []);
  let found := [];
  while ~parse::accept(c, "}") do found := [typed_attribute(c), ..found];
  parse::accept(c, ";");
  list::reverse(found)
);

typed_attribute := proc(c: Cursor): Declaration (ended(c, attribute(
  name(c), arguments(c, type_expression), after(c, ":", type_expression), optional(c, "=", expression),
)));

field := proc(c: Cursor): Binder ((name(c), after(c, ":", type_expression)));

parameter := proc(c: Cursor): Binder (
  if parse::ahead(c) is [_, token(_, "in", _), .._] then (name(c), `member of`(after(c, "in", type_expression)))
  else field(c)
);

PARTS := ["pre", "process", "post"];

basic_protocol := proc(c: Cursor): Declaration (
  let (called, parameters, key) := (name(c), arguments(c, parameter), optional(c, "by", application));
  let parts := {};
  parse::expect(c, "{");
  while ~parse::accept(c, "}") do (
    let token(_, _, span) := parse::peek(c);
    if parse::at(c, "-") then refuse(c, "a comment starts with `//`");
    if map::has(parts, "post") & ~list::any(PARTS, proc(word)(parse::at(c, word))) & assigns(c) then
      refuse(c, "commas separate the items of `post`, not `;`");
    let part := keyword(c, PARTS, "`}` or a part of the protocol");
    if map::has(parts, part) then raise(syntax_error(span, "this protocol already has a `\(part)`"));
    parts := map::put(parts, part, ended(c, case part of (
      "pre"     = expression(c),
      "process" = behaviour(c),
      "post"    = post_items(c),
    )))
  );
  parse::accept(c, ";");
  let part := proc(heading, absent)(map::get_or(parts, heading, absent));
  protocol(called, parameters, key, part("pre", true), part("process", []), part("post", []))
);

// How each bracket changes the depth.
BRACKETS := {"(": 1, "[": 1, "{": 1, "#{": 1, ")": -1, "]": -1, "}": -1};

// Whether the next item of a `post` has an assignment in it.
assigns := proc(c: Cursor): Bool (
  let (rest, depth) := (parse::ahead(c), 0);
  while rest is [token(_, ?text, _), ..?more] & text != ";" & depth >= 0 & (text != "," | depth > 0) do (
    if text == ":=" then return true;
    depth := depth + map::get_or(BRACKETS, text, 0);
    rest := if is_let(rest) then list::drop(rest, 3) else more
  );
  false
);

is_let := proc(tokens: List[Any]): Bool (tokens is [token(_, "let", _), token(Word, _, _), token(_, ":=", _), .._]);

// The tokens after the bracket that closes the one that is first.
beyond := proc(tokens: List[Any]): List[Any] (
  let depth := 0;
  while tokens is [token(_, ?text, _), ..?more] do (
    depth := depth + map::get_or(BRACKETS, text, 0);
    tokens := more;
    if depth <= 0 then break
  );
  tokens
);

post_items := proc(c: Cursor): List[Written] (list::concat(parse::separated(c, ",", branch)));

// One item of a `post`, or several in parentheses.
branch := proc(c: Cursor): List[Written] (parse::nested(c, proc(c)(
  if ~assigns(c) then [expression(c)]
  else if parse::at(c, "(") & ~(beyond(parse::ahead(c)) is [token(_, ":=", _), .._]) then enclosed(c, post_items)
  else if parse::at(c, "if") then [located(c, proc(c)(`post if`(
    after(c, "if", expression), after(c, "then", branch), if parse::accept(c, "else") then branch(c) else [],
  )))]
  else if parse::at(c, "forall") then
    [located(c, proc(c)(`post forall`(after(c, "forall", binders), enclosed(c, post_items))))]
  else if is_let(parse::ahead(c)) then
    [located(c, proc(c)(`post let`(after(c, "let", name), after(c, ":=", before_in), after(c, "in", branch))))]
  else (let first := expression(c); [if parse::accept(c, ":=") then `:=`(first, expression(c)) else first])
)));

behaviour := proc(c: Cursor): List[WrittenEvent] (
  case parse::separated(c, "+", proc(c)(list::concat(parse::separated(c, ",", events)))) of (
    [?only]       = only,
    ?alternatives = [choice(alternatives)],
  )
);

events := proc(c: Cursor): List[WrittenEvent] (
  if parse::accept(c, "(") then (
    let inside := if parse::at(c, ")") then [] else parse::nested(c, behaviour);
    parse::expect(c, ")");
    return inside
  );
  let actor := application(c);
  if parse::at(c, ";") | parse::at(c, ",") then
    refuse(c, "an event is `AGENT: action` or `SENDER -> RECEIVER: message`");
  if parse::accept(c, "->") then [message(actor, application(c), after(c, ":", application))]
  else [action(actor, after(c, ":", application))]
);

expression := proc(c: Cursor): Written (parse::expression(c, GRAMMAR, 0));

before_in := proc(c: Cursor): Written (parse::expression(c, WITHOUT_IN, 0));

type_expression := proc(c: Cursor): Written (parse::expression(c, GRAMMAR, TYPE_LEVEL));

application := proc(c: Cursor): Written (
  located(c, proc(c)(term::build(without_places(name(c)), arguments(c, expression))))
);

selection := proc(c: Cursor, last: (Cursor) -> Written): Written (
  let start := parse::offset(c);
  let further := proc(owner)(
    if ~parse::accept(c, ".") then return owner;
    let selected := (owner.application(c)) @ parse::span_from(c, start);
    parse::nested(c, proc(_)(further(selected)))
  );
  further(primary(c, last))
);

primary := proc(c: Cursor, last: (Cursor) -> Written): Written (
  case parse::peek(c) of (
    is_let(parse::ahead(c)) -> _ =
      located(c, proc(c)(`let in`(after(c, "let", name), after(c, ":=", before_in), after(c, "in", last)))),
    parse::ahead(c) is [_, token(Word, ?next, _), .._] & ~list::contains(["in", "is", "for"], next) ->
      token(Word, "not", _) = refuse(c, "write `~` for negation"),
    has_binders(c) -> token(_, "count", _) = located(c, proc(c)(quantified(c, `count of`))),
    has_binders(c) -> token(_, "sum", _) = located(c, proc(c)(quantified(c, `sum of`))),
    has_binders(c) -> token(_, "record", _) =
      located(c, proc(c)(parse::next(c); `record of`(bracketed(c, "(", field, ")")))),
    token(Word, _, _)             = application(c),
    token(Number, ?digits, ?span) = (parse::next(c); let some(value) := string::to_number(digits); value @ span),
    token(_, "(", _)              = located(c, parenthesised),
    token(_, "[", _)              = located(c, proc(c)(bracketed(c, "[", expression, "]"))),
    token(_, "{", _)              = located(c, proc(c)(enumeration(bracketed(c, "{", constant, "}")))),
    token(_, "#{", _)             = located(c, set_expression),
    token(_, "if", _)             = located(c, proc(c)(
      term::build(`if`, [after(c, "if", expression), after(c, "then", expression), after(c, "else", last)])
    )),
    token(_, "forall", _)         = located(c, proc(c)(quantified(c, forall))),
    token(_, "exists", _)         = located(c, proc(c)(quantified(c, exists))),
    _                             = parse::expected(c, "an expression"),
  )
);

// Whether binders follow the next word, and not the arguments of something that the file declares.
has_binders := proc(c: Cursor): Bool (
  parse::ahead(c) is [_, ..?rest] & rest is [token(_, "(", _), token(Word, _, _), token(_, ?sign, _), .._]
    & (sign == ":" | sign == "in" & beyond(rest) is [token(_, "(", _), .._])
);

constant := proc(c: Cursor): Written (
  let (called, fields) := (name(c), arguments(c, field));
  if fields == [] then called else `with fields`(called, fields)
);

set_expression := proc(c: Cursor): Notation (
  parse::next(c);
  let (items, bound) := (if parse::at(c, "}") then [] else parse::separated(c, ",", expression), []);
  while items is [_] & parse::accept(c, "for") do bound := bound ++ parse::separated(c, ",", parameter);
  let condition := if bound != [] & parse::accept(c, "if") then expression(c) else true;
  refuse_slip(c);
  parse::expect(c, "}");
  if bound == [] then `set of`(items) else `set for`(bound, condition, items#(0))
);

enclosed := proc(c: Cursor, item: (Cursor) -> T): T (
  let inside := after(c, "(", item);
  refuse_slip(c);
  parse::expect(c, ")");
  inside
);

parenthesised := proc(c: Cursor): Written (
  let parts := enclosed(c, proc(c)(parse::separated(c, ",", expression)));
  if parts is [?only @ _] then only else term::build(term::head((0, 0)), parts)
);

binders := proc(c: Cursor): List[Binder] (bracketed(c, "(", parameter, ")"));

quantified := proc(c: Cursor, quantifier: Symbol): Notation (
  parse::next(c);
  term::build(quantifier, [binders(c), enclosed(c, expression)])
);

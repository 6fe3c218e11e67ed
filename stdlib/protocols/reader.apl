// Reads the text of a `.bp` file into a specification: a list of declarations, as in docs/protocol-library.md.
strict;
marks token, skip, error, syntax_error, left, right, neither, prefix, Word, Number, Sign;
import parse::{Cursor};

/// A name, a type or an expression: the term that it looks like, or a `Notation`. Each part of one that has been read
/// is `term @ span`, for messages.
export sort Written = Any;

export sort Notation =
  enumeration(List[Written]) | forall(List[(Written, Written)], Written) | exists(List[(Written, Written)], Written);

export sort WrittenEvent =
  message(Written, Written, Written) | action(Written, Written) | choice(List[List[WrittenEvent]]);

export sort Declaration =
    const(Written, Written) | type(Written, Written) | define(Written, List[Written], Written)
  | attribute(Written, List[Written], Written, Option[Written]) | agent(Written, List[Written], List[Declaration])
  | protocol(Written, List[(Written, Written)], Option[Written], Written, List[WrittenEvent], List[Written])
  | init(Written) | final(Written) | safety(Written, Written) | goal(Written, Written);

TOKENS := [
  (skip, "(?:[ \\t\\r\\n]|\\xC2\\xA0)+|//[^\\r\\n]*|/\\*(?:[^*]|\\*+[^*/])*\\*+/"),
  (error("this comment is never closed"), ["/*"]),
  (Number, "[0-9]+(?:\\.[0-9]+)?"),
  (Sign, [
    "if", "then", "else", "forall", "exists", "div", "<->", "->", "|", "&", "=", "==", "!=", "<", "<=", ">", ">=",
    "..", "+", "-", "++", "*", "/", "%", "~", "^", ".", ",", ";", ":", ":=", "(", ")", "[", "]", "{", "}",
  ]),
  (error("write `&` for conjunction"), ["&&"]),
  (error("write `|` for disjunction"), ["||"]),
  (error("write `~` for negation"), ["!"]),
  (error("write `->` for implication"), ["=>"]),
  (error("a comment starts with `//`"), ["#"]),
  (Word, "(?u:[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*)"),
];

LEVELS := [
  (left, ["<->"]), (right, ["->"]), (left, ["|"]), (left, ["&"]), (neither, ["=", "==", "!=", "<", "<=", ">", ">="]),
  (neither, [".."]), (left, ["+", "-", "++"]), (left, ["*", "/", "%", "div"]), (prefix, ["-", "~"]), (right, ["^"]),
];

// A type stops before `=`, which starts an initial value.
TYPE_LEVEL := 5;

GRAMMAR := parse::grammar(LEVELS, proc(c)(selection(c)), proc(operator, operands, span)(
  term::build(term::symbol(if operator == "==" then "=" else operator), operands) @ span
));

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

DECLARATIONS := ["const", "type", "agent", "attribute", "define", "protocol", "init", "final", "safety", "goal"];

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
  )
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

parameter := proc(c: Cursor): (Written, Written) ((name(c), after(c, ":", type_expression)));

basic_protocol := proc(c: Cursor): Declaration (
  let (called, parameters, key) := (name(c), arguments(c, parameter), optional(c, "by", application));
  let parts := {};
  parse::expect(c, "{");
  while ~parse::accept(c, "}") do (
    let token(_, _, span) := parse::peek(c);
    if parse::at(c, "-") then refuse(c, "a comment starts with `//`");
    if map::has(parts, "post") & assigns(parse::ahead(c)) then
      refuse(c, "commas separate the items of `post`, not `;`");
    let part := keyword(c, ["pre", "process", "post"], "`}` or a part of the protocol");
    if map::has(parts, part) then raise(syntax_error(span, "this protocol already has a `\(part)`"));
    parts := map::put(parts, part, ended(c, case part of (
      "pre"     = expression(c),
      "process" = behaviour(c),
      "post"    = parse::separated(c, ",", post_item),
    )))
  );
  parse::accept(c, ";");
  let part := proc(heading, absent)(map::get_or(parts, heading, absent));
  protocol(called, parameters, key, part("pre", true), part("process", []), part("post", []))
);

// Whether some tokens are an assignment, and do not start a part of a protocol.
assigns: (List[Any]) -> Bool := rs(text, rest)(
  [token(_, ":=", _), .._]     = true,
  [token(_, text, _), ..rest] = ~list::contains([";", "}", "pre", "process", "post"], text) & assigns(rest),
  []                           = false,
);

post_item := proc(c: Cursor): Written (
  let first := expression(c);
  if parse::accept(c, ":=") then `:=`(first, expression(c)) else first
);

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

type_expression := proc(c: Cursor): Written (parse::expression(c, GRAMMAR, TYPE_LEVEL));

application := proc(c: Cursor): Written (
  located(c, proc(c)(term::build(without_places(name(c)), arguments(c, expression))))
);

selection := proc(c: Cursor): Written (
  let start := parse::offset(c);
  let owner := primary(c);
  if parse::accept(c, ".") then (owner.application(c)) @ parse::span_from(c, start) else owner
);

primary := proc(c: Cursor): Written (
  case parse::peek(c) of (
    parse::ahead(c) is [_, token(Word, _, _), .._] -> token(Word, "not", _) = refuse(c, "write `~` for negation"),
    token(Word, _, _) = application(c),
    token(Number, ?digits, ?span) = (parse::next(c); let some(value) := string::to_number(digits); value @ span),
    token(_, "(", _) = located(c, parenthesised),
    token(_, "[", _) = located(c, proc(c)(bracketed(c, "[", expression, "]"))),
    token(_, "{", _) = located(c, proc(c)(enumeration(bracketed(c, "{", name, "}")))),
    token(_, "if", _) = located(c, proc(c)(
      term::build(`if`, [after(c, "if", expression), after(c, "then", expression), after(c, "else", expression)])
    )),
    token(_, "forall", _) = located(c, proc(c)(quantified(c, forall))),
    token(_, "exists", _) = located(c, proc(c)(quantified(c, exists))),
    _ = parse::expected(c, "an expression"),
  )
);

parenthesised := proc(c: Cursor): Written (
  let parts := after(c, "(", proc(c)(parse::separated(c, ",", expression)));
  refuse_slip(c);
  parse::expect(c, ")");
  if parts is [?only @ _] then only else term::build(term::head((0, 0)), parts)
);

quantified := proc(c: Cursor, quantifier: Symbol): Notation (
  parse::next(c);
  let (bound, body) := (bracketed(c, "(", parameter, ")"), after(c, "(", expression));
  refuse_slip(c);
  parse::expect(c, ")");
  term::build(quantifier, [bound, body])
);

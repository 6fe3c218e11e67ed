// Reads a chart in the language of mscgen, as a process. An entity's label, or else its name, is an agent. An arrow is
// a message, a box on one entity is a local action, and the dividers `alt`, `or` and `end` enclose a choice. Notes,
// gaps and other dividers are passed over.
strict;
marks skip, token, syntax_error, Name, Quoted, Sign, Divider, message, action, choice;
import "reader.apl"::{expressions, without_places};

FORWARD := ["->", "=>", "=>>", ">>", ":>"];
BACKWARD := ["<-", "<=", "<<=", "<<", "<:"];
BOXES := ["box", "rbox", "abox"];

TOKENS := [
  (skip, "\\s+|(?:#|//)[^\\r\\n]*|/\\*(?:[^*]|\\*+[^*/])*\\*+/"),
  (Sign, ["{", "}", "[", "]", ",", ";", "=", "---", "...", "|||", "*", "-x", "x-", ..FORWARD ++ BACKWARD]),
  (Name, "[A-Za-z0-9_]+(?:\\.[0-9]+)?"),
  (Quoted, "\"(?:[^\"\\\\]|\\\\.)*\""),
];

/// The process in a text, with spans, as reader.apl gives one.
export chart := proc(text)(
  let c := parse::cursor(text, TOKENS);
  parse::expect(c, "msc");
  parse::expect(c, "{");
  if parse::ahead(c) is [_, token(_, "=", _), .._] then statement(c, setting);
  let entities := map::from_list(statement(c, entity));
  let rows := [];
  while ~parse::accept(c, "}") do rows := list::reverse(list::concat(statement(c, proc(c)(arc(c, entities))))) ++ rows;
  parse::expect(c, "");
  case sequence(c, list::reverse(rows)) of (
    (?items, [])                    = items,
    (_, [Divider(?word @ ?span), .._]) = raise(syntax_error(span, "this `" ++ word ++ "` has no `alt`")),
  )
);

statement := proc(c, item)(let items := parse::separated(c, ",", item); parse::expect(c, ";"); items);

// A name or a string, as `text @ span`.
word := proc(c)(
  case parse::peek(c) of (
    token(Name, ?text, ?span)   = (parse::next(c); text @ span),
    token(Quoted, ?text, ?span) = (parse::next(c); string::slice(text, 1, string::length(text) - 1) @ span),
    _                           = parse::expected(c, "a name or a string"),
  )
);

setting := proc(c)(let (key @ _) := word(c); parse::expect(c, "="); (string::lower(key), word(c)));

label := proc(c)(
  if ~parse::accept(c, "[") then return none;
  let settings := map::from_list(parse::separated(c, ",", setting));
  parse::expect(c, "]");
  map::get(settings, "label")
);

entity := proc(c)(
  let (name @ span) := word(c);
  (name, case label(c) of (some(?written) = written, none = name @ span))
);

// The one application, such as `take(1)`, that a label holds.
application := rs(text, span)(text @ span = (
  let refuse := proc()(raise(syntax_error(span, "expected a name with its arguments, such as `take(1)`")));
  let found := try without_places(expressions(text)) catch (syntax_error(_, _) = refuse());
  if found is [?e] & string::captures(text, "^[^(+*/.,<=>~|&-]+(?:\\(.*\\))?\\s*$") != none & is_symbol(term::head(e))
  then e @ span else refuse()
));

arc := proc(c, entities)(
  if parse::accept(c, "...") | parse::accept(c, "|||") then (label(c); return []);
  if parse::accept(c, "---") then
    return if label(c) is some(?text @ ?span) & list::contains(["alt", "or", "end"], text) then [Divider(text @ span)]
      else [];
  let start := parse::offset(c);
  let agent := rs(name, span)(
    map::has(entities, name) -> name @ _ = application(map::at(entities, name)),
    name @ span = raise(syntax_error(span, "`" ++ name ++ "` is not among the entities")),
  );
  let left := word(c);
  let token(_, kind, _) := parse::peek(c);
  if ~list::contains(["note", ..FORWARD ++ BACKWARD ++ BOXES], kind) then parse::expected(c, "an arrow or `box`");
  parse::next(c);
  let (right, written) := (word(c), label(c));
  case written of (
    kind == "note" -> _ = [],
    none = raise(syntax_error(parse::span_from(c, start), "this needs a label, which names the event")),
    list::contains(FORWARD, kind) -> some(?text)  = [message(agent(left), agent(right), application(text))],
    list::contains(BACKWARD, kind) -> some(?text) = [message(agent(right), agent(left), application(text))],
    without_places(left) == without_places(right) -> some(?text) = [action(agent(left), application(text))],
    _ =
      raise(syntax_error(parse::span_from(c, start), "a box is a local action of one entity; use `note` for a remark")),
  )
);

// `(process, the rows from the first `or` or `end` that is not its own)`.
sequence := proc(c, rows)(
  let items := [];
  while rows is [?row, ..?rest] & ~(row is Divider("or" @ _) | row is Divider("end" @ _)) do (
    rows := rest;
    if row is Divider(_ @ ?span) then (
      let (alternatives, closed) := ([], false);
      while ~closed do case parse::nested(c, proc(c)(sequence(c, rows))) of (
        (?branch, [Divider(?text @ _), ..?after]) = (
          alternatives := [branch, ..alternatives];
          rows := after;
          closed := text == "end"
        ),
        _ = raise(syntax_error(span, "this `alt` has no `end`")),
      );
      items := [choice(list::reverse(alternatives)), ..items]
    ) else items := [row, ..items]
  );
  (list::reverse(items), rows)
);

test "arrows, boxes and choices" (
  let text := "msc { hscale = 1.5; a [label=\"p(1)\"], b; a => b [label=\"m(2)\"], a note b [label=\"hello\"];
    --- [label=\"alt\"]; a <- b [label=ok]; --- [label=\"or\"]; b box b [label=\"wait\"]; --- [label=\"end\"]; }";
  assert(without_places(chart(text)) == '[message(p(1), b, m(2)), choice([[message(b, p(1), ok)], [action(b, wait)]])]);
  let complaint := proc(arcs)(try chart("msc { a, b; " ++ arcs ++ " }") catch (syntax_error(_, ?why) = why));
  assert(complaint("a -> c [label=m];") == "`c` is not among the entities");
  assert(complaint("--- [label=alt];") == "this `alt` has no `end`");
  assert(complaint("a -> b [label=\"1 + 2\"];") == "expected a name with its arguments, such as `take(1)`");
);

// Message sequence charts in the notations of other tools. A chart is a process (model.apl) that may also hold
// `Note(text)`. drawing.apl makes pictures of the same rows.
strict;
marks Agent, Message, Action, Branch, Note, Arrow, Act, Divider, Open, Else, Close;
import "show.apl" as show;

/// `(names of the lifelines, rows)`. A row is `Arrow(from, to, name, arguments)`, `Act(at, text)`, `Note(text)` or
/// `Divider(Open, Else or Close)`, with lifelines by number. A chart without agents has no lifelines.
export rows := proc(chart)(
  let lifelines := table::new();
  let at := proc(agent)(
    table::insert(lifelines, show::expression(agent), true);
    table::index_of(lifelines, show::expression(agent))
  );
  for (_, instances) in list::group_by(agents_in(chart), rs(name)(Agent(name, _, _) = name)) do
    for agent in list::sort(instances) do at(agent);
  let flatten := proc(items)(list::flat_map(items, rs(from, to, name, arguments, alternatives, note)(
    Message(from, to, name, arguments) = [Arrow(at(from), at(to), name, arguments)],
    Action(from, name, arguments)      = [Act(at(from), show::call(name, arguments))],
    Branch(alternatives) = list::flat_map(list::enumerate(alternatives), rs(k, part)(
      (k, part) = [Divider(if k == 0 then Open else Else), ..flatten(part)],
    )) ++ [Divider(Close)],
    note = [note],
  )));
  let found := flatten(chart);
  (table::keys(lifelines), found)
);

// The instances of one agent stand side by side.
agents_in := proc(t)(if t is Agent(_, _, _) then [t] else list::flat_map(term::args(t), agents_in));

/// The same, with one lifeline for the whole system if there is no other.
export rows_with_lifeline := proc(chart)(
  let (names, found) := rows(chart);
  (if names == [] then ["system"] else names, found)
);

/// The word that stands at a divider.
export divider_word := rs()(Open = "alt", Else = "or", Close = "end");

document := proc(lines)(string::join(list::map(lines, string::concat), "\n") ++ "\n");

/// A chart in the language of mscgen.
export mscgen := proc(chart)(
  let (names, found) := rows_with_lifeline(chart);
  // Names and values hold no quote or backslash, and mscgen has no way to write the latter.
  let label := proc(text)(" [label=\"" ++ text ++ "\"]");
  let entities := list::map(list::enumerate(names), rs(k, name)((k, name) = string::concat(["a", k, label(name)])));
  let arcs := list::map(found, rs(from, to, name, arguments, text)(
    Arrow(from, to, name, arguments) = ["  a", from, " => a", to, label(show::call(name, arguments)), ";"],
    Act(from, text) = ["  a", from, " box a", from, label(text), ";"],
    Note(text)      = ["  |||", label(text), ";"],
    Divider(text)   = ["  ---", label(divider_word(text)), ";"],
  ));
  document(
    [["msc {"], ["  ", string::join(entities, ", "), ";"]] ++ (if arcs == [] then [["  |||;"]] else arcs) ++ [["}"]]
  )
);

/// A chart as a sequence diagram of Mermaid.
export mermaid := proc(chart)(
  let (names, found) := rows_with_lifeline(chart);
  let plain := proc(text)(string::concat(list::map(string::chars(text), proc(c)(
    if string::contains("#;<>&%", c) then string::concat(["#", list::get(string::bytes(c), 0), ";"]) else c
  ))));
  let everyone := if names is [_] then "a0" else string::concat(["a0,a", list::length(names) - 1]);
  document([["sequenceDiagram"]]
    ++ list::map(list::enumerate(names), rs(k, name)((k, name) = ["  participant a", k, " as ", plain(name)]))
    ++ list::map(found, rs(from, to, name, arguments, text)(
      Arrow(from, to, name, arguments) = ["  a", from, "->>a", to, ": ", plain(show::call(name, arguments))],
      Act(from, text) = ["  Note over a", from, ": ", plain(text)],
      Note(text)      = ["  Note over ", everyone, ": ", plain(text)],
      Divider(Open)   = ["  alt either"],
      Divider(Else)   = ["  else or"],
      Divider(Close)  = ["  end"],
    )))
);

Z120_KEYWORDS := set::from_list(string::split(
  "action after all alt as before begin block bottom by call comment concurrent condition connect create data "
  ++ "decomposed def empty end endconcurrent endexpr endinstance endmethod endmsc endsuspension env equalpar escape "
  ++ "exc expr external final finalized found from gate in inf inherits initial inline inst instance int_boundary "
  ++ "label language loop lost method msc mscdocument msg nestable nonnestable offset opt order origin otherwise out "
  ++ "par parenthesis process receive redefined reference related replyin replyout reset seq service set shared "
  ++ "starttimer stop stoptimer subst suspension system text tim time timeout timer to top undef using utilities "
  ++ "variables via virtual when wildcards", " "));

// A name of Z.120 has only letters, digits, underlines and full stops, and is no keyword.
z120_name := proc(text)(
  let kept := list::map(string::chars(string::replace(string::replace(text, ")", ""), " ", "")), proc(c)(
    if c == "-" then "m" else if string::length(c) > 1 | string::captures(c, "[A-Za-z0-9]") != none then c else "_"
  ));
  let name := string::concat(kept);
  if set::has(Z120_KEYWORDS, string::lower(name)) | string::ends_with(name, "_") then name ++ ".0" else name
);

/// A chart in the event-oriented text of ITU-T Z.120.
export z120 := proc(chart, title)(
  let (written, found) := rows_with_lifeline(chart);
  let plain := list::map(written, z120_name);
  let names := if list::unique(plain) == plain then plain
    else list::map(list::enumerate(plain), rs(k, name)((k, name) = string::concat([name, ".", k])));
  let quoted := proc(text)("'" ++ string::replace(text, "'", "''") ++ "'");
  let events := list::flat_map(list::enumerate(found), rs(k, from, to, name, arguments, text)(
    (k, Arrow(from, to, name, arguments)) = (
      let (sender, receiver) := (list::get(names, from), list::get(names, to));
      let message := show::call(string::concat([z120_name(term::name(name)), ",", k + 1]), arguments);
      [[sender, ": out ", message, " to ", receiver, ";"], [receiver, ": in ", message, " from ", sender, ";"]]
    ),
    (_, Act(from, text)) = [[list::get(names, from), ": action ", quoted(text), ";"]],
    (_, Note(text))      = [["text ", quoted(text), ";"]],
    (_, Divider(Open))   = [["all: alt begin;"]],
    (_, Divider(Else))   = [["alt;"]],
    (_, Divider(Close))  = [["alt end;"]],
  ));
  let each := proc(word)(list::map(names, proc(name)([name, ": ", word, ";"])));
  document(
    list::concat([[["msc ", z120_name(title), ";"]], each("instance"), events, each("endinstance"), [["endmsc;"]]])
  )
);

// A trace as a table with a row for each step. The table says everything by itself; script.apl adds the stepping, and
// reads the states from it.
//
// A trace is a map: 'rows; 'loop, `none` or `some(position)` of the row that follows the last; 'noun, "step" or
// "state"; and perhaps 'lifelines (protocols/drawing.apl). A row is a map, whose keys may be absent but for the first:
//   'changes   `(name, value)` pairs, all the variables in the first row       'number, 'action   what it is called
//   'inputs    such pairs, for the step out of it                              'problem   why the step fails
//   'instead   such pairs: the values that differ in the trace it is compared with     'chart   markup
strict;
import "markup.apl"::{element, tag};
import "report.apl"::{Story, is_by_steps};
import "text.apl"::{counted};

// A browser stays quick up to about this many rows. The middle of a longer trace is summed up in one.
MOST_ROWS := 2000;
// Variables get a column each if that takes no more characters than this.
WIDEST_MATRIX := 120;

/// The markup of a story.
export shown := proc(story: Story)(
  let first := if is_by_steps(story) then 0 else 1;
  let rows := [
    map::merge(row, {
      'number: first + place, 'changes: row#changes ++ pairs(row, 'implied),
      'inputs: (if map::get(row, 'process) is some(?name) then [("running", name)] else []) ++ pairs(row, 'inputs),
    })
    for (place, row) in list::enumerate(story#rows)
  ];
  let plain := {'rows: rows, 'loop: story#loop, 'noun: if first == 0 then "step" else "state"};
  [
    stepper(if map::has(story, 'chart) & story#chart() is some((?lifelines, ?strips)) then map::merge(plain, {
      'lifelines: lifelines, 'rows: [map::put(row, 'chart, strip) for (row, strip) in list::zip(rows, strips)],
    }) else plain),
    if story#is_partial then tag("p.remark", "Variables that cannot matter here are left out.") else [],
  ]
);

/// The markup of a trace.
export stepper := proc(given)(
  let trace := shortened(given);
  let (rows, loop) := (map::at(trace, 'rows), map::at(trace, 'loop));
  let is_matrix := ~list::any(rows, proc(row)(map::has(row, 'action))) & matrix_width(rows) <= WIDEST_MATRIX;
  let (headings, cells) := if is_matrix then as_matrix(rows) else as_list(trace);
  let across := proc(class, words)(tag("tr." ++ class, [tag("th", []),
    element("td", [("colspan", list::length(headings))], words)]));
  let body := list::map(list::enumerate(list::zip(rows, cells)), rs(place, row, own)((place, (row, own)) = [
    if loop == some(place) then across("turn.looping", "the loop starts here") else [],
    if map::get(row, 'skipped) is some(?count) then across("gap", counted(count, map::at(trace, 'noun))
      ++ " left out; the next row has their changes too, and the text output has them all") else [],
    tag("tr.step" ++ (if loop is some(?start) & place >= start then ".looping" else "")
      ++ (if map::has(row, 'problem) then ".failing" else ""), [tag("th", map::get_or(row, 'number, "")), own]),
  ]));
  let ending := case loop of (
    some(?start) = across("turn.looping",
      ["back to ", map::at(trace, 'noun), " ", map::at(list::get(rows, start), 'number), ", for ever"]),
    none = [],
  );
  element("div.trace", [("data-noun", map::at(trace, 'noun))], tag("div.panes", tag("div.steps", element(
    if is_matrix then "table.matrix" else "table.list",
    if map::get(trace, 'lifelines) is some((_, ?style)) then [("style", style)] else [],
    [tag("thead", tag("tr", [tag("th", map::at(trace, 'noun)), headings])), tag("tbody", [body, ending])],
  ))))
);

pairs := proc(row, key)(map::get_or(row, key, []));

// The first and the last rows, and the one where the loop starts. Each takes over the changes of those left out.
shortened := proc(trace)(
  let (rows, loop) := (map::at(trace, 'rows), map::at(trace, 'loop));
  let (total, kept, pending, skipped, start) := (list::length(rows), array::new(0, 0), table::new(), 0, none);
  if total <= MOST_ROWS then return trace;
  for (place, row) in list::enumerate(rows) do (
    for (name, value) in pairs(row, 'changes) do table::put(pending, name, value);
    if place >= MOST_ROWS / 2 & place < total - MOST_ROWS / 2 & loop != some(place) then (
      skipped := skipped + 1;
      continue
    );
    if loop == some(place) then start := some(array::size(kept));
    array::push(kept, if skipped == 0 then row
      else map::merge(row, {'changes: table::entries(pending), 'skipped: skipped}));
    table::clear(pending);
    skipped := 0
  );
  map::merge(trace, {'rows: array::to_list(kept), 'loop: start})
);

// The names under a key, in order, each with the width of its column.
columns := proc(rows, key)(
  let widths := table::new();
  for row in rows do for (name, value) in pairs(row, key) do
    table::put(widths, name, math::max(table::get_or(widths, name, string::width(name)), string::width(value)));
  widths
);

matrix_width := proc(rows)(
  list::sum(list::map(table::values(columns(rows, 'changes)) ++ table::values(columns(rows, 'inputs)), proc(n)(n + 3)))
);

// `(headings, the cells of each row)`, with a column for each variable.
as_matrix := proc(rows)(
  let (names, inputs) := (table::keys(columns(rows, 'changes)), table::keys(columns(rows, 'inputs)));
  let (state, found) := ({}, []);
  for row in rows do (
    let (changes, given) := (map::from_list(pairs(row, 'changes)), map::from_list(pairs(row, 'inputs)));
    let (instead, is_first) := (map::from_list(pairs(row, 'instead)), found == []);
    let cell := proc(class, name, value)(
      if map::get(instead, name) is some(?old) then tag("td.differs", [tag("del", old), " ", tag("b", value)])
      else tag(class, value)
    );
    state := map::merge(state, changes);
    found := [list::map(names, proc(name)(cell(
      if is_first then "td" else if map::has(changes, name) then "td.changed" else "td.kept",
      name, map::at(state, name),
    ))) ++ list::map(inputs, proc(name)(cell("td.input", name, map::get_or(given, name, "")))), ..found]
  );
  let headings := list::map(names, proc(name)(tag("th", tag("code", name))))
    ++ list::map(inputs, proc(name)(tag("th.input", [tag("small", "then input"), tag("code", name)])));
  (headings, list::reverse(found))
);

// The same, with a list of changes in each row, and its strip of the chart.
as_list := proc(trace)(
  let (rows, lifelines) := (map::at(trace, 'rows), map::get(trace, 'lifelines));
  let has_inputs := list::any(rows, proc(row)(pairs(row, 'inputs) != []));
  let equations := proc(class, given)(list::map(given, rs(name, value)(
    (name, value) = [tag(class, [tag("var", name), " = ", tag("b", value)]), " "]
  )));
  let cells := proc(row)([
    tag("td.what", [
      if map::get(row, 'action) is some(?action) then tag("div.action", action) else [],
      if map::get(row, 'problem) is some(?why) then tag("div.problem", ["fails: ", why])
      else if pairs(row, 'changes) == [] & ~map::has(row, 'action) then tag("span.remark", "no change")
      else tag("div.changes", equations("span.change", pairs(row, 'changes))),
      if pairs(row, 'instead) == [] then []
      else tag("div.differs", ["before the repair: ", equations("span", pairs(row, 'instead))]),
    ]),
    ..(if has_inputs then [tag("td.input", equations("span", pairs(row, 'inputs)))] else [])
      ++ (if lifelines == none then [] else [tag("td.chart", map::get_or(row, 'chart, []))]),
  ]);
  let headings := [tag("th", "changes")] ++ (if has_inputs then [tag("th.input", "then input")] else [])
    ++ (if lifelines is some((?heads, _)) then [tag("th.chart", heads)] else []);
  (headings, list::map(rows, cells))
);

test "a long trace keeps its ends, its loop and all its changes" (
  let rows := list::map(list::range(0, 4999), proc(n)({'number: n, 'changes: [(if n == 1500 then "x" else "n", n)]}));
  let short := shortened({'rows: rows, 'loop: some(2500)});
  assert(list::length(map::at(short, 'rows)) == 2001 & map::at(short, 'loop) == some(1000));
  assert(list::get(map::at(short, 'rows), 1000)
    == {'number: 2500, 'changes: [("n", 2500), ("x", 1500)], 'skipped: 1500});
);

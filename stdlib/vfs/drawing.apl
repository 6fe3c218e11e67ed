// Message sequence charts as pictures: in characters for a terminal, and in SVG. Both use one layout, in columns.
strict;
marks Arrow, Act, Note, Divider;
import "chart.apl"::{divider_word, rows, rows_with_lifeline};
import "show.apl" as show;

// The column of each lifeline, and then that of the margin, far enough apart for the labels between them.
columns := proc(names, found)(
  let half := proc(name)(math::div(string::width(name), 2));
  let gaps := array::from_list(list::map(list::zip(names, list::drop(names, 1) ++ [""]), rs(a, b)(
    (a, b) = half(a) + half(b) + 4,
  )));
  let widen := proc(from, to, wanted)(
    let present := list::sum(list::map(list::range(from, to - 1), proc(k)(array::get(gaps, k))));
    if present < wanted then array::set(gaps, to - 1, array::get(gaps, to - 1) + wanted - present)
  );
  for row in list::sort_by(found, rs(a, b)(Arrow(a, b, _, _) = math::abs(a - b), _ = 0)) do case row of (
    Arrow(?a, ?b, ?name, ?arguments) =
      widen(
        math::min(a, b), math::max(math::max(a, b), math::min(a, b) + 1),
        string::width(show::call(name, arguments)) + 7,
      ),
    Act(?a, ?text) = widen(a, a + 1, string::width(text) + 4),
    _ = (),
  );
  list::reverse(list::fold(array::to_list(gaps), [half(list::get(names, 0))], proc(found, gap)(
    [list::get(found, 0) + gap, ..found]
  )))
);

/// A chart as lines of text, with its notes in the margin. A chart without agents has none.
export text := proc(chart)(
  let (names, found) := rows(chart);
  if names == [] then return [];
  let places := columns(names, found);
  let (at, margin) := (proc(k)(list::get(places, k)), list::last(places));
  let background := list::fold(list::take(places, list::length(names)), "", proc(line, x)(
    string::pad_right(line, x) ++ "|"
  ));
  let over := proc(x, drawn)(
    let padded := string::pad_right(background, margin);
    string::slice(padded, 0, x) ++ drawn ++ string::slice(padded, math::min(x + string::width(drawn), margin), margin)
  );
  let drawn := rs(a, b, name, arguments, words)(
    Arrow(a, a, name, arguments) = over(at(a), "|<-' " ++ show::call(name, arguments)),
    Arrow(a, b, name, arguments) = (
      let label := " " ++ show::call(name, arguments) ++ " ";
      let rest := string::repeat("-", math::abs(at(a) - at(b)) - string::width(label) - 3);
      if a < b then over(at(a), "|-" ++ label ++ rest ++ ">") else over(at(b), "|<" ++ rest ++ label ++ "-")
    ),
    Act(a, words)  = over(at(a), "* " ++ words),
    Divider(words) = over(0, string::repeat(".", margin - 1)) ++ divider_word(words),
  );
  let (lines, note) := ([list::fold(list::zip(names, places), "", rs(line, name, x)(
    (line, (name, x)) = string::pad_right(line, x - math::div(string::width(name), 2)) ++ name,
  ))], none);
  for row in found ++ [none] do (
    let shares_line := row is Arrow(_, _, _, _) | row is Act(_, _);
    if note is Note(?words) then lines := [(if shares_line then drawn(row) else over(0, "")) ++ words, ..lines];
    if shares_line & note == none | row is Divider(_) then lines := [drawn(row), ..lines];
    note := if row is Note(_) then row else none
  );
  list::map(list::reverse(lines), proc(line)(string::slice(line, 0, string::length(string::trim("." ++ line)) - 1)))
);

// The size of a column and of a row, in pixels.
COLUMN := 8;
ROW := 30;

/// A chart as an SVG image.
export svg := proc(chart, title)(
  let (names, found) := rows_with_lifeline(chart);
  let places := list::map(columns(names, found), proc(column)(COLUMN * (column + 3)));
  let (at, margin) := (proc(k)(list::get(places, k)), list::last(places));
  let longest := list::fold(found, 4, rs(n, words)((n, Note(words)) = math::max(n, string::width(words)), (n, _) = n));
  let (width, height) := (margin + COLUMN * (longest + 2), ROW * (list::length(found) + 2));
  let heads := list::flat_map(list::zip(names, places), rs(name, x)(
    (name, x) = [path(["M", x, ROW, "V", height - 10], "stroke=\"#999\""), ..boxed(
      x - COLUMN * (string::width(name) + 1) / 2, 20, name, "#e8eefc",
    )],
  ));
  let body := list::flat_map(list::enumerate(found), proc(entry)(
    let (k, row) := entry;
    let y := ROW * (k + 2);
    case row of (
      Arrow(?a, ?a, ?name, ?arguments) =
        [path(["M", at(a), y - 8, "h 16 v 14 h -16"], ARROW), label(
          at(a) + 22, y + 3, "start", show::call(name, arguments),
        )],
      Arrow(?a, ?b, ?name, ?arguments) =
        [path(["M", at(a), y, "H", at(b)], ARROW), label(
          (at(a) + at(b)) / 2, y - 5, "middle", show::call(name, arguments),
        )],
      Act(?a, ?words) = boxed(at(a) - COLUMN, y, words, "#fff8dc"),
      Note(?words)    = [path(["M 8", y, "H", margin - 8], "stroke=\"#ddd\""), label(margin, y + 4, "start", words)],
      Divider(?kind)  =
        [path(["M 8", y, "H", margin - 8], "stroke=\"#555\" stroke-dasharray=\"5 3\""), label(
          margin, y + 4, "start", divider_word(kind),
        )],
    )
  ));
  string::join([
    string::concat(["<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"", width, "\" height=\"", height,
      "\" viewBox=\"0 0 ", width, " ", height, "\" font-family=\"monospace\" font-size=\"13\">"]),
    "<title>" ++ string::escape_markup(title) ++ "</title>",
    "<defs><marker id=\"tip\" markerWidth=\"9\" markerHeight=\"8\" refX=\"9\" refY=\"4\" orient=\"auto\">"
      ++ "<path d=\"M 0 0 L 9 4 L 0 8 z\"/></marker></defs>",
    "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>",
    ..heads ++ body ++ ["</svg>", ""],
  ], "\n")
);

ARROW := "stroke=\"black\" marker-end=\"url(#tip)\"";

path := proc(commands, style)("<path d=\"" ++ string::join(commands, " ") ++ "\" fill=\"none\" " ++ style ++ "/>");

label := proc(x, y, anchor, words)(
  string::concat(
    ["<text x=\"", x, "\" y=\"", y, "\" text-anchor=\"", anchor, "\">", string::escape_markup(words), "</text>"]
  )
);

boxed := proc(x, y, words, colour)(
  let width := COLUMN * (string::width(words) + 1);
  [
    string::concat(
      [
        "<rect x=\"", x, "\" y=\"", y - 11, "\" width=\"", width, "\" height=\"22\" fill=\"", colour,
        "\" stroke=\"black\"/>",
      ]
    ),
    label(x + width / 2, y + 4, "middle", words),
  ]
);

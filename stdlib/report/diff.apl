// A unified diff as a table, with the numbers of the lines before and after.
strict;
import "markup.apl"::{Markup, tag};
import "text.apl"::{visible};

/// The markup for the difference between two texts.
export difference := proc(old: String, new: String): Markup (
  let (before, after, rows) := (0, 0, []);
  let row := proc(class, left, right, sign, text)(
    tag("tr." ++ class, [tag("th", left), tag("th", right), tag("td", sign), tag("td", visible(text))])
  );
  for line in list::drop(string::lines(string::diff(old, new, "", "")), 2) do (
    let text := string::slice(line, 1, string::length(line));
    case string::slice(line, 0, 1) of (
      "@" = (
        let some([_, left, right]) := string::captures(line, "-([0-9]+).*\\+([0-9]+)");
        let (some(first_old), some(first_new)) := (string::to_int(left, 10), string::to_int(right, 10));
        if rows != [] then rows := [row("gap", "", "", "", "⋯"), ..rows];
        before := first_old;
        after := first_new
      ),
      "-" = (rows := [row("removed", before, "", "−", text), ..rows]; before := before + 1),
      "+" = (rows := [row("added", "", after, "+", text), ..rows]; after := after + 1),
      " " = (rows := [row("", before, after, "", text), ..rows]; before := before + 1; after := after + 1),
      // The remark that a text has no final line end.
      _ = (),
    )
  );
  tag("div.sheet", tag("table.diff", tag("tbody", list::reverse(rows))))
);

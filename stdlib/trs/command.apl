// The commands `aplan trs normalize`, `check` and `complete`.
strict;
marks problem, innermost, io_error, syntax_error, usage, error, warning, done, object;
marks no, unknown, loop, fork, joinable, newman, orthogonal, completed, unorientable, unfinished;
import "../report/text.apl" as words;
import "formats.apl"::{read, read_term, show, without_clashes, file_lines};
import "orders.apl"::{allowed, described};
import "problem.apl"::{reject};
import "../completion/terms.apl"::{is_proper, tidy};

/// Runs the command that the options name, and gives the exit code.
export main := proc(options)(
  let file := map::at(options, 'file);
  let text := try io::read(file) catch (io_error(_, ?why) = return complain(["cannot read ", file, ": ", why], 2));
  let report := proc(severity, span, message)(parse::report(severity, (file, text), message, [(span, "")], []));
  try (
    let p := read(text, proc(span, message)(report(warning, span, message)));
    case term::name(map::at(options, 'command)) of (
      "normalize" = normal_forms(p, map::at(options, 'terms)),
      "check"     = check(p, options),
      "complete"  = complete(p, options),
    )
  ) catch (
    syntax_error(?span, ?message) = (report(error, span, message); 2),
    usage(?message)               = complain([message], 2),
  )
);

complain := proc(parts, code)(words::complain(["error: ", ..parts]); code);

// The rules, to be applied anywhere and in any order.
unrestricted := rs(span, located)(
  unrestricted(problem(_, _, _, _, innermost(span))) = reject(span, ["only `normalize` supports this strategy"]),
  unrestricted(problem(_, located, _, _, none))      = list::map(located, rs(pair)((pair, _) = pair)),
);

normal_forms := proc(p, texts)(
  let problem(_, located, _, _, _) := p;
  for (pair, span) in located do
    if ~is_proper(pair) then reject(span, ["this rule has a variable as its left side, or one only on its right side"]);
  let terms := [];
  for text in texts do
    terms := terms ++ [try read_term(p, text) catch (
      syntax_error(?span, ?message) = (parse::report(error, ("TERM", text), message, [(span, "")], []); return 2),
    )];
  let R := completion::to_system(list::map(located, rs(pair)((pair, _) = tidy(pair))));
  for t in terms do print(show(p, normalize(t, R)));
  0
);

CHECKS := [
  ("termination", completion::terminates),
  ("local-confluence", completion::locally_confluent),
  ("confluence", completion::confluent),
];

check := proc(p, options)(
  let (pairs, wanted, verdicts, members) := (unrestricted(p), map::get_or(options, 'property, []), [], []);
  for (property, decide) in CHECKS do
    if wanted == [] | list::contains(wanted, property) then (
      let verdict := unknown("a limit was reached");
      if system::stopped() == none & system::within_limits(proc()(decide(pairs))) is done(?found) then verdict := found;
      let (answer, (reason, terms)) := (term::head(verdict), explained(without_clashes(p, term::arg(verdict, 0))));
      let shown := list::map(terms, proc(t)(show(p, t)));
      verdicts := [answer, ..verdicts];
      members := members ++ [(property, object([("answer", answer), ("reason", reason), ("terms", shown)]))];
      if ~map::at(options, 'json) then (
        print(string::concat([property, ": ", answer, "\n  ", reason]));
        for line in shown do print("    " ++ line)
      )
    );
  if map::at(options, 'json) then print(json::show(object(members)));
  if list::contains(verdicts, no) then 1 else if list::contains(verdicts, unknown) then 3 else 0
);

explained := rs(why, terms, peak, s, t, order)(
  is_string(why) -> why = (why, []),
  joinable         = ("every critical pair has a common reduct", []),
  newman           = ("the rules terminate, and every critical pair has a common reduct", []),
  orthogonal       = ("the rules are left-linear, and every critical pair is trivial", []),
  loop(terms)      = ("each term rewrites to the next, and the last contains an instance of the first", terms),
  fork(peak, s, t) = ("the first term rewrites to the other two, which have no common reduct", [peak, s, t]),
  order            = ("every rule decreases in " ++ described(order), []),
);

// An order that suits the equations usually needs few rules, so the orders take turns, of doubling length.
turns := proc(length, most)(if length >= most then [most] else [length, ..turns(2 * length, most)]);

attempt := proc(equations, order, limit)(
  io::progress(string::concat(["up to ", limit, " rules by ", described(order)]));
  completion::complete(equations, order, limit)
);

complete := proc(p, options)(
  let (equations, orders, most) := (unrestricted(p), allowed(p, options), map::at(options, 'max_rules));
  let stuck := none;
  for limit in turns(30, most) do
    for order in orders do
      case attempt(equations, order, limit) of (
        completed(?found) = (
          for line in file_lines(p, found, "completed by " ++ described(order)) do print(line);
          return 0
        ),
        unorientable(?equation) = (
          stuck := without_clashes(p, equation);
          orders := list::filter(orders, proc(other)(other != order))
        ),
        unfinished(_) = (),
      );
  case stuck of (
    orders == [] -> (?s = ?t) = complain(["completion failed: no direction for ", show(p, s), " = ", show(p, t)], 3),
    _ = complain(["completion did not finish within ", most, " rules; try --max-rules or another --precedence"], 3),
  )
);

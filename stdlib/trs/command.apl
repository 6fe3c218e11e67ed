// The commands `aplan trs normalize`, `check` and `complete`.
strict;
marks problem, innermost, syntax_error, usage, error, warning, object;
marks no, unknown, loop, fork, joinable, newman, orthogonal, completed, unorientable, unfinished;
import "../report/text.apl" as words;
import "formats.apl"::{read, read_term, show, without_clashes, file_lines};
import "orders.apl"::{allowed, described};
import "problem.apl"::{reject};
import "../completion/terms.apl"::{is_proper, tidy};

/// Runs the command that the options name, and gives the exit code.
export main := proc(options)(
  let file := map::at(options, 'file);
  let text := io::read(file);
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
    usage(?message)               = cli::refuse(message),
  )
);

give_up := proc(parts)(words::complain(["error: ", ..parts]); 3);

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

// Each answer is shown as soon as it is known.
check := proc(p, options)(
  let (pairs, wanted, answers) := (unrestricted(p), map::at(options, 'property), table::new());
  let checks := list::filter(CHECKS, rs(property)((property, _) = wanted == [] | list::contains(wanted, property)));
  let record := proc(property, verdict)(
    let (answer, (reason, terms)) := (term::head(verdict), explained(without_clashes(p, term::arg(verdict, 0))));
    let shown := list::map(terms, proc(t)(show(p, t)));
    let text := string::concat([property, ": ", answer, "\n  ", string::join([reason, ..shown], "\n    "), "\n"]);
    table::put(answers, property, (answer, object([("answer", answer), ("reason", reason), ("terms", shown)])));
    if answer == no then cli::failed();
    if ~map::at(options, 'json) then io::put(text)
  );
  cli::within_limits(proc()(for (property, decide) in checks do record(property, decide(pairs))));
  for (property, _) in checks do if ~table::has(answers, property) then record(property, unknown("a limit was reached"));
  let members := list::map(table::entries(answers), rs(property, member)((property, (_, member)) = (property, member)));
  if map::at(options, 'json) then io::put(json::show(object(members)) ++ "\n");
  let is_given := proc(answer)(list::any(table::values(answers), proc(found)(found is ($answer, _))));
  if is_given(no) then 1 else if is_given(unknown) then 3 else 0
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
          // A part of the system would pass for the whole.
          io::put(string::join(file_lines(p, found, "completed by " ++ described(order)), "\n") ++ "\n");
          return 0
        ),
        unorientable(?equation) = (
          stuck := without_clashes(p, equation);
          orders := list::filter(orders, proc(other)(other != order))
        ),
        unfinished(_) = (),
      );
  case stuck of (
    orders == [] -> (?s = ?t) = give_up(["completion failed: no direction for ", show(p, s), " = ", show(p, t)]),
    _ = give_up(["completion did not finish within ", most, " rules; try --max-rules or another --precedence"]),
  )
);

// Decides formulas: with the built-in solver where the types are finite, and otherwise with z3 or cvc5 as a child
// process. An answer is `Sat(values)`, `Unsat` or `Unknown(why)`. Values that cannot be written are `Unknown(why)` too.
strict;
marks Sat, Unsat, Unknown, Unreadable, GaveUp, Program, Seconds, Child, Failures, Answers, Pushed, Silent, Owing;
marks Array, Table, Select, Store, line, timeout, closed, io_error, syntax_error, rejected;
import "../table/cache.apl"::{cached};
import "types.apl" as types;
import "typing.apl"::{type_of};
import "formula.apl" as formula;
import "simplify.apl"::{simplify};
import "finite.apl" as finite;
import "smtlib.apl" as smtlib;

// A program that has hung or died this many times in a row is not started again.
MOST_FAILURES := 3;

MISSING := "unbounded types need an SMT solver: install z3 or cvc5, or name one with --solver";

/// A solver. With `some(program)` every formula goes to that program, which has `seconds` to answer each. It raises
/// `rejected(why)` if there is no such program.
export new := proc(program, seconds)(
  if program is some(?name) & process::find(name) == none then
    raise(rejected("the solver `" ++ name ++ "` was not found; install z3 or cvc5, or give its path"));
  let solver := table::new();
  for (key, value) in [(Program, program), (Seconds, seconds), (Failures, 0), (Answers, table::new())] do
    table::put(solver, key, value);
  solver
);

field := proc(solver, key)(table::get_or(solver, key, none));

/// Whether a formula has a solution. The values of `Sat` may leave out variables that do not matter.
export solve := proc(solver, p)(cached(field(solver, Answers), p, proc()(
  case simplify(p, true) of (
    true  = Sat({}),
    false = Unsat,
    field(solver, Program) == none & finite::can_decide(q) -> ?q = finite::solve(q),
    ?q    = ask(solver, q),
  )
)));

/// `some(values)` or `none`. It raises `GaveUp(why)` if the solver cannot tell.
export solution := proc(solver, p)(
  if ~satisfiable(solver, p) then none
  else case solve(solver, p) of (Sat(Unknown(?why)) = raise(GaveUp(why)), Sat(?values) = some(values))
);

/// Whether a formula has a solution. It raises `GaveUp(why)` if the solver cannot tell.
export satisfiable := proc(solver, p)(
  if p == true | p == false then p
  else case solve(solver, p) of (Sat(_) = true, Unsat = false, Unknown(?why) = raise(GaveUp(why)))
);

/// The value of an expression under a solution.
export value_under := proc(values, e)(
  let complete := list::map(formula::variables(e), proc(x)((x, map::get_or(values, x, types::default(type_of(x))))));
  formula::substitute(e, map::from_list(complete))
);

dismiss := proc(solver)(
  if field(solver, Child) != none then process::kill(field(solver, Child));
  table::put(solver, Child, none);
  table::put(solver, Owing, false)
);

ask := proc(solver, p)(
  let installed := list::find(["z3", "cvc5"], proc(name)(process::find(name) != none));
  let program := case (field(solver, Program), installed) of (
    (some(?name), _) = name,
    (_, some(?name)) = name,
    _                = return Unknown(MISSING),
  );
  if field(solver, Failures) >= MOST_FAILURES then return field(solver, Unknown);
  let failed := proc(why)(
    dismiss(solver);
    table::put(solver, Failures, field(solver, Failures) + 1);
    table::put(solver, Unknown, Unknown(program ++ " " ++ why));
    field(solver, Unknown)
  );
  try (
    let answer := converse(solver, program, p);
    table::put(solver, Failures, 0);
    answer
  ) catch (
    Silent(?why)       = failed(why),
    io_error(_, ?why)  = failed("could not be started: " ++ why),
    syntax_error(_, _) = failed("gave an answer that is not SMT-LIB"),
  )
);

converse := proc(solver, program, p)(
  // A limit or Ctrl-C has cut a wait short, and the answer that is still due must not be taken for the next one.
  if field(solver, Owing) == true then dismiss(solver);
  if field(solver, Child) == none then (
    let is_cvc5 := string::captures(program, "cvc[^/]*$") != none;
    let arguments := if is_cvc5 then ["--lang=smt2", "--incremental", "--strings-exp", "--mbqi"] else ["-in", "-smt2"];
    table::put(solver, Child, process::start(program, arguments))
  );
  let script := smtlib::script();
  let query := smtlib::assertion(script, p);
  // Between `push` and `pop` z3 does not eliminate quantifiers, but a `reset` costs more than a simple query.
  let afresh := string::contains(query, "(forall ") | string::contains(query, "(exists ");
  let opening := if afresh | field(solver, Pushed) != field(solver, Child) then
    "(reset)\n(set-option :produce-models true)\n(set-logic ALL)\n" else "(pop 1)\n";
  table::put(solver, Pushed, if afresh then none else field(solver, Child));
  case reply(solver, string::concat([opening, if afresh then "" else "(push 1)\n", query, "\n(check-sat)"])) of (
    "unsat"   = Unsat,
    "sat"     =
      Sat(try model(solver, script, p) catch (Unreadable = Unknown(program ++ " found only irrational values"))),
    "unknown" = Unknown(program ++ " answered `unknown`"),
    ?other    = raise(Silent("answered: " ++ other)),
  )
);

reply := proc(solver, command)(
  let (child, answer) := (field(solver, Child), "");
  let deadline := io::clock() + field(solver, Seconds);
  table::put(solver, Owing, true);
  process::write(child, command ++ "\n");
  let count := proc(text, part)(list::length(string::split(text, part)));
  while answer == "" | count(answer, "(") > count(answer, ")") do
    case process::read_line(child, math::max(deadline - io::clock(), 0)) of (
      line(?text)  = (answer := string::trim(answer ++ " " ++ text)),
      timeout      = raise(Silent(string::concat(["gave no answer in ", json::show(field(solver, Seconds)), " s"]))),
      closed(?why) = raise(Silent(string::trim("stopped without an answer " ++ why))),
    );
  table::put(solver, Owing, false);
  answer
);

model := proc(solver, script, p)(
  let values_of := proc(expressions)(
    if expressions == [] then return [];
    let texts := list::map(expressions, proc(e)(smtlib::text(script, e, type_of(e))));
    let pairs := smtlib::read(reply(solver, "(get-value (" ++ string::join(texts, " ") ++ "))"));
    if ~is_list(pairs) | list::length(pairs) != list::length(texts) | ~list::all(pairs, proc(pair)(pair is [_, _])) then
      raise(Silent("gave no values"));
    list::map(list::zip(expressions, pairs), rs(e, answer)(
      (e, [_, answer]) = smtlib::value(script, answer, type_of(e)),
    ))
  );
  let (arrays, scalars) := list::partition(formula::variables(p), proc(x)(type_of(x) is Array(_, _)));
  let tables := list::map(arrays, proc(x)((x, sampled(x, p, values_of))));
  map::from_list(list::zip(scalars, values_of(scalars)) ++ tables)
);

// Solvers write arrays in many ways, so we ask for the elements that the formula names, and for a distant one to stand
// for all the others. Replaying a trace shows whether that was enough.
sampled := proc(x, p, values_of)(
  let [far, ..named] := values_of(smtlib::points(x, p));
  let places := list::unique(named);
  let [default, ..elements] := values_of(list::map([far, ..places], proc(at)(Select(x, at))));
  list::fold(list::zip(places, elements), Table(type_of(x), default, {}), rs(rest, at, value)(
    (rest, (at, value)) = formula::fold(Store(rest, at, value)),
  ))
);

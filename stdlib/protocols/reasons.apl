// The words that explain how a trace ends: the conjunct that is false, what is undefined, what blocks each protocol.
strict;
marks object;
import "../report/text.apl"::{counted};
import "../model/expression.apl"::{Expr, State, Variable};
import "../model/system.apl"::{Ending, Label, Trace, last_state};
import "../model/formula.apl"::{and, is_value, not, variables};
import "../solve/solver.apl"::{Solver, Surrender, satisfiable, solution, value_under};
import "checked.apl"::{Checked, Protocol, parts};
import "model.apl"::{Model, properties};
import "lower.apl" as lower;
import "lower.apl"::{Fault, Scene, in_store};
import "instance.apl"::{argument_lists, scene_of};
import "translate.apl"::{Kind};
import "run.apl"::{Run, staying, told};
import "results.apl"::{Finding, finding};
import "show.apl" as show;

// So many blocked instances of one protocol are written out.
MOST_BLOCKED := 6;

/// The finding for a trace that answers a check.
export explained := proc(model: Model, kind: Kind, name: Symbol, trace: Trace, solver: Solver): Finding (
  let (run, last) := (told(model, trace, solver), last_state(trace));
  case kind of (
    safety = violation(map::from_list(properties(model, safety))#(name), last, run, solver),
    trace#ending == stops -> range = finding(list::take([
      "\(term::name(title)) is undefined: \(why)"
      for (_, title, p) in model#properties ++ [(range, 'final, model#final)]
      if why_undefined(p, last, solver) is some(?why)
    ], 1), run),
    deadlock = (
      let blocked := [blocked_instances(protocol, last, solver) for protocol in model#protocols];
      let hint := if model#final == false then ["if it may stop here, a `final` formula says so"] else [];
      let entries := [
        object([("protocol", label#(0)), ("instance", show::expression(label)), ("conjunct", text)])
        for (label, text) in list::concat(blocked)
      ];
      Finding{..finding(list::flat_map(blocked, blocked_lines) ++ hint, run), fields: [("blocked", entries)]}
    ),
    _ = finding([], run),
  )
);

/// The findings, one or none, that `init` is undefined somewhere.
export undefined_init := proc(model: Model, solver: Solver): List[Finding] (
  case solution(solver, lower::undefined(model#initial, in_store(model#starts))) of (
    none = [],
    some(?values) = (
      let start := valuation(model, map::merge(values, model#starts));
      let some(why) := why_undefined(model#initial, start, solver);
      [finding(["`init` is undefined: \(why)"], staying(model, start))]
    ),
  )
);

/// The state that a solution gives.
export valuation := proc(model: Model, values: State): State (
  {cell: value_under(values, cell) for cell in model#cells}
);

/// The warning about a premise of a safety property.
export vacuity := proc(name: Symbol, premise: Checked): String (
  "safety \(term::name(name)) has a premise that is never true: \(show::expression(premise))"
);

violation := proc(p: Checked, state: State, run: Run, solver: Solver): Finding (
  if why_undefined(p, state, solver) is some(?why) then finding(["undefined: \(why)"], run)
  else if false_conjunct(p, in_store(state), true, solver) is some(?found)
  then Finding{..finding(["false: \(found#text)"], run), culprits: found#locations}
  else raise(GaveUp("a state was found that could not be confirmed"))
);

why_undefined := proc(p: Checked, state: State, solver: Solver): Option[String] (
  try (
    let fault := lower::undefined(p, Scene{..in_store(state), is_explaining: true});
    if satisfiable(solver, fault) then some("a quantified formula is undefined") else none
  ) catch (Undefined(?why) = some(why))
);

/// A conjunct in words, with its position in a formula and the locations that it reads.
export sort Conjunct = {text: String, position: Int, locations: List[String]};

/// The first conjunct of a formula that cannot hold along with `given` and those before it.
export false_conjunct := proc(p: Checked, scene: Scene, given: Expr, solver: Solver): Option[Conjunct] (
  for (position, (q, inner)) in list::enumerate(conjuncts(p, scene)) do (
    given := and(given, lower::holds(q, inner));
    if ~satisfiable(solver, given) then return some(Conjunct{..described(q, inner, solver), position})
  );
  none
);

conjuncts: (Checked, Scene) -> List[(Checked, Scene)] := rs(p, q, x, scene)(
  conjuncts(p & q, scene) = conjuncts(p, scene) ++ conjuncts(q, scene),
  lower::is_unrolled(x, p) -> conjuncts(Forall(x, p), scene) =
    [found for inner in lower::cases(x, scene) for found in conjuncts(p, inner)],
  lower::is_unrolled(x, p) -> conjuncts(~Exists(x, p), scene) = conjuncts(Forall(x, ~p), scene),
  conjuncts(p, scene) = [(p, scene)],
);

// A false conjunct in words. One about all the values of a large type is shown at a value for which it is false.
described: (Checked, Scene, Solver) -> Conjunct := rs(p, x, scene, solver)(
  described(~Exists(x, p), scene, solver) = described(Forall(x, ~p), scene, solver),
  counterexample(x, p, scene, solver) is some(?inner) & false_conjunct(p, inner, true, solver) is some(?found) ->
    described(Forall(x, p), scene, solver) = found,
  described(p, scene, _) = with_readings(p, scene),
);

counterexample := proc(x: Variable, p: Checked, scene: Scene, solver: Solver): Option[Scene] (
  let broken := not(lower::holds(p, lower::binding(scene, x, x)));
  if list::all(variables(broken), proc(y)(y == x)) & solution(solver, broken) is some(?values)
  then some(lower::binding(scene, x, value_under(values, x)))
  else none
);

with_readings := proc(p: Checked, scene: Scene): Conjunct (
  let known := [
    ("\(lower::shown(e, scene)) = \(show::expression(value))", show::expression(Read(e#(0), indices)))
    for e in list::unique(reads(p))
    if lower::lowered([e, e#(1)], scene) is ([?value, ?indices], false) & is_value([value, indices])
  ];
  let here := if known == [] then "" else "; here \(string::join(list::unique([text for (text, _) in known]), ", "))";
  Conjunct{text: lower::shown(p, scene) ++ here, position: 0, locations: list::unique([name for (_, name) in known])}
);

reads := proc(e: Checked): List[Checked] (if e is Read(_, _) then [e] else list::flat_map(parts(e), reads));

// Each instance with the conjunct that blocks it. Those that come nearest to firing are first.
blocked_instances := proc(protocol: Protocol, state: State, solver: Solver): List[(Label, String)] (
  let entries := [
    (-found#position, (Instance(protocol#name, values), found#text)) for values in argument_lists(protocol, true)
    if false_conjunct(protocol#pre, scene_of(protocol, values, state), true, solver) is some(?found)
  ];
  [entry for (_, entry) in list::sort_by(entries, proc((key, _))(key))]
);

blocked_lines := proc(instances: List[(Label, String)]): List[String] (
  let shown := ["\(show::expression(label)) needs \(text)" for (label, text) in list::take(instances, MOST_BLOCKED)];
  let more := counted(list::length(instances) - MOST_BLOCKED, "more instance");
  if list::drop(instances, MOST_BLOCKED) is [(Instance(?name, _), _), .._]
  then shown ++ ["\(more) of \(term::name(name)) cannot fire either"]
  else shown
);

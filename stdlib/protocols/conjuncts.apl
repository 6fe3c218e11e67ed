// The conjunct that makes a formula false, in words.
strict;
import "../model/expression.apl"::{Expr, Variable};
import "../model/formula.apl"::{and, is_value, not, variables};
import "../solve/solver.apl"::{Solver, satisfiable, solution, value_under};
import "data.apl"::{canonical, opened};
import "checked.apl"::{Checked, Gathering, parts};
import "lower.apl" as lower;
import "lower.apl"::{Scene};
import "show.apl" as show;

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

conjuncts: (Checked, Scene) -> List[(Checked, Scene)] := rs(p, q, x, s, scene)(
  conjuncts(p & q, scene) = conjuncts(p, scene) ++ conjuncts(q, scene),
  lower::is_unrolled(x, p) -> conjuncts(Forall(x, p), scene) =
    [found for inner in lower::cases(x, scene) for found in conjuncts(p, inner)],
  lower::is_unrolled(x, p) -> conjuncts(~Exists(x, p), scene) = conjuncts(Forall(x, ~p), scene),
  lower::for_members(x, s, false, scene) is (?scenes, false) & list::all(scenes, proc((_, where))(where == true)) ->
    conjuncts(Over(conjunction, x, s, p), scene) = [found for (inner, _) in scenes for found in conjuncts(p, inner)],
  conjuncts(p, scene) = [(p, scene)],
);

// A false conjunct in words. One about all the values of a large type is shown at a value for which it is false.
described: (Checked, Scene, Solver) -> Conjunct := rs(p, x, scene, solver)(
  described(~Exists(x, p), scene, solver) = described(Forall(x, ~p), scene, solver),
  counterexample(x, p, scene, solver) is some(?inner) & false_conjunct(p, inner, true, solver) is some(?found) ->
    described(Forall(x, p), scene, solver) = found,
  described(p, scene, _)                  = with_readings(p, scene),
);

counterexample := proc(x: Variable, p: Checked, scene: Scene, solver: Solver): Option[Scene] (
  let (own, is_valid) := lower::unknowns(x);
  let broken := and(is_valid, not(lower::holds(p, lower::binding(scene, x, x))));
  if list::all(variables(broken), proc(y)(list::contains(own, y))) & solution(solver, broken) is some(?values)
  then some(lower::binding(scene, x, canonical(value_under(values, opened(x)))))
  else none
);

with_readings := proc(p: Checked, scene: Scene): Conjunct (
  let known := [
    ("\(lower::shown(e, scene)) = \(show::expression(value))", show::expression(Read(attribute, indices)))
    for (e, Read(attribute, at)) in list::unique(reads(p))
    if lower::lowered([e, if e is Old(_) then Old(at) else at], scene) is ([?value, ?indices], false)
    if is_value(canonical([value, indices]))
  ];
  let here := if known == [] then "" else "; here \(string::join(list::unique([text for (text, _) in known]), ", "))";
  Conjunct{text: lower::shown(p, scene) ++ here, position: 0, locations: list::unique([name for (_, name) in known])}
);

// The locations that an expression reads, each as it is read there and by itself.
reads: (Checked) -> List[(Checked, Checked)] := rs(e)(
  e is Read(_, _) -> e = [(e, e)],
  Old(e)               = [(Old(location), location) for (_, location) in reads(e)],
  e                    = list::flat_map(parts(e), reads),
);

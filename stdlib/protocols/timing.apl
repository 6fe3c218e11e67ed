// A `temporal` property as a claim of LTL or CTL, whose atoms are its largest parts without a temporal operator.
strict;
marks leads_to;
import "../model/expression.apl"::{Expr, Type};
import "../model/system.apl"::{Claim};
import "../model/formula.apl"::{and, is_value, not};
import "../temporal/formula.apl"::{Formula};
import "datatypes.apl"::{MOST_CASES, is_small, values};
import "checked.apl"::{Checked, Gathering, has, type_of};
import "scope.apl"::{Scope, complain};
import "lower.apl" as lower;
import "lower.apl"::{ANYWHERE, Scene, binding};

/// A part of a property that is read in states where a condition holds, and so must be defined there.
export sort Reading = {part: Checked, scene: Scene, condition: Expr};

export sort Timing = {claim: Claim, readings: List[Reading]};

BRANCHING := #{AG, AF, AX, EG, EF, EX, AU, EU};

/// The meaning of a checked property. `scope` gives the place of a mistake.
export timing := proc(p: Checked, scope: Scope): Timing (
  let uses := proc(is_ctl)(has(p, proc(part)(part is Timed(?name, _) & set::has(BRANCHING, name) == is_ctl)));
  if uses(true) & uses(false) then complain(scope, "this formula mixes LTL and CTL", [
    "use only G, F, X, U, W, R and leads_to, or only AG, AF, AX, EG, EF, EX, AU and EU",
  ]);
  let readings := array::new(0, 0);
  let formula := translated(p, readings, scope);
  Timing{claim: if uses(true) then ctl(formula) else ltl(formula), readings: array::to_list(readings)}
);

translated := proc(whole: Checked, readings: Array[Reading], scope: Scope): Formula (
  let read := proc(part, scene, condition)(
    let (value, failure) := lower::lowered(part, scene);
    if and(condition, failure) != false then array::push(readings, Reading{part, scene, condition});
    (value, not(failure))
  );
  let each_value := proc(x)(
    if is_small(type_of(x)) then values(type_of(x))
    else complain(scope, "a name that is bound around a temporal operator may have at most \(MOST_CASES) values", [])
  );
  // The formula for `p`, which is read in a scene where `known` holds.
  let at := rs(p, q, r, x, name, scene, known)(
    ~has(p, proc(part)(part is Timed(_, _))) -> at(p, scene, known) = (
      let (value, is_defined) := read(p, scene, known);
      as_atom(and(is_defined, value))
    ),
    at(Timed(leads_to, [p, q]), scene, _)        = G(either(negated(at(p, scene, true)), F(at(q, scene, true)))),
    at(Timed(name, p), scene, _)                 = term::build(name, [at(operand, scene, true) for operand in p]),
    at(~p, scene, known)                         = negated(at(p, scene, known)),
    at(p & q, scene, known) = (let first := at(p, scene, known); both(first, at(q, scene, assuming(known, first)))),
    at(p | q, scene, known)                      = negated(at(~p & ~q, scene, known)),
    at((p -> q), scene, known)                   = negated(at(p & ~q, scene, known)),
    at(If(p, q, r), scene, known)                = either(at(p & q, scene, known), at(~p & r, scene, known)),
    at((p <-> q), scene, known)                  = (at(p, scene, known) <-> at(q, scene, known)),
    type_of(p) == Bool -> at((p = q), scene, known) = at((p <-> q), scene, known),
    type_of(p) == Bool -> at(`!=`(p, q), scene, known) = negated(at((p <-> q), scene, known)),
    at(Forall(x, p), scene, known)               = negated(at(Exists(x, ~p), scene, known)),
    at(Exists(x, p), scene, known)               =
      list::fold([at(p, binding(scene, x, v), known) for v in each_value(x)], false, either),
    at(Over(conjunction, x, q, p), scene, known) = negated(at(Over(disjunction, x, q, ~p), scene, known)),
    at(Over(disjunction, x, q, p), scene, known) = at(Exists(x, In(x, q) & p), scene, known),
    at(Let(x, q, p), scene, known)               = at(Exists(x, (q = x) & p), scene, known),
    at(_, _, _) = complain(scope, "a temporal operator stands only under connectives, quantifiers and `let`", []),
  );
  at(whole, ANYWHERE, true)
);

as_atom := proc(p: Expr): Formula (if is_value(p) then p else atom(p));

assuming: (Expr, Formula) -> Expr := rs(known, p)(
  assuming(known, atom(p)) = and(known, p),
  assuming(_, false)       = false,
  assuming(known, _)       = known,
);

negated: (Formula) -> Formula := rs(p, q)(
  atom(p) = atom(not(p)),
  ~p      = p,
  p & q   = either(negated(p), negated(q)),
  p | q   = both(negated(p), negated(q)),
  p       = ~p,
);

both := proc(p: Formula, q: Formula): Formula (if q == true then p else if q == false then q else p & q);

either := proc(p: Formula, q: Formula): Formula (if q == false then p else if q == true then q else p | q);

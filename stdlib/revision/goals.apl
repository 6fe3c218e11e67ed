// What a repair must achieve, and what makes one hollow.
//
// A goal is `goal(kind, formula, place of its specification)`: a conjunct of a specification that was chosen or held.
strict;
marks goal, spec, atom, holds, AG, AX, AF, AU, EF, EX, EG, EU, premise, unfair;
import "../smv/model.apl"::{machine, machine_for};
import "../smv/machine.apl"::{reachable, dead_ends, remember};
import "../smv/check.apl"::{decide};
import "../smv/encode.apl"::{value, domain_of, of_values};
import "../smv/laws.apl"::{conjuncts};
import "../smv/ctl.apl" as ctl;
import "../smv/ltl.apl" as ltl;
import "sites.apl"::{constraints};
import "vocabulary.apl"::{sample};

/// The goals of the specification at a place.
export goals_of := proc(model, place)(
  let spec(kind, formula, _, _) := list::get(map::at(model, 'specs), place);
  list::map(if kind == "CTL" then conjuncts(formula) else [formula], proc(part)(goal(kind, part, place)))
);

/// Whether a model meets a goal.
export meets := proc(model, wanted)(let goal(kind, formula, _) := wanted; decide(model, kind, formula) is (holds, _));

/// The places of the specifications that hold.
export holding := proc(model)(
  list::filter_map(list::enumerate(map::at(model, 'specs)), rs(place, kind, formula)(
    kind != "COMPUTE" & meets(model, goal(kind, formula, place)) -> (place, spec(kind, formula, _, _)) = some(place),
    _ = none,
  ))
);

/// Whether every model that can take a counterexample to a goal violates it.
export is_linear := rs(kind, formula)(goal(kind, formula, _) = kind != "CTL" | is_refutable(formula));

is_refutable := rs(p, q)(
  is_refutable(atom(_))              = true,
  is_refutable(~p)                   = is_showable(p),
  is_refutable(p & q)                = is_refutable(p) & is_refutable(q),
  is_refutable(atom(_) | q)          = is_refutable(q),
  is_refutable(p | atom(_))          = is_refutable(p),
  is_refutable((atom(_) -> q))       = is_refutable(q),
  is_refutable(AG(p))                = is_refutable(p),
  is_refutable(AX(p))                = is_refutable(p),
  is_refutable(AF(atom(_)))          = true,
  is_refutable(AU(atom(_), atom(_))) = true,
  is_refutable(_)                    = false,
);

is_showable := rs(p, q)(
  is_showable(atom(_))        = true,
  is_showable(atom(_) & q)    = is_showable(q),
  is_showable(EF(p))          = is_showable(p),
  is_showable(EX(p))          = is_showable(p),
  is_showable(EU(atom(_), q)) = is_showable(q),
  is_showable(EG(atom(_)))    = true,
  is_showable(_)              = false,
);

statements := proc(model)(
  [map::at(model, 'variables), constraints(model), list::map(map::at(model, 'specs), rs(p)(spec(_, p, _, _) = p))]
);

/// Whether an edited model still means the same by its declarations, constraints and specifications.
export asks_the_same := proc(original, model)(statements(original) == statements(model));

/// Whether an edited model starts a fair path, and has no dead end that the original lacked.
export is_alive := proc(original, model, formula)(
  let m := machine_for(model, formula);
  bdd::intersects(map::at(m, 'initial), ctl::fair(m))
    & (dead_ends(m) == false | bdd::entails(dead_ends(machine(model)), dead_ends(machine(original))))
    & (map::at(m, 'compassion) == [] | ltl::refute(m, false) != none | ltl::refute(machine(original), false) == none)
);

// The conditions that a formula is about: `p` in `p -> q`, and both in `~(p & q)`.
premises := rs(p, q, e, asserted)(
  premises(atom(e), asserted)  = premises(e, asserted),
  premises(~p, asserted)       = premises(p, ~asserted),
  premises((p -> q), true)     = as_condition(p) ++ premises(q, true),
  premises(p & q, false)       = list::flat_map(conjuncts('($p & $q)), as_condition),
  is_logical(p) -> premises(p, asserted) = list::flat_map(term::args(p), proc(part)(premises(part, asserted))),
  premises(_, _)               = [],
);

is_logical := proc(p)(
  term::arity(p) > 0 & ~list::contains(['var, 'next, 'apply, 'cases, 'element, 'word], term::head(p))
);

is_temporal := proc(p)(p is atom(_) | is_logical(p) & list::any(term::args(p), is_temporal));

as_condition := proc(p)(if p is atom(?e) then [e] else if is_temporal(p) then [] else [p]);

/// Why a model may meet its goals only in name: `premise(place)` if a premise of that specification can no longer be
/// true, and `unfair` if some states have lost all their fair paths, so that no specification sees them.
export hollowness := proc(original, model, goals)(
  list::unique(list::flat_map(goals, proc(each)(
    let goal(_, formula, place) := each;
    let (old, new) := (machine_for(original, formula), machine_for(model, formula));
    let is_possible := proc(m, e)(bdd::intersects(ctl::fair(m), value(map::at(m, 'encoding), e)));
    let is_lost := proc(e)(is_possible(old, e) & ~is_possible(new, e));
    (if list::any(premises(formula, true), is_lost) then [premise(place)] else []) ++
      if ctl::fair(old) == reachable(old) & ctl::fair(new) != reachable(new) then [unfair] else []
  )))
);

/// The `(name, value)` pairs that the original could reach and a model cannot, but for those that a goal forbids.
/// It looks at the variables that matter to a formula.
export lost_values := proc(original, model, formula, goals)(
  let (old, new, encoding) := (machine_for(original, formula), machine_for(model, formula), map::at(model, 'encoding));
  let invariants := list::filter_map(goals, rs(e)(goal(_, AG(atom(e)), _) = some(value(encoding, e)), _ = none));
  let possible := remember(old, 'values, proc()(list::flat_map(map::at(old, 'states), proc(name)(
    list::filter_map(sample(domain_of(encoding, name)), proc(each)(
      let having := of_values(encoding, {name: each});
      if bdd::intersects(reachable(old), having) & list::all(invariants, proc(f)(bdd::intersects(f, having)))
      then some(((name, each), having)) else none
    ))
  ))));
  list::filter_map(possible, rs(pair, having)(
    (pair, having) = if bdd::intersects(reachable(new), having) then none else some(pair)
  ))
);

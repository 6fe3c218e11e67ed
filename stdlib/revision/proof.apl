// Proves that no way of assigning some variables meets some goals.
//
// In the free model those variables are not assigned at all, so it has every path of every repair. A state of a repair
// that satisfies a formula then satisfies, in the free model, the formula with "some path" for each "all paths".
// States and steps that a goal rules out everywhere are taken away, until none is left to take. Where every path
// counts, so is a state from which the rest of the model can force a way out, since no repair can stop it.
// Each step keeps all that a repair could use. So if no start remains there is no repair; otherwise nothing is known.
strict;
marks goal, assignment, constraint, atom, var, next, rejected;
marks EX, AX, EF, AF, EG, AG, EU, AU, EBF, ABF, EBG, ABG, EBU, ABU, G, X;
import "../smv/model.apl"::{with_assignments, machine};
import "../smv/machine.apl"::{extend, primed, reachable};
import "../smv/relation.apl"::{schedule, product};
import "../smv/encode.apl"::{value, bits_of};
import "../smv/dependencies.apl"::{reads};
import "../smv/ctl.apl" as ctl;

/// `some(places)` of specifications that cannot hold together, each needed for the proof; or `none`.
export conflict := proc(model, only, goals)(
  let kept := list::filter(map::at(model, 'assignments), rs(name)(
    assignment(_, name, _, _, _) = only is some(?chosen) & ~set::has(chosen, name)
  ));
  // Without `only`, the proof must hold whatever an edit makes of an `INIT`, `INVAR` or `TRANS`.
  if only == none then model := map::put(model, 'constraints, list::filter(map::at(model, 'constraints), rs(kind)(
    constraint(kind, _, _) = kind == "FAIRNESS" | kind == "COMPASSION"
  )));
  let free := try with_assignments(model, kept) catch (rejected(_, _, _, _) = return none);
  let is_refuted := proc(places)(
    is_impossible(free, only, list::filter(goals, proc(each)(list::contains(places, term::arg(each, 2)))))
  );
  let needed := list::sort(list::unique(list::map(goals, proc(each)(term::arg(each, 2)))));
  if ~is_refuted(needed) then return none;
  for place in list::reverse(needed) do (
    let others := list::filter(needed, proc(other)(other != place));
    if others != [] & is_refuted(others) then needed := others
  );
  some(needed)
);

is_impossible := proc(free, only, goals)(
  let whole := machine(free);
  let steps := bdd::all(list::map(goals, proc(each)(step_condition(whole, each))));
  let formulas := sharpened(list::filter_map(goals, rs(p)(goal("CTL", p, _) = some(p), _ = none)));
  let is_game := ctl::is_all_fair(whole) & map::at(free, 'constraints) == [];
  let region := reachable(whole);
  while true do (
    let allowed := bdd::and(steps, primed(whole, region));
    let m := extend(whole, [], {
      'initial: bdd::and(map::at(whole, 'initial), region), 'parts: [allowed, ..map::at(whole, 'parts)],
      'is_total: false,
    });
    let satisfying := proc(some_formulas)(
      bdd::all([ctl::fair(m), ..list::map(some_formulas, proc(p)(ctl::states(m, weakened(p))))])
    );
    let smaller := satisfying(list::filter_map(formulas, rs(p)(AG(p) = some(p), ~EF(p) = some(~p), _ = none)));
    if is_game then smaller := bdd::minus(smaller, forced_out(free, only, whole, allowed));
    let starts := bdd::and(map::at(m, 'initial), bdd::and(smaller, satisfying(formulas)));
    if starts == false | is_game & can_start_outside(free, only, whole, starts) then return true;
    if smaller == region then return false;
    region := smaller
  )
);

// What holds of every successor holds of the one that `EX` asks for.
sharpened := proc(formulas)(
  let everywhere := list::filter_map(formulas, rs(p)(AX(p) = some(p), _ = none));
  list::map(formulas, rs(p)(EX(p) = EX(list::fold(everywhere, p, proc(q, r)('($q & $r)))), p = p))
);

// A formula that follows from the given one, and that stays true when paths are added.
weakened := rs(p, q)(
  weakened(~p)                   = denied(p),
  weakened(p & q)                = '($(weakened(p)) & $(weakened(q))),
  weakened(p | q)                = '($(weakened(p)) | $(weakened(q))),
  weakened((p -> q))             = '($(denied(p)) | $(weakened(q))),
  weakened((p <-> q))            = '($(weakened('($p -> $q))) & $(weakened('($q -> $p)))),
  map::has(EXISTENTIAL, term::head(p)) -> weakened(p) =
    term::build(map::at(EXISTENTIAL, term::head(p)), list::map(term::args(p), weakened)),
  weakened(p)                    = p,
);

EXISTENTIAL := {
  EX: EX, AX: EX, EF: EF, AF: EF, EG: EG, AG: EG, EU: EU, AU: EU,
  EBF: EBF, ABF: EBF, EBG: EBG, ABG: EBG, EBU: EBU, ABU: EBU,
};

// The same for the negation of a formula.
denied := rs(p, q, e, until)(
  denied(atom(e))    = ~atom(e),
  denied(~p)         = weakened(p),
  denied(p & q)      = '($(denied(p)) | $(denied(q))),
  denied(p | q)      = '($(denied(p)) & $(denied(q))),
  denied((p -> q))   = '($(weakened(p)) & $(denied(q))),
  denied((p <-> q))  = '($(denied('($p -> $q))) | $(denied('($q -> $p)))),
  until == EU | until == AU -> denied(until(p, q)) = EU(denied(q), denied('($p | $q))) | EG(denied(q)),
  map::has(DUAL, term::head(p)) -> denied(p) =
    term::build(map::at(DUAL, term::head(p)), [denied(term::arg(p, 0)), ..list::drop(term::args(p), 1)]),
  denied(_)          = true,
);

DUAL := {EX: EX, AX: EX, EF: EG, AF: EG, EG: EF, AG: EF, EBF: EBG, ABF: EBG, EBG: EBF, ABG: EBF};

// What a goal says of every step of a fair path, if it is an invariant that looks at most one step ahead.
step_condition := proc(m, wanted)(
  let truth := proc(e)(value(map::at(m, 'encoding), e));
  let is_on_states := proc(e)(set::is_subset(set::from_list(bdd::support(truth(e))), set::from_list(map::at(m, 'now))));
  let implied := rs(p, q, e)(
    atom(e)        = truth(e),
    p & q          = bdd::and(implied(p), implied(q)),
    p | q          = bdd::or(implied(p), implied(q)),
    (atom(e) -> q) = bdd::implies(truth(e), implied(q)),
    is_on_states(e) -> X(atom(e))  = primed(m, truth(e)),
    is_on_states(e) -> AX(atom(e)) = primed(m, truth(e)),
    _              = true,
  );
  case wanted of (
    goal("INVAR", ?p, _)   = implied(p),
    goal("CTL", AG(?p), _) = implied(p),
    map::at(m, 'compassion) == [] -> goal(_, G(?p), _) = implied(p),
    _ = true,
  )
);

// The state variables whose values at a time ("init" or "next") a repair can neither assign nor sway.
beyond_control := proc(free, only, m, time)(
  let is_swayed := proc(name)(list::any(map::at(free, 'assignments), rs(e)(
    assignment("always", $name, _, _, _) = true,
    assignment($time, $name, e, _, _) =
      list::any(reads(map::at(free, 'tracker), e), proc(leaf)(time == "init" | leaf is next(_))),
    _ = false,
  )));
  list::partition(map::at(m, 'states), proc(name)(only is some(?chosen) & ~set::has(chosen, name) & ~is_swayed(name)))
);

bits := proc(m, names, head)(
  list::flat_map(names, proc(name)(bits_of(map::at(m, 'encoding), term::build(head, [name]))))
);

// The states in which some inputs, and some values beyond control, leave no step that is allowed.
forced_out := proc(free, only, m, allowed)(
  let (given, chosen) := beyond_control(free, only, m, "next");
  let plan := schedule(map::at(m, 'parts), bits(m, chosen, next));
  let unanswered := bdd::minus(product(plan, reachable(m)), product(plan, bdd::and(reachable(m), allowed)));
  bdd::exists(unanswered, bdd::all(map::at(m, 'input_bits) ++ bits(m, given, next)))
);

can_start_outside := proc(free, only, m, starts)(
  let (_, chosen) := beyond_control(free, only, m, "init");
  ~bdd::entails(map::at(m, 'initial), bdd::exists(starts, bdd::all(bits(m, chosen, var))))
);

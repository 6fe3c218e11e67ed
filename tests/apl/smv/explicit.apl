// A second opinion on a small model, without BDDs: every valuation is tried, and the module `kripke` decides.
strict;
marks variable, constraint, spec, atom, stutter, takes, next;
import "../../../stdlib/smv/evaluate.apl"::{step, value, members};
import "../../../stdlib/smv/domains.apl"::{values_of};

valuations := proc(variables)(
  let choices := list::map(variables, rs(name, domain)(
    variable(name, _, domain) = list::map(values_of(domain), proc(each)((name, each)))
  ));
  list::map(list::product(choices), map::from_list)
);

/// The Kripke structure of a model, with the inputs as labels. Paths that end in a dead end are not fair.
export structure_of := proc(model)(
  let (inputs, others) := list::partition(map::at(model, 'variables), proc(each)(each is variable(_, "IVAR", _)));
  let laws := proc(time)(list::filter_map(map::at(model, 'laws), rs(e)(($time, e) = some(e), _ = none)));
  let obeys := proc(chosen, now, later)(
    let context := step(now, later);
    list::all(chosen, proc(e)(value(context, e) == true))
  );
  let states := list::filter(valuations(others), proc(state)(obeys(laws("always"), state, {})));
  let (of_steps, labels) := (laws("next"), valuations(inputs));
  let successors := proc(state)(list::flat_map(labels, proc(label)(
    let now := map::merge(state, label);
    list::map(list::filter(candidates(of_steps, now, states), proc(later)(obeys(of_steps, now, later))),
      proc(later)((label, later)))
  )));
  let fairness := list::filter_map(map::at(model, 'constraints), rs(e)(
    constraint("FAIRNESS", e, _) = some(proc(state, label)(
      label != stutter & obeys([e], map::merge(state, label), {})
    )),
    _                            = none,
  ));
  let k := kripke::explore(list::filter(states, proc(state)(obeys(laws("init"), state, {}))), successors);
  kripke::with_fairness(k, [proc(_, label)(label != stutter), ..fairness])
);

// Leaves out the states that an assignment plainly forbids.
candidates := proc(laws, now, states)(
  let context := step(now, {});
  for law in laws do
    if law is takes(next(?name), ?e) & members(context, e) is [?only] & only != 'undefined & ~(only is _.._) then
    states := list::filter(states, proc(state)(map::at(state, name) == only));
  states
);

/// A formula with functions of states for atoms.
export on_states := rs(e, other)(
  on_states(atom(e)) = proc(state)(value(step(state, {}), e)),
  on_states(other)   = term::map_args(other, on_states),
);

/// Whether a specification holds in the structure of its model.
export is_satisfied := rs(k, formula)(
  is_satisfied(k, spec("CTL", formula, _, _))   = kripke::holds(k, on_states(formula)),
  is_satisfied(k, spec("LTL", formula, _, _))   = kripke::holds_ltl(k, on_states(formula)),
  is_satisfied(k, spec("INVAR", formula, _, _)) = list::all(kripke::states(k), on_states(formula)),
);

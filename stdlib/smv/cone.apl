// The cone of influence: the variables that can matter to a formula.
//
// A variable that is only assigned, and that nothing in the cone reads, always has a value to take, so leaving it out
// changes no verdict and hides no dead end. Whatever a constraint reads is always in the cone.
strict;
marks variable, constraint, takes, var, next, index_of;
import "dependencies.apl"::{in_order, names_in, name_of};
import "evaluate.apl"::{valuation, members};
import "domains.apl" as domains;

/// The 'index of a flat model, which lets a small cone be found and built without a pass over a large model.
export index := proc(flat)(
  let (assigned, others) := (table::new(), []);
  for (place, law) in list::enumerate(map::at(flat, 'laws)) do case law of (
    (_, takes(?target, _)) =
      table::put(assigned, name_of(target), [(place, law), ..table::get_or(assigned, name_of(target), [])]),
    _ = (others := [(place, law), ..others]),
  );
  let conditions := list::map(map::at(flat, 'constraints), rs(e)(constraint(_, e, _) = e));
  index_of(assigned, others, names_in(map::at(flat, 'tracker), conditions))
);

// The `(time, flat value)` pairs of a variable's assignments.
assignments_to := proc(flat, name)(
  let index_of(assigned, _, _) := map::at(flat, 'index);
  list::map(table::get_or(assigned, name, []), rs(time, e)((_, (time, takes(_, e))) = (time, e)))
);

/// The laws of a flat model without the assignments to other variables than these.
export laws_for := proc(flat, names)(
  let index_of(assigned, others, _) := map::at(flat, 'index);
  let numbered := list::flat_map(names, proc(name)(table::get_or(assigned, name, []))) ++ others;
  list::map(list::sort(numbered), rs(law)((_, law) = law))
);

/// The names of the variables that can matter to those listed, in the order of declaration.
export cone := proc(flat, names)(
  if ~map::at(flat, 'is_solvable) then
    return list::map(map::at(flat, 'variables), rs(name)(variable(name, _, _) = name));
  let (tracker, index_of(_, _, constrained), inside) := (map::at(flat, 'tracker), map::at(flat, 'index), table::new());
  let include := proc(more)(for name in more do table::insert(inside, name, ()));
  include(names ++ constrained);
  let place := 0;
  while place < table::size(inside) do (
    include(names_in(tracker, assignments_to(flat, table::key_at(inside, place))));
    place := place + 1
  );
  in_order(tracker, table::keys(inside))
);

/// A function `widen(given, before)` that adds the variables outside a cone to a map of the values inside it. `before`
/// is `none` for the first state, and otherwise `some(values)` of the state before, with the inputs of the step.
export widener := proc(flat)(
  let domain_of := table::new();
  for variable(name, _, domain) in map::at(flat, 'variables) do table::put(domain_of, name, domain);
  proc(given, before)(
    let (chosen, contexts) := (table::new(), table::new());
    let value_of := proc(name)(
      if map::get(given, name) is some(?known) then return known;
      if table::get(chosen, name) is some(?known) then return known;
      let result := case list::find(assignments_to(flat, name), rs(time)(
        (time, _) = table::has(contexts, time)
      )) of (
        some((?time, ?e)) = case members(table::get_or(contexts, time, ()), e) of (
          [?low.._, .._] = low,
          [?first, .._] = first,
        ),
        none              = domains::decode(table::get_or(domain_of, name, ()), 0),
      );
      table::put(chosen, name, result);
      result
    );
    table::put(contexts, "always", valuation(proc(leaf)(value_of(name_of(leaf)))));
    case before of (
      none          = table::put(contexts, "init", table::get_or(contexts, "always", ())),
      some(?values) = table::put(contexts, "next", valuation(rs(name)(
        var(name) = map::at(values, name),
        next(name) = value_of(name),
      ))),
    );
    map::from_list(list::map(table::keys(domain_of), proc(name)((name, value_of(name)))))
  )
);

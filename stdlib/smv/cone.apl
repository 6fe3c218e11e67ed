// The cone of influence: the variables that can matter to a formula.
//
// A variable that is only assigned, and that nothing in the cone reads, always has a value to take, so leaving it out
// changes no verdict and hides no dead end. Whatever a constraint reads is always in the cone.
strict;
marks variable, constraint, takes, var, next;
import "dependencies.apl"::{names_in, name_of};
import "evaluate.apl"::{valuation, members};
import "domains.apl" as domains;

// For each assigned variable, its `(time, flat value)` pairs.
assignments_by_name := proc(flat)(
  let found := table::new();
  for law in map::at(flat, 'laws) do if law is (?time, takes(?target, ?e)) then
    table::put(found, name_of(target), [(time, e), ..table::get_or(found, name_of(target), [])]);
  found
);

/// The names of the variables that can matter to some flat expressions, in the order of declaration.
export cone := proc(flat, expressions)(
  let (tracker, assigned, inside) := (map::at(flat, 'tracker), assignments_by_name(flat), table::new());
  let all_names := list::map(map::at(flat, 'variables), rs(name)(variable(name, _, _) = name));
  if ~map::at(flat, 'is_solvable) then return all_names;
  let include := proc(e)(for name in names_in(tracker, e) do table::insert(inside, name, ()));
  include([expressions, list::map(map::at(flat, 'constraints), rs(e)(constraint(_, e, _) = e))]);
  let place := 0;
  while place < table::size(inside) do (
    include(table::get_or(assigned, table::key_at(inside, place), []));
    place := place + 1
  );
  list::filter(all_names, proc(name)(table::has(inside, name)))
);

/// A function `widen(given, before)` that adds the variables outside a cone to a map of the values inside it. `before`
/// is `none` for the first state, and otherwise `some(values)` of the state before, with the inputs of the step.
export widener := proc(flat)(
  let (assigned, domain_of) := (assignments_by_name(flat), table::new());
  for variable(name, _, domain) in map::at(flat, 'variables) do table::put(domain_of, name, domain);
  proc(given, before)(
    let (chosen, contexts) := (table::new(), table::new());
    let value_of := proc(name)(
      if map::get(given, name) is some(?known) then return known;
      if table::get(chosen, name) is some(?known) then return known;
      let result := case list::find(table::get_or(assigned, name, []), rs(time)(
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

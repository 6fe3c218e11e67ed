// Checks SMV's rules for assignments, and gathers all that a flat model says about its states and steps.
//
// A law is `(time, flat condition)`. It holds in the first state ("init"), in every state ("always") or in every step
// ("next"). An assignment is the condition `takes(var(name), value)`, or `takes(next(name), value)`; the steps of all
// processes are merged into one for each variable. Laws have no spans, so an edit leaves the other laws `==`.
strict;
marks variable, assignment, constraint, origin, var, next, takes, cases;
import "errors.apl"::{reject, reject_at, quoted};
import "expressions.apl"::{span_of};
import "instances.apl"::{running};
import "dependencies.apl"::{reads, name_of, find_cycle};

/// A flat model with 'laws, 'is_solvable and 'is_total worked out from its variables, assignments and constraints.
export with_laws := proc(flat)(
  let (variables, assignments) := (map::at(flat, 'variables), map::at(flat, 'assignments));
  refuse_conflicts(variables, assignments);
  let is_acyclic := check_cycles(map::at(flat, 'tracker), assignments);
  let (steps, others) := list::partition(assignments, proc(each)(each is assignment("next", _, _, _, _)));
  let of_steps := list::map(list::group_by(steps, rs(name)(assignment(_, name, _, _, _) = name)), rs(name, group)(
    (name, group) = ("next", takes(next(name), merged(name, group, map::at(flat, 'processes))))
  ));
  let of_others := list::map(others, rs(time, name, e)(assignment(time, name, e, _, _) = (time, takes(var(name), e))));
  let frozen := list::filter_map(variables, rs(name)(
    variable(name, "FROZENVAR", _) = some(("next", takes(next(name), var(name)))),
    _                              = none,
  ));
  let constrained := list::flat_map(map::at(flat, 'constraints), rs(kind, e)(
    map::has(TIMES, kind) -> constraint(kind, e, _) = list::map(conjuncts(e), proc(part)((map::at(TIMES, kind), part))),
    _ = [],
  ));
  let is_total := is_acyclic & list::all(constrained, proc(law)(law is ("init", _)));
  map::merge(flat,
    {'laws: of_others ++ of_steps ++ frozen ++ constrained, 'is_solvable: is_acyclic, 'is_total: is_total})
);

TIMES := {"INIT": "init", "INVAR": "always", "TRANS": "next"};

/// The operands of a conjunction, each once.
export conjuncts := proc(whole)(
  let seen := table::new();
  let gather := proc(e, rest)(
    if ~table::insert(seen, e, ()) then rest else if e is (?p & ?q) then gather(p, gather(q, rest)) else [e, ..rest]
  );
  gather(whole, [])
);

// A variable keeps its value when the process that runs does not assign it.
merged := proc(name, group, processes)(
  if processes == [] then (let [assignment(_, _, e, _, _)] := group; e)
  else cases(list::map(group, rs(e, process)(assignment(_, _, e, process, _) = (running(process), e))) ++
    [(true, var(name))])
);

place := rs(item)(place(assignment(_, _, _, _, origin(_, item))) = span_of(item));

written := rs(time, name)(
  written("always", name) = quoted(name),
  written(time, name)     = quoted(time ++ "(" ++ name ++ ")"),
);

refuse_conflicts := proc(variables, assignments)(
  let (kinds, earlier) := (table::new(), table::new());
  for variable(name, kind, _) in variables do table::put(kinds, name, kind);
  for each in assignments do (
    let assignment(time, name, _, process, _) := each;
    let kind := table::get_or(kinds, name, ());
    if kind == "IVAR" then reject(place(each), "the input " ++ quoted(name) ++ " cannot be assigned", []);
    if kind == "FROZENVAR" & time != "init" then
      reject(place(each), "the frozen variable " ++ quoted(name) ++ " can be given only an initial value", []);
    for other in table::get_or(earlier, name, []) do (
      let assignment(other_time, _, _, other_process, _) := other;
      let labels := [(place(each), ""), (place(other), "also assigned here")];
      if time == other_time & (time != "next" | process == other_process) then
        reject_at(labels, written(time, name) ++ " is assigned twice", []);
      if time != other_time & (time == "always" | other_time == "always") then
        reject_at(labels, written(time, name) ++ " and " ++ written(other_time, name) ++ " are both assigned",
          ["an assignment without `init` or `next` already holds in every state"])
    );
    table::put(earlier, name, [each, ..table::get_or(earlier, name, [])])
  )
);

// Refuses assignments that need one another's results. Like NuSMV, it lets pass a cycle through both `next` and plain
// assignments, and then gives `false`: such laws may have no solution.
check_cycles := proc(tracker, assignments)(
  let needs_among := proc(chosen)(
    let needs := table::new();
    for assignment(time, name, e, _, _) in chosen do (
      let leaves := list::filter(reads(tracker, e), proc(leaf)(time != "next" | leaf is next(_)));
      table::put(needs, name, list::map(leaves, name_of))
    );
    needs
  );
  let refuse_cycle := proc(chosen)(
    if find_cycle(needs_among(chosen)) is some(?cycle) then (
      let labels := list::map(list::zip(cycle, list::drop(cycle, 1) ++ cycle), rs(name, needed)((name, needed) = (
        let some(culprit) := list::find(chosen, proc(each)(each is assignment(_, $name, _, _, _)));
        (place(culprit), "needs " ++ quoted(needed))
      )));
      reject_at(labels, quoted(list::get(cycle, 0)) ++ " is assigned in terms of itself", [])
    )
  );
  let at := proc(time)(list::filter(assignments, proc(each)(each is assignment($time, _, _, _, _))));
  let always := at("always");
  refuse_cycle(at("init") ++ always);
  let by_process := list::group_by(at("next"), rs(process)(assignment(_, _, _, process, _) = process));
  for (_, steps) in by_process do refuse_cycle(steps);
  always == [] | list::all(by_process, rs(steps)((_, steps) = find_cycle(needs_among(steps ++ always)) == none))
);

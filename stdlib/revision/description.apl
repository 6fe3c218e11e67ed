// A model as the paper's method sees it, and its three kinds of change (section 4.3): another initial state, a line
// removed, a line added. A description is a table, which the changes update:
//   'model, 'initial      arms(name)  the `arm(guard, result, syntax or none)`s of a variable's `next`
//   used(name, arm)       for each line that a step has taken so far          'changes   the changes, the last first
// A model outside the paper's class raises `outside(why)`.
strict;
marks node, assignment, origin, variable, cases, apply, var, next, edit, rejected, outside;
marks arms, arm, used, item, starts, adds, removes;
import "../smv/model.apl"::{machine, with_assignments};
import "../smv/machine.apl"::{count};
import "../smv/traces.apl"::{values_in};
import "../smv/evaluate.apl"::{step, value, members, is_value};
import "../smv/dependencies.apl"::{reads};
import "../smv/expressions.apl"::{span_of};
import "../smv/tokens.apl"::{tidy};
import "../smv/domains.apl" as domains;
import "edits.apl"::{text_of, written, literal, about, inserting, removing};

MOST_INPUTS := 4096;

/// The description of a model.
export describe := proc(model)(
  let (m, found) := (machine(model), table::new());
  if map::at(model, 'processes) != [] then raise(outside("the model has several processes"));
  if map::at(model, 'constraints) != [] then
    raise(outside("the model has an `INIT`, `INVAR`, `TRANS` or fairness constraint"));
  if count(m, map::at(m, 'initial)) != 1 then raise(outside("the model has several initial states"));
  for assignment(time, name, e, _, origin(scope, node(_, [target, tree], _))) in map::at(model, 'assignments) do (
    if scope != "" | tidy(written(text_of(model), target)) != name then
      raise(outside("`" ++ name ++ "` is not assigned by itself in `main`"));
    if list::any(reads(map::at(model, 'tracker), e), proc(leaf)(time == "init" | leaf is next(_))) then
      raise(outside("`" ++ name ++ "` depends on another variable of the same state"));
    table::put(found, item(time, name), tree);
    if time == "next" then table::put(found, arms(name), case (tree, e) of (
      (node("case", ?trees, _), cases(?flat)) =
        list::map(list::zip(flat, trees), rs(p, r, t)(((p, r), t) = arm(p, r, t))),
      _ = [arm(true, e, none)],
    ))
  );
  for name in map::at(m, 'states) do if ~table::has(found, arms(name)) | ~table::has(found, item("init", name)) then
    raise(outside("`" ++ name ++ "` lacks an `init` or a `next`"));
  let times := rs(total, domain)((total, (_, domain)) = total * domains::size(domain));
  if list::fold(inputs(model), 1, times) > MOST_INPUTS then
    raise(outside(string::concat(["the inputs have over ", MOST_INPUTS, " combinations"])));
  let choices := list::map(inputs(model), rs(name, domain)(
    (name, domain) = list::map(domains::values_of(domain), proc(each)((name, each)))
  ));
  table::put(found, 'inputs, list::map(list::product(choices), map::from_list));
  table::put(found, 'model, model);
  table::put(found, 'initial, values_in(m, map::at(m, 'initial), map::at(m, 'states)));
  found
);

inputs := proc(model)(
  list::filter_map(map::at(model, 'variables), rs(name, domain)(
    variable(name, "IVAR", domain) = some((name, domain)), _ = none
  ))
);

at := proc(description, key)(table::get_or(description, key, []));

/// The initial state.
export initial := proc(description)(at(description, 'initial));

// The lines of a variable whose guards are true, the one that is taken first.
enabled := proc(description, name, valuation)(
  list::filter(at(description, arms(name)), rs(p)(arm(p, _, _) = value(valuation, p) == true))
);

situation := proc(state, given)(step(map::merge(state, given), {}));

/// The steps from a state, as `(successor, the inputs that lead there)`.
export successors := proc(description, state)(
  list::group_by(at(description, 'inputs), proc(given)(
    let valuation := situation(state, given);
    map::from_list(list::map(map::keys(state), proc(name)(
      let [arm(_, e, _), .._] := enabled(description, name, valuation);
      case members(valuation, e) of (
        is_value(only) -> [?only] = (name, only),
        _ = raise(outside("`next(" ++ name ++ ")` is not deterministic")),
      )
    )))
  ))
);

/// Notes the lines that a step takes, so that they are never removed.
export take := proc(description, state, all_given)(
  for given in all_given do for name in map::keys(state) do
    table::put(description, used(name, list::get(enabled(description, name, situation(state, given)), 0)), ())
);

note := proc(description, change)(table::put(description, 'changes, [change, ..at(description, 'changes)]));

/// Changes the initial state.
export start_in := proc(description, state)(
  for (name, wanted) in state do if wanted != map::at(initial(description), name) then (
    table::put(description, 'changes, list::filter(at(description, 'changes), proc(each)(~(each is starts($name, _)))));
    note(description, starts(name, wanted))
  );
  table::put(description, 'initial, state)
);

/// Makes the step from a state with some inputs lead to `wanted` instead of `actual`.
export redirect := proc(description, state, all_given, actual, wanted)(
  for (name, target) in wanted do
    if target != map::at(actual, name) & ~remove_lines(description, state, all_given, name, target) then (
      let all_of := proc(values)(list::fold(map::entries(values), true, rs(e, other, held)(
        (e, (other, held)) = e & apply("=", [var(other), held])
      )));
      let guard := all_of(state) & list::fold(all_given, false, proc(e, given)(e | all_of(given)));
      table::put(description, arms(name), [arm(guard, target, none), ..at(description, arms(name))]);
      note(description, adds(name, state, all_given, target))
    )
);

// Removes the lines that hide one with the wanted value, if no step has taken them and the model stays free of faults.
remove_lines := proc(description, state, all_given, name, target)(
  let hiding := [];
  for given in all_given do (
    let valuation := situation(state, given);
    let lines := enabled(description, name, valuation);
    case list::position(list::map(lines, rs(e)(arm(_, e, _) = members(valuation, e))), [target]) of (
      some(?place) = hiding := list::unique(hiding ++ list::take(lines, place)),
      none         = return false,
    )
  );
  if list::any(hiding, proc(each)(each is arm(_, _, none) | table::has(description, used(name, each)))) then
    return false;
  let (model, rest) := (at(description, 'model), list::filter(at(description, arms(name)), proc(each)(
    ~list::contains(hiding, each)
  )));
  let assignments := list::map(map::at(model, 'assignments), rs(process, source, other)(
    assignment("next", $name, _, process, source) =
      assignment("next", name, cases(list::map(rest, rs(p, e)(arm(p, e, _) = (p, e)))), process, source),
    other = other,
  ));
  try with_assignments(model, assignments) catch (rejected(_, _, _, _) = return false);
  table::put(description, arms(name), rest);
  for arm(_, _, tree) in hiding do note(description, removes(name, tree));
  true
);

/// The changes so far as a repair (edits.apl). Each edit has the 'number of its change; one that only turns a right
/// side into a `case` has no `about`.
export to_repair := proc(description)(
  let (model, changes) := (at(description, 'model), at(description, 'changes));
  let text := text_of(model);
  let edits := list::flat_map(list::enumerate(changes), proc(entry)(
    let (age, change) := entry;
    let told := proc(kind, time, new, old)(
      map::put(about(kind, time ++ "(" ++ term::arg(change, 0) ++ ")", new, old), 'number, list::length(changes) - age)
    );
    case change of (
      starts(?name, ?wanted) = (
        let (tree, new) := (at(description, item("init", name)), literal(model, wanted));
        [edit(span_of(tree), new, told("assign", "init", new, tidy(written(text, tree))))]
      ),
      removes(_, ?tree) = [removing(text, tree, told("remove", "next", tidy(written(text, tree)), ""))],
      adds(?name, ?state, ?all_given, ?target) = (
        let line := guard_text(description, state, all_given) ++ " : " ++ literal(model, target) ++ ";";
        let what := told("add", "next", line, "");
        case at(description, item("next", name)) of (
          node("case", [?first, .._], _) = [inserting(text, first, line, what)],
          node(_, _, (?start, ?stop)) = [
            edit((start, start), "case ", none), edit((start, start), line ++ " ", what),
            edit((start, stop), literal(model, true) ++ " : " ++ string::slice(text, start, stop) ++ "; esac", none),
          ],
        )
      ),
    )
  ));
  list::sort_by(list::unique(edits), rs(span)(edit(span, _, _) = span))
);

guard_text := proc(description, state, all_given)(
  let model := at(description, 'model);
  let equations := proc(values)(string::join(list::filter_map(map::at(model, 'variables), rs(name)(
    map::get(values, name) is some(?held) -> variable(name, _, _) =
      some(case held of (true = name, false = "!" ++ name, _ = name ++ " = " ++ literal(model, held))),
    _ = none,
  )), " & "));
  equations(state) ++ case all_given of (
    [{}]    = "",
    [?only] = " & " ++ equations(only),
    _       = " & (" ++ string::join(list::map(all_given, equations), " | ") ++ ")",
  )
);

// Repairs a model by either method.
//
// The result is a map: 'outcome, "repaired", "nothing to do", "impossible" or "unknown"; 'repairs, the best first;
// 'chosen, 'conflict and 'unchosen, places of specifications, the last of those that fail too; 'checked, a number of
// candidates; and 'limit, `some(why)` or `none`.
// A repair is a map: 'edits (edits.apl), 'hollow and 'lost (goals.apl), and 'broken, places of specifications.
// Options that make no sense for the model raise `usage(message, hints)`.
strict;
marks spec, unread, variable, usage, outside, inconsistent, stopped, rejected;
import "../smv/model.apl"::{with_text};
import "../smv/errors.apl"::{quoted, did_you_mean};
import "../smv/tokens.apl"::{cursor};
import "../smv/progress.apl" as progress;
import "edits.apl"::{text_of, edited};
import "goals.apl"::{goals_of, meets, holding, hollowness};
import "candidates.apl"::{candidates};
import "proof.apl"::{conflict};
import "belief.apl" as belief;
import "search.apl" as search;
import "paper.apl" as paper;

// Of two edits with the same size, the one that adds fewer tokens costs less.
size_of := proc(edit)(
  let length := proc(key)(list::length(parse::ahead(cursor(map::at(edit, key)))));
  let growth := if map::at(edit, 'kind) == "remove" then 0 else math::max(0, length('text) - length('before));
  map::at(edit, 'size) + growth / (growth + 1)
);

DEFAULTS := {
  'spec: [], 'only: [], 'method: "minimal", 'alternatives: 0, 'effort: 1, 'seed: 1,
  'distance: belief::distance, 'cost: size_of, 'candidates: candidates,
};

/// The result for a model and a map of options. `guarded(work)` runs the search, as `system::within_limits` does.
export repair := proc(model, given, guarded)(
  let options := map::merge(DEFAULTS, given);
  let (repairs, checks, facts) := (array::from_list([]), array::from_list([0]), table::new());
  options := map::merge(options, {
    'only: permitted(model, map::at(options, 'only)), 'original: model, 'repairs: repairs, 'checks: checks,
    'is_cost_size: map::at(options, 'cost) == size_of,
  });
  let asked := list::map(map::at(options, 'spec), proc(number)(place_of(model, number)));
  let ending := guarded(proc()(try attempt(model, asked, options, facts) catch (
    outside(?why) = table::put(facts, 'outside, why),
  )));
  progress::clear();
  if table::get(facts, 'outside) is some(?why) then
    raise(usage("the paper's method does not apply: " ++ why,
      ["the default method, `--method minimal`, has no such limit"]));
  {
    'outcome: if array::size(repairs) > 0 then "repaired" else table::get_or(facts, 'outcome, "unknown"),
    'repairs: list::take(array::to_list(repairs), 1 + map::at(options, 'alternatives)),
    'chosen: table::get_or(facts, 'chosen, asked), 'conflict: table::get_or(facts, 'conflict, []),
    'unchosen: table::get_or(facts, 'unchosen, []),
    'checked: array::get(checks, 0), 'limit: case ending of (stopped(?why) = some(why), _ = none),
  }
);

ctl_places := proc(model)(
  list::filter_map(list::enumerate(map::at(model, 'specs)), rs(place)(
    (place, spec("CTL", _, _, _)) = some(place), _ = none
  ))
);

place_of := proc(model, number)(
  let total := list::length(ctl_places(model));
  if number < 1 | number > total then
    raise(usage(string::concat(["there is no CTL specification ", number]),
      [string::concat(["the model has ", total])]));
  list::get(ctl_places(model), number - 1)
);

// The name of an instance or an array stands for all its variables.
permitted := proc(model, words)(
  let names := list::filter_map(map::at(model, 'variables), rs(name, kind)(
    variable(name, kind, _) = if kind == "IVAR" then none else some(name)
  ));
  let named := proc(word)(
    let is_part := proc(name)(string::starts_with(name ++ ".", word ++ ".") | string::starts_with(name, word ++ "["));
    case list::filter(names, is_part) of (
      []     = raise(usage(quoted(word) ++ " is not a variable that can be assigned", did_you_mean(word, names))),
      ?found = found,
    )
  );
  if words == [] then none else some(set::from_list(list::flat_map(words, named)))
);

attempt := proc(model, asked, options, facts)(
  progress::begin("the model as it is");
  let held := holding(model);
  let failing := list::filter_map(list::enumerate(map::at(model, 'specs)), rs(place, kind, formula)(
    kind != "COMPUTE" & ~(formula is unread(_)) & ~list::contains(held, place) ->
      (place, spec(kind, formula, _, _)) = some(place),
    _ = none,
  ));
  let (chosen, unchosen) := list::partition(failing, proc(place)(asked == [] | list::contains(asked, place)));
  table::put(facts, 'chosen, chosen);
  table::put(facts, 'unchosen, unchosen);
  if chosen == [] then return table::put(facts, 'outcome, "nothing to do");
  let goals := proc(places)(list::flat_map(places, proc(place)(goals_of(model, place))));
  let is_hopeless := proc(places)(
    progress::begin("looking for a conflict");
    case conflict(model, map::at(options, 'only), goals(places)) of (
      some(?culprits) = (table::put(facts, 'conflict, culprits); table::put(facts, 'outcome, "impossible"); true),
      none            = false,
    )
  );
  if map::at(options, 'method) == "paper" then
    case by_the_paper(model, chosen, list::unique(asked ++ chosen), held, options) of (
      some(?found) = array::push(map::at(options, 'repairs), found),
      none         = is_hopeless(list::unique(asked ++ chosen)),
    )
  else (
    let missed := list::filter(goals(chosen), proc(each)(~meets(model, each)));
    search::run(map::put(options, 'goals, goals(chosen ++ held)), missed, proc()(is_hopeless(chosen ++ held)))
  )
);

// The paper revises for one formula, so the revision for a second may undo that for the first.
by_the_paper := proc(model, chosen, required, held, options)(
  let formulas := list::map(chosen, proc(place)(term::arg(list::get(map::at(model, 'specs), place), 1)));
  let edits := try paper::repair(model, formulas, options) catch (inconsistent = return none);
  let revised := try with_text(model, edited(text_of(model), edits)) catch (rejected(_, _, _, _) = return none);
  let now_held := holding(revised);
  let is_lost := proc(place)(~list::contains(now_held, place));
  if list::any(required, is_lost) then none
  else some({
    'edits: edits, 'broken: list::filter(held, is_lost), 'lost: [],
    'hollow: hollowness(model, revised, list::flat_map(chosen, proc(place)(goals_of(model, place)))),
  })
);

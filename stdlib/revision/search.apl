// The minimal method: repairs of one edit are tried first, then of two, and so on, and small edits before large ones.
// Each further edit builds on the few attempts that came nearest. Every attempt is read from its text and checked.
//
// An attempt is a map:
//   'edits, 'model   the repair so far (edits.apl), and the model that it gives      'missed   the goals it misses
//   'cost, 'change   of its text and of its behaviour       'hollow, 'lost   see goals.apl
// A search is a map of the options, with 'original, 'goals, and the arrays 'repairs (the best first) and 'checks.
strict;
marks goal, proposal, use, holds, rejected, AG;
import "../smv/model.apl"::{with_text, machine_for};
import "../smv/machine.apl"::{reachable, count, layer};
import "../smv/check.apl"::{decide};
import "../smv/encode.apl"::{domain_of};
import "../smv/progress.apl" as progress;
import "../smv/domains.apl" as domains;
import "../smv/ctl.apl" as ctl;
import "edits.apl"::{text_of, edited, followed_by, is_separable};
import "lines.apl"::{to_edit};
import "candidates.apl"::{LARGEST};
import "proposals.apl"::{proposer, differences, extent};
import "counterexamples.apl" as counterexamples;
import "goals.apl"::{meets, is_linear, asks_the_same, is_alive, hollowness, lost_values};

MOST_EDITS := 12;

// The budget is counted in checks, weighted by the size of the model, so that it is the same on every machine.
WORK_IN_ALL := 30000;
WORK_FOR_A_SIZE := 12000;
WORK_TO_IMPROVE := 1000;
WORK_TO_POLISH := 400;
MOST_PROPOSALS := 20000;
MOST_PASSED_OVER := 6;

// Above this weight the search neither counts the states that violate a goal, nor polishes a repair with large edits.
LIGHT := 30;

/// Puts repairs into the search's 'repairs. `is_hopeless()` is asked once, when no single edit has worked.
export run := proc(search, missed, is_hopeless)(
  let first := {'edits: [], 'model: map::at(search, 'original), 'missed: missed, 'cost: 0, 'change: 0};
  let parents := [first];
  search := map::merge(search, {'weight: weight(first), 'total: WORK_IN_ALL});
  for edits in 1..MOST_EDITS do (
    let (rounds, near) := (list::map(parents, proc(parent)(round(search, parent))), array::from_list([]));
    for size in 1..LARGEST do (
      for try_size in rounds do try_size(size, near);
      if is_satisfied(search) & map::at(search, 'is_cost_size) then return ();
      if is_solid(search) & size >= 2 & map::at(search, 'weight) > LIGHT * map::at(search, 'effort) then return ()
    );
    case array::to_list(map::at(search, 'repairs)) of (
      []           = if edits == 1 & is_hopeless() then return (),
      // One more edit is worth a try to do better than a hollow repair.
      [?best, .._] = if map::at(best, 'hollow) == [] | list::length(map::at(best, 'edits)) < edits then return (),
    );
    if spent(search) >= WORK_IN_ALL then return ();
    if bar(search) != none then
      search := map::put(search, 'total, math::min(WORK_IN_ALL, spent(search) + 2 * WORK_TO_IMPROVE));
    parents := list::map(array::to_list(near), rs(each)((_, each) = each))
  )
);

// Roughly the time of one check.
weight := proc(attempt)(
  let [goal(_, formula, _), .._] := map::at(attempt, 'missed);
  let (m, depth) := (machine_for(map::at(attempt, 'model), formula), 0);
  while layer(m, depth) != false do depth := depth + 1;
  let bits := list::length(map::at(m, 'now));
  let spread := math::bit_length(count(m, reachable(m))) * (1 + list::length(map::at(m, 'justice)));
  4 + string::length(text_of(map::at(attempt, 'model))) / 1000 + bits * depth * spread / 1000
);

spent := proc(search)(array::get(map::at(search, 'checks), 0) * map::at(search, 'weight) / map::at(search, 'effort));

rank := proc(attempt)(
  (map::at(attempt, 'hollow) != [], list::length(map::at(attempt, 'edits)), list::length(map::at(attempt, 'lost)),
    map::at(attempt, 'cost), map::at(attempt, 'change))
);

// The rank that a further repair has to beat, once there are enough.
bar := proc(search)(
  let repairs := map::at(search, 'repairs);
  if array::size(repairs) <= map::at(search, 'alternatives) then none
  else rank(array::get(repairs, map::at(search, 'alternatives)))
);

is_solid := proc(search)(bar(search) is (false, _, _, _, _));

is_satisfied := proc(search)(bar(search) is (false, _, 0, _, _));

can_beat := proc(search, attempt)(
  bar(search) == none | precedes(rank(map::merge(attempt, {'hollow: [], 'lost: []})), bar(search))
);

// A function `try_size(size, near)` that tries one more edit of a size on an attempt, and puts those that are not
// repairs into `near` with their scores.
round := proc(search, parent)(
  let (model, [focus, .._]) := (map::at(parent, 'model), map::at(parent, 'missed));
  let goal(kind, formula, _) := focus;
  let (m, (_, evidence)) := (machine_for(model, formula), decide(model, kind, formula));
  let some(counterexample) := evidence();
  let propose := proposer(model, focus, counterexample, map::at(search, 'only), map::at(search, 'candidates));
  let (known, seen) := (counterexamples::new(model), table::new());
  proc(size, near)(
    let (limit, passed_over) := (math::min(spent(search) + WORK_FOR_A_SIZE, map::at(search, 'total)), 0);
    if spent(search) >= limit then return ();
    for proposed in propose(size, MOST_PROPOSALS * map::at(search, 'effort)) do (
      if bar(search) != none then
        limit := math::min(limit, spent(search) + (if is_solid(search) then WORK_TO_POLISH else WORK_TO_IMPROVE));
      if spent(search) >= limit then break;
      let proposal(line, change, said) := proposed;
      // What another counterexample rules out may still be the first of several edits.
      if counterexamples::refutes(known, line, said) then
        if passed_over >= MOST_PASSED_OVER | bar(search) != none then continue else passed_over := passed_over + 1;
      let unlike := differences(map::at(model, 'encoding), proposed);
      let is_new := table::insert(seen, (map::at(line, 'uses), unlike, map::at(line, 'time) != "define" | change), ());
      if ~is_new then continue;
      let breadth := list::sum(list::map(unlike, proc(each)(
        if map::at(line, 'time) == "init" & each != false then 1 else extent(m, each)
      )));
      if breadth > 0 & extended(search, parent, line, change, size, breadth) is some(?attempt)
        & can_beat(search, attempt) then
        judge(search, attempt, near, proc(find)(counterexamples::learn(known, line, find)))
    )
  )
);

// `some(attempt)` with one more change, whose 'model and 'missed are still those of its parent.
extended := proc(search, parent, line, change, size, breadth)(
  let model := map::at(parent, 'model);
  let further := to_edit(model, line, change);
  let cost := map::at(search, 'cost)(map::put(term::arg(further, 2), 'size, size));
  case followed_by(map::at(parent, 'edits), further) of (
    none = none,
    some(?edits) = some(map::merge(parent, {
      'edits: edits, 'cost: map::at(parent, 'cost) + cost,
      'change: map::at(parent, 'change) + breadth * importance(search, model, line),
    })),
  )
);

// The distance between two states that differ in just the variable that a line assigns.
importance := proc(search, model, line)(
  let [use(_, _, target, _), .._] := map::at(line, 'uses);
  if map::at(line, 'time) == "define" then return 1;
  let name := term::arg(target, 0);
  let having := proc(code)({name: domains::decode(domain_of(map::at(model, 'encoding), name), code)});
  map::at(search, 'distance)(having(0), having(1))
);

// `some(model)` that some edits give, unless it is faulty or asks something else.
reading := proc(search, edits)(
  let (original, checks) := (map::at(search, 'original), map::at(search, 'checks));
  array::set(checks, 0, array::get(checks, 0) + 1);
  progress::begin(string::concat(["candidate ", array::get(checks, 0), ", repairs found ",
    array::size(map::at(search, 'repairs))]));
  let model := try with_text(original, edited(text_of(original), edits)) catch (rejected(_, _, _, _) = return none);
  if asks_the_same(original, model) then some(model) else none
);

judge := proc(search, attempt, near, learn)(
  let model := case reading(search, map::at(attempt, 'edits)) of (some(?read) = read, none = return ());
  let (original, before) := (map::at(search, 'original), map::at(attempt, 'missed));
  let [goal(_, main, _), .._] := before;
  let in_turn := list::unique(before ++ map::at(search, 'goals));
  attempt := map::put(attempt, 'model, model);
  for (place, each) in list::enumerate(in_turn) do (
    let goal(kind, formula, _) := each;
    let (verdict, evidence) := decide(model, kind, formula);
    if verdict == holds then continue;
    if is_linear(each) then learn(evidence);
    if ~is_solid(search) then consider(search, attempt, near, list::take(in_turn, place + 1));
    return ()
  );
  if is_alive(original, model, main) then keep(search, pruned(search, attempt, main), main)
);

// Puts an attempt among the nearest if it is one of them. It met all but the last of the goals that were `tried`.
consider := proc(search, attempt, near, tried)(
  let (original, model, before) := (map::at(search, 'original), map::at(attempt, 'model), map::at(attempt, 'missed));
  let ([goal(_, main, _), .._], failed) := (before, list::last(tried));
  let missed := [failed, ..list::filter(list::drop(before, list::length(tried)), proc(other)(~meets(model, other)))];
  let setback := if list::contains(before, failed) then 0 else 1;
  let distance_to_go := if map::at(search, 'weight) > LIGHT then 1 else violations(model, failed);
  let score := proc(flaws, is_lossy)(
    (list::length(missed) + setback + flaws, is_lossy, distance_to_go, map::at(attempt, 'cost))
  );
  let most := (if list::length(map::at(attempt, 'edits)) == 1 then 4 else 2) * map::at(search, 'effort);
  if array::size(near) == most & ~precedes(score(0, false), term::arg(array::get(near, most - 1), 0)) then return ();
  if ~is_alive(original, model, main) then return ();
  let is_lossy := lost_values(original, model, main, map::at(search, 'goals)) != [];
  insert(near, (score(list::length(hollowness(original, model, tried)), is_lossy), map::put(attempt, 'missed, missed)),
    rs(key)((key, _) = key));
  if array::size(near) > most then array::pop(near)
);

precedes := proc(a, b)(term::compare(a, b) < 0);

// Adds to an array that is sorted by a key.
insert := proc(sorted, new, key)(
  array::push(sorted, new);
  for (place, each) in list::enumerate(list::sort_by(array::to_list(sorted), key)) do array::set(sorted, place, each)
);

violations := rs(model, p)(
  violations(model, goal("CTL", AG(p), _)) = (let m := machine_for(model, AG(p)); count(m, ctl::states(m, ~p))),
  violations(_, _)                         = 1,
);

// A later edit can make an earlier one needless.
pruned := proc(search, attempt, main)(
  let edits := map::at(attempt, 'edits);
  if list::length(edits) > 2 & is_separable(edits) then for each in edits do (
    let fewer := list::filter(edits, proc(other)(other != each));
    if reading(search, fewer) is some(?model) & list::all(map::at(search, 'goals), proc(wanted)(meets(model, wanted)))
        & is_alive(map::at(search, 'original), model, main) then
      return pruned(search, map::merge(attempt, {'edits: fewer, 'model: model}), main)
  );
  attempt
);

keep := proc(search, attempt, main)(
  let (original, model, repairs) := (map::at(search, 'original), map::at(attempt, 'model), map::at(search, 'repairs));
  let repair := map::merge(map::remove(attempt, 'model), {
    'hollow: hollowness(original, model, map::at(search, 'goals)),
    'lost: lost_values(original, model, main, map::at(search, 'goals)),
  });
  if list::any(array::to_list(repairs), proc(other)(map::at(other, 'edits) == map::at(repair, 'edits))) then return ();
  insert(repairs, repair, rank)
);

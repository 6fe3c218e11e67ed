// The method of Sousa and Wassermann, "Handling Inconsistencies in CTL Model-Checking using Belief Revision".
//
// It walks the states depth first. A state that is inconsistent with the formula is revised, as late on the path as can
// be, and the step into it is redirected. The paper gives `AG` in full, and the rule that the other seven follow.
strict;
marks atom, EX, AX, EF, AF, EG, AG, EU, AU, outside, inconsistent, walk;
import "../smv/model.apl"::{machine};
import "../smv/machine.apl"::{count};
import "../smv/encode.apl"::{value, of_values};
import "../smv/explore.apl"::{enumerate};
import "../smv/progress.apl"::{tell};
import "belief.apl" as belief;
import "description.apl"::{describe, initial, successors, take, start_in, redirect, to_repair};

MOST_WORLDS := 100000;

/// The repair (edits.apl) for some formulas, one after the other. It raises `outside(why)` for a model or formula that
/// the paper does not treat, and `inconsistent` if a state has no revision.
export repair := proc(model, formulas, options)(
  for formula in formulas do
    if ~list::contains([EX, AX, EF, AF, EG, AG, EU, AU], term::head(formula))
        | ~list::all(term::args(formula), proc(part)(part is atom(_))) then
      raise(outside("a formula is not one temporal operator over plain conditions"));
  let (description, generator) := (describe(model), random::new(map::at(options, 'seed)));
  let w := walk(description, generator, machine(model), options);
  for formula in formulas do
    Revise(w, term::map_args(formula, rs(e)(atom(e) = value(map::at(model, 'encoding), e))));
  to_repair(description)
);

Revise := rs(w, p, q)(
  Revise(w, EX(p))    = revise_some_step(w, start(w, true), p),
  Revise(w, AX(p))    = (let state := start(w, true); for step in steps(w, state) do follow(w, state, step, p)),
  Revise(w, EF(q))    = Revise(w, EU(true, q)),
  Revise(w, AF(q))    = Revise(w, AU(true, q)),
  Revise(w, AG(p))    = always(w, table::new(), start(w, p), p),
  Revise(w, EG(p))    = stay(w, [], start(w, p), p),
  Revise(w, EU(p, q)) = reach(w, start(w, bdd::or(p, q)), p, q),
  Revise(w, AU(p, q)) = inevitably(w, table::new(), start(w, bdd::or(p, q)), p, q),
);

always := proc(w, visited, state, p)(
  if table::insert(visited, state, ()) then for step in steps(w, state) do
    always(w, visited, follow(w, state, step, p), p)
);

// `is_open` says of each state visited whether it is on the present path. A step back to such a state closes a loop.
inevitably := proc(w, is_open, state, p, q)(
  if satisfies(w, state, q) | ~table::insert(is_open, state, true) then return ();
  for step in steps(w, state) do (
    let (successor, _) := step;
    let wanted := revised(w, successor, bdd::or(p, q));
    if table::get_or(is_open, wanted, false) then wanted := revised(w, successor, q);
    inevitably(w, is_open, lead_to(w, state, step, wanted), p, q)
  );
  table::put(is_open, state, false)
);

reach := proc(w, state, p, q)(
  if satisfies(w, state, q) then return ();
  revise_some_step(w, commit(w, state, furthest(w, state, p, proc(successor, _)(satisfies(w, successor, q)), [])), q)
);

// `behind` holds the states of the path so far.
stay := proc(w, behind, state, p)(
  if list::contains(behind, state) then return ();
  let path := furthest(w, state, p, proc(_, is_on_path)(is_on_path), behind);
  let (last, passed) := (commit(w, state, path), [state, ..list::map(path, rs(to)((to, _) = to))] ++ behind);
  case list::find(steps(w, last), rs(to)((to, _) = list::contains(passed, to))) of (
    some(?closing) = follow(w, last, closing, true),
    none           = stay(w, passed, revise_some_step(w, last, p), p),
  )
);

// The steps, the last first, of a path through `p` to a state with a successor that `is_goal(state, is on the path)`;
// failing that, of the longest path that the walk took.
furthest := proc(w, first, p, is_goal, behind)(
  let (is_open, longest) := (table::new(), array::from_list([(0, [])]));
  for state in behind do table::put(is_open, state, true);
  let search := proc(state, path, length)(
    let onward := steps(w, state);
    table::put(is_open, state, true);
    if list::any(onward, rs(to)((to, _) = is_goal(to, table::get_or(is_open, to, false)))) then return some(path);
    if length > term::arg(array::get(longest, 0), 0) then array::set(longest, 0, (length, path));
    for (to, given) in onward do
      if ~table::has(is_open, to) & satisfies(w, to, p)
        & search(to, [(to, given), ..path], length + 1) is some(?whole) then
        return some(whole);
    table::put(is_open, state, false);
    none
  );
  case search(first, [], 0) of (some(?path) = path, none = term::arg(array::get(longest, 0), 1))
);

// Takes the steps of a path, and gives its last state.
commit := proc(w, first, path)(list::fold(list::reverse(path), first, proc(state, step)(follow(w, state, step, true))));

revise_some_step := proc(w, state, p)(
  let onward := steps(w, state);
  follow(w, state, list::get(list::filter(onward, rs(to)((to, _) = satisfies(w, to, p))) ++ onward, 0), p)
);

start := proc(w, p)(
  let walk(description, _, _, _) := w;
  start_in(description, revised(w, initial(description), p));
  initial(description)
);

steps := proc(w, state)(
  let walk(description, generator, _, _) := w;
  tell(["walking the states"]);
  random::shuffle(generator, successors(description, state))
);

// Takes a step, after making it lead to a state that satisfies `p`, and gives that state.
follow := proc(w, state, step, p)(lead_to(w, state, step, revised(w, term::arg(step, 0), p)));

// A line that was removed since the step was listed may have changed where its inputs lead.
lead_to := proc(w, state, step, wanted)(
  let (walk(description, _, _, _), (_, all_given)) := (w, step);
  let is_astray := rs(to, given)(
    (to, given) = to != wanted & list::any(given, proc(each)(list::contains(all_given, each)))
  );
  while list::find(successors(description, state), is_astray) is some((?actual, ?given)) do
    redirect(description, state, list::filter(given, proc(each)(list::contains(all_given, each))), actual, wanted);
  take(description, state, all_given);
  wanted
);

satisfies := proc(w, state, p)(
  let walk(_, _, m, _) := w;
  bdd::intersects(of_values(map::at(m, 'encoding), state), p)
);

// One of the states of `p` that are nearest to a state.
revised := proc(w, state, p)(
  if satisfies(w, state, p) then return state;
  let walk(_, generator, m, options) := w;
  let having := proc(name)(of_values(map::at(m, 'encoding), {name: map::at(state, name)}));
  let fixed := list::filter(map::keys(state), proc(name)(
    map::at(options, 'only) is some(?chosen) & ~set::has(chosen, name)
  ));
  let (sentence, d) :=
    (bdd::all([p, ..map::at(m, 'invariants) ++ list::map(fixed, having)]), map::at(options, 'distance));
  if sentence == false then raise(inconsistent);
  if d == belief::distance then sentence := in_least_sphere(list::map(map::keys(state), having), sentence);
  if count(m, sentence) > MOST_WORLDS then
    raise(outside(string::concat(["a revision has over ", MOST_WORLDS, " states to compare"])));
  let worlds := set::from_list(enumerate(m, sentence, map::at(m, 'states)));
  random::choose(generator, set::to_list(belief::revise(#{state}, worlds, d)))
);

// For the paper's own distance the spheres are BDDs. `inner` has, for each number of the `agreements` from the last,
// the states that break fewer of those than the present radius.
in_least_sphere := proc(agreements, sentence)(
  let inner := list::repeat(false, list::length(agreements));
  while true do (
    let (sphere, outer) := (true, []);
    for (agrees, nearer) in list::zip(agreements, inner) do
      (outer := [sphere, ..outer]; sphere := bdd::ite(agrees, sphere, nearer));
    if bdd::intersects(sphere, sentence) then return bdd::and(sphere, sentence);
    inner := list::reverse(outer)
  )
);

// One run of a system, step by step, by seed or by the user's choice.
strict;
marks Model, Solver, Rules, Roots, Test, Store, Realise, IsSymbolic, Doubts, Question, Result, Finding, Failed, Enough;
marks Job, Report, GaveUp, Back, Quit, Chosen, rejected, goal, range, run, holds, fails, unknown, seed, steps;
import "formula.apl"::{conjuncts};
import "lower.apl" as lower;
import "transformer.apl" as transformer;
import "trace.apl" as trace;
import "engine.apl" as engines;
import "check.apl"::{explained, questions};
import "limits.apl"::{LEFT_OUT, affordable};
import "show.apl" as show;

// The choice is among this many initial states at most.
MOST_ROOTS := 10000;

/// The job (limits.apl) that reports on a run, which goes on until it fails, ends, is long enough, or the user stops
/// it. With a seed the choices are random. Without one they are read from standard input.
export job := proc(model, options)(
  let most := map::get_or(options, steps, if map::has(options, seed) then 20 else -1);
  let (walk, ending) := (array::new(1, none), array::new(1, none));
  let work := proc(engine)(
    let (history, generator) := (array::new(0, 0), random::new(map::get_or(options, seed, 0)));
    let choose := if map::has(options, seed) then proc(_, offered, _)(Chosen(random::choose(generator, offered)))
      else ask;
    array::set(walk, 0, (engine, history));
    array::set(ending, 0, wander(engine, history, choose, most))
  );
  Job(proc()(engines::using(model, options, work)), proc(limit)(Report([], [case array::get(walk, 0) of (
    array::size(history) > 0 -> (?engine, ?history) = try result(engine, history, array::get(ending, 0), limit) catch (
      GaveUp(?why) = Result(run, run, unknown, some(why), []),
    ),
    _ = Result(run, run, unknown, if limit == none then some("no initial state was chosen") else limit, []),
  )], [])))
);

result := proc(engine, history, ending, limit)(
  let (model, solver, count) := (map::at(engine, Model), map::at(engine, Solver), array::size(history) - 1);
  let (_.root, shown) := (array::get(history, 0), affordable(model, count));
  let realised := proc(p)(
    map::at(engine, Realise)(root, list::map(list::range(1, shown), proc(k)(array::get(history, k))), p)
  );
  let why := if shown < count then some(string::concat([LEFT_OUT, " beyond step ", shown, " of ", count]))
    else if limit == none then list::find(table::values(map::at(engine, Doubts)), is_string)
    else limit;
  case ending of (
    shown < count -> some((?kind, ?name, _)) = Result(kind, name, fails, some(LEFT_OUT), []),
    some((?kind, ?name, ?p)) = Result(kind, name, fails, none, [explained(model, solver, kind, name, realised(p))]),
    none = Result(run, run, if why == none then holds else unknown, why, [Finding([], realised(true), [], [])]),
  )
);

// Fills the history with `none.root` and then the steps. Gives `some((kind, name, formula))` if the run ends in a
// failure.
wander := proc(engine, history, choose, most)(
  let roots := array::new(0, 0);
  try map::at(engine, Roots)(proc(state)(
    array::push(roots, none.state);
    if array::size(roots) == MOST_ROOTS then raise(Enough)
  ))
  catch (Enough = ());
  if array::size(roots) == 0 then (
    if table::size(map::at(engine, Doubts)) == 0 then raise(rejected("no state satisfies `init`"));
    return none
  );
  let tests := list::filter_map(questions(engine), rs(kind, name, p, stuck)(
    kind != goal -> Question(kind, name, p, stuck) = some((map::at(engine, Test)(p), stuck, (kind, name, p))),
    _ = none,
  ));
  if array::size(roots) == 1 then array::push(history, array::get(roots, 0));
  while true do (
    let (state, offered) := (none, array::to_list(roots));
    if array::size(history) > 0 then (
      let (_.last) := array::get(history, array::size(history) - 1);
      if last == Failed then return some((range, range, true));
      state := last;
      offered := summands(ndcs(state, map::at(engine, Rules)));
      for (is_met, stuck, question) in tests do if (~stuck | offered == []) & is_met(state) then return some(question);
      if offered == [] | array::size(history) == most + 1 then return none
    );
    case choose(engine, offered, state) of (
      Chosen(?step) = array::push(history, step),
      Back          = if array::size(history) > (if array::size(roots) == 1 then 1 else 0) then array::pop(history),
      Quit          = return none,
    )
  )
);

/// A state in words: a concrete one by what differs from `some` earlier state, and a symbolic one by its formula.
export described := proc(engine, earlier, state)(
  let (model, store) := (map::at(engine, Model), map::at(engine, Store));
  let before := if earlier is some(?previous) then store(previous) else {};
  if state == Failed then ["fails"]
  else if map::at(engine, IsSymbolic) then
    list::map(conjuncts(transformer::formula_of(lower::all_cells(model), state)), show::expression)
  else list::map(trace::changes(model, before, store(state)), rs(name, value)(
    (name, value) = name ++ (if earlier == none then " = " else " := ") ++ show::expression(value),
  ))
);

// The dialogue goes to standard error, so that standard output holds only the report.
ask := proc(engine, offered, state)(
  let say := proc(parts)(io::put_error(string::concat(parts)));
  let earlier := if state == none then none else some(state);
  if state != none then say(["state: ", string::join(described(engine, none, state), ", "), "\n"]);
  for (k, label.target) in list::enumerate(offered) do say([
    "  ", k + 1, ". ", if label == none then "start" else show::expression(label),
    "  ", string::join(described(engine, earlier, target), ", "), "\n",
  ]);
  while true do (
    say(["choose 1..", list::length(offered), ", b to go back or q to stop: "]);
    let answer := case io::read_line() of (some(?line) = string::trim(line), none = "q");
    if ~io::is_terminal('stdin) then say([answer, "\n"]);
    if answer == "q" then return Quit;
    if answer == "b" then return Back;
    if string::to_int(answer, 10) is some(?k) & k >= 1 & k <= list::length(offered)
    then return Chosen(list::get(offered, k - 1))
  )
);

// Repairs a model by either method.
strict;
marks inconsistent, done, stopped;
import "../model/system.apl"::{Claim};
import "../engines/progress.apl" as progress;
import "../engines/bdd/context.apl"::{context};
import "../smv/errors.apl"::{Refusal, did_you_mean};
import "../smv/model.apl"::{Model, claims_of, inspected, read_model};
import "../smv/symbolic.apl"::{Encoded, reencode};
import "edits.apl"::{edited};
import "lines.apl"::{Line, line_key};
import "goals.apl"::{goals_of, hollowness, meets};
import "survey.apl"::{Trouble};
import "trial.apl"::{Count, Findings, Repair, Search, bounded, no_findings, rank, unchanged};
import "losses.apl"::{about_behaviour};
import "proof.apl"::{conflict};
import "description.apl"::{Objection};
import "belief.apl" as belief;
import "search.apl" as search;
import "paper.apl" as paper;

/// A line that may hold the slip, and whether it is left alone since a specification reads it.
export sort Suspect = {line: Line, is_protected: Bool};

/// The lists of numbers are places of specifications.
export sort Result = {
  // "repaired", "nothing to do", "impossible" or "unknown".
  outcome: String, given: Option[Encoded],
  // The best first, each with all that it takes away; and the one after the best, even if it was not asked for.
  repairs: List[(Repair, List[String])], runner_up: Option[Repair], suspects: List[Suspect],
  // A repair that would be better than those, but edits a definition that a specification reads.
  barred: Option[Repair],
  // Those that fail and are aimed at, that fail and are not, that cannot be read, and that cannot hold together.
  chosen: List[Int], unchosen: List[Int], unread: List[Int], conflict: List[Int],
  // What kept the model from being checked, if anything; the changes that were checked; and why the work was stopped.
  fault: Option[Refusal], checked: Int, limit: Option[Symbol],
  // Whether the user has chosen among the repairs.
  is_answered: Bool,
};

/// What is raised for options that make no sense for the model: a message, and hints.
export sort Misuse = usage(String, List[String]);

sort Options = Map[Symbol, Any];

DEFAULTS: Options := {
  'spec: [], 'only: [], 'method: "minimal", 'alternatives: 0, 'effort: 1, 'seed: 1, 'definitions: false,
  'distance: belief::distance,
};

/// The result for a model. `guarded(work)` runs the search, as `system::within_limits` does. A fault that cannot be
/// repaired is raised again.
export repair := proc(model: Model, asked: Options, guarded: Function): Result (
  let (options, facts) := (map::merge(DEFAULTS, asked), table::new());
  options := map::merge(options, {
    'only: permitted(model, options#only), 'spec: list::unique([k for word in options#spec for k in places_of(model, "\(word)")]),
  });
  let found := no_findings();
  let ending := guarded(proc()(try attempt(model, options, found, facts) catch (outside(?why) = table::put(facts, 'outside, why))));
  progress::clear();
  if table::get(facts, 'outside) is some(?why) then
    raise(usage("the paper's method does not apply: \(why)", ["the default method, `--method minimal`, has no such limit"]));
  let (repairs, limit) := (array::to_list(found#repairs), if ending is stopped(?why) then some(why) else none);
  if table::get(facts, 'fault) is some(?refusal) & repairs == [] & limit == none then raise(refusal);
  let barred := [each for each in list::take(array::to_list(found#barred), 1)
    if each#hollow == [] & (repairs == [] | term::compare(rank(each), rank(repairs#(0))) < 0)];
  let fact := proc(key)(table::get_or(facts, key, []));
  Result{
    outcome: if repairs != [] then "repaired" else table::get_or(facts, 'outcome, "unknown"), given: table::get(facts, 'given),
    repairs: [(each, [text for (_, text) in each#losses] ++ fact(each#edits)) for each in list::take(repairs, 1 + options#alternatives)],
    runner_up: if repairs is [_, ?second, .._] then some(second) else none,
    suspects: suspects_of(found, barred ++ repairs, options#definitions),
    barred: if barred is [?best] then some(best) else none,
    chosen: table::get_or(facts, 'chosen, options#spec), unchosen: fact('unchosen), conflict: fact('conflict),
    unread: [k for (k, each) in list::enumerate(model#specs) if each#claim == none],
    fault: table::get(facts, 'fault), checked: table::get_or(found#counts, checked, 0), limit, is_answered: false,
  }
);

// The lines that the repairs change, and then those where a change seemed likely.
suspects_of := proc(found: Findings, repairs: List[Repair], may_redefine: Bool): List[Suspect] (
  let lines := [line for each in repairs for line in each#lines] ++ array::to_list(found#suspects);
  list::take([
    Suspect{line, is_protected: ~may_redefine & table::has(found#protected, line#site#where)}
    for (_, [line, .._]) in list::group_by(lines, line_key)
  ], search::MOST_SUSPECTS)
);

// The specifications that a name, a number among the CTL ones, or a kind with a number stands for.
places_of := proc(model: Model, word: String): List[Int] (
  let numbered := list::enumerate(model#specs);
  let (kind, number) := case string::captures(string::upper(word), "^(?:(CTL|LTL|INVAR|PSL):)?(-?[0-9]+)$") of (
    some([_, ?prefix, ?digits]) = (if is_string(prefix) & prefix != "" then prefix else "CTL", term::arg(string::to_int(digits, 10), 0)),
    none = case [k for (k, each) in numbered if each#name == some(word) & each#kind != "COMPUTE"] of (
      [] = raise(usage("no specification is named `\(word)`", did_you_mean(word, [n for each in model#specs if each#name is some(?n)])
        ++ ["write a name, a number among the CTL specifications, or a kind and a number such as `ltl:2` or `invar:1`"])),
      ?named = return named,
    ),
  );
  let places := [k for (k, each) in numbered if each#kind == kind];
  if number < 1 | number > list::length(places) then
    raise(usage("there is no \(kind) specification \(number)", ["the model has \(list::length(places))"]));
  [places#(number - 1)]
);

// The name of an instance or an array stands for all its variables.
permitted := proc(model: Model, words: List[String]): Option[Set[String]] (
  let names := [each#name for each in model#signature#declarations if each#kind != "IVAR"];
  let named := proc(word)(
    case [name for name in names if string::starts_with("\(name).", "\(word).") | string::starts_with(name, "\(word)[")] of (
      []     = raise(usage("`\(word)` is not a variable that can be assigned", did_you_mean(word, names))),
      ?found = found,
    )
  );
  if words == [] then none else some(set::from_list(list::flat_map(words, named)))
);

// What it learns goes into `facts` at once, since a limit may stop it anywhere.
attempt := proc(model: Model, options: Options, found: Findings, facts: Handle)(
  progress::begin("the model as it is");
  let found_fault := try (inspected(model); none) catch (options#method != "paper" -> ?refusal = some(refusal));
  let given := Encoded{model, context: context(model#system, claims_of(model))};
  let places := [k for (k, each) in list::enumerate(model#specs) if each#claim != none & each#kind != "COMPUTE"];
  let is_asked := proc(place)(options#spec == [] | list::contains(options#spec, place));
  let missed := [goal for goal in goals_of(given, places) if found_fault != none | ~meets(given, goal)];
  let (failing, held) := list::partition(places, proc(place)(list::any(missed, proc((_, k))(k == place))));
  let (chosen, unchosen) := list::partition(failing, is_asked);
  table::put(facts, 'chosen, if found_fault == none then chosen else []);
  let task := Search{
    original: given, goals: goals_of(given, chosen ++ held), only: options#only, strategy: options,
    // The second is always kept, to compare the first with.
    wanted: math::max(2, 1 + options#alternatives), effort: options#effort, may_redefine: options#definitions, found,
  };
  let is_hopeless := proc(aims)(
    // The proof takes the specifications as they are.
    if options#definitions & options#only == none & options#method != "paper" then return false;
    progress::begin("looking for a conflict");
    if bounded(task, proc()(conflict(given, options#only, goals_of(given, aims)))) is some(some(?culprits))
    then (table::put(facts, 'conflict, culprits); table::put(facts, 'outcome, "impossible"); true) else false
  );
  if found_fault is some(rejected(?source, ?message, ?labels, ?hints)) then (
    table::put(facts, 'fault, rejected(source, message, labels, hints));
    return search::run(task, fault(term::arg(labels#(0), 0)), proc()(false))
  );
  table::put(facts, 'given, given);
  table::put(facts, 'unchosen, unchosen);
  if chosen == [] then return table::put(facts, 'outcome, "nothing to do");
  if options#method == "paper" then return case by_the_paper(given, chosen, list::unique(options#spec ++ chosen), held, options) of (
    some(?repair) = array::push(found#repairs, repair),
    none          = is_hopeless(list::unique(options#spec ++ chosen)),
  );
  search::run(task, misses([(claim, k) for (claim, k) in missed if is_asked(k)]), proc()(is_hopeless(chosen ++ held)));
  let losses := about_behaviour(given, task#goals);
  for each in list::take(array::to_list(found#repairs), 1 + options#alternatives) do
    table::put(facts, each#edits, losses(each#after))
);

// The paper revises for one formula, so the revision for a second may undo that for the first.
by_the_paper := proc(given: Encoded, chosen: List[Int], required: List[Int], held: List[Int], options: Options): Option[Repair] (
  let formulas := [if given#model#specs#(k)#claim is some(ctl(?p)) then p else raise(outside("a formula is not in CTL")) for k in chosen];
  let (edits, (name, text)) := (try paper::repair(given, formulas, options) catch (inconsistent = return none), given#model#source);
  let after := try reencode(given, read_model((name, edited(text, edits)))) catch (rejected(_, _, _, _) = return none);
  let is_lost := proc(place)(~list::all(goals_of(after, [place]), proc(goal)(meets(after, goal))));
  if list::any(required, is_lost) then none
  else some(Repair{
    ..unchanged(after), edits, broken: list::filter(held, is_lost), hollow: hollowness(given, after, goals_of(given, chosen)),
  })
);

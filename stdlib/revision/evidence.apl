// How likely it is that a change undoes the author's slip: a sum of points, of which ten make it about e times as
// likely. Each clue is a measure (clues.apl) and a weight. docs/revision.md says how the weights were found.
strict;
import "candidates.apl"::{Candidate};
import "clues.apl" as clues;
import "clues.apl"::{Effect, Facts};

/// What each clue has to say, by its name.
export sort Points = List[(Symbol, Number)];

// `reason` says in words that it speaks for a change.
sort Clue = {name: Symbol, weight: Number, measure: Function, reason: String};

clue := proc(name: Symbol, weight: Number, measure: Function, reason: String): Clue (
  Clue{name, weight, measure, reason}
);

// The slips that slips.apl and candidates.apl undo.
SLIPS: Map[String, Int] := {
  "operator": 17, "rare operator": -7, "or for and": 24, "and for or": 3, "rare connective": -27,
  "lost negation": 3, "negation": -2, "number": 6, "offset": 13, "time": -15,
  "constant": -3, "result": -5, "truth value": -8, "name": -6, "name for constant": -17, "constant for name": -29,
  "conjunct": 4, "disjunct": -34, "member": -20, "choice": -30, "extra conjunct": -24, "extra operand": -27,
  "arm": -6, "analogous arm": -15, "narrower arm": -12, "long arm": -14, "borrowed arm": -16, "exact arm": -40,
  "new case": -42, "extra arm": -19, "order": -1, "distant order": -13, "parameters": -1,
  "fairness": 38, "init": 18, "init by name": 6, "next": -40, "other": -20,
};

// What can be told before a change is checked.
FROM_THE_TEXT: List[Clue] := [
  clue('slip, 1, proc(c, _)(SLIPS#(c#slip)), "such a slip is more common"),
  clue('rivals, -3, clues::rivals, "fewer changes are of its kind"),
  clue('twin, 1, clues::likeness('unnumbered), "the line then reads like another"),
  clue('outline, 1, clues::likeness('outline), "the line then has the form of another"),
  clue('copy, 7, clues::has_twin('unnumbered), "the line then reads like another"),
  clue('sibling, 4, clues::has_twin('unnamed), "the line then reads like another"),
  clue('usual_test, 2, clues::usual_test, "the model makes that test elsewhere"),
  clue('usual_form, 2, clues::usual_form, "the model has that form elsewhere"),
  clue('company, 2, clues::company, "those conditions stand together elsewhere"),
  clue('like_neighbours, 8, clues::like_neighbours, "the new line is like its neighbours"),
  clue('in_order, 6, clues::in_order, "the new line fills a gap in the order"),
  clue('namesake, 8, clues::namesake, "the names then agree"),
  clue('first_value, 17, clues::first_value, "it starts with the first value of the type"),
  clue('overlap, -16, clues::overlap, "the guards then exclude one another"),
  clue('new_case, 4, clues::new_case, "it covers a value that no guard did"),
  clue('name_revived, 15, clues::name_revived, "it uses a name that was unused"),
  clue('as_specified, 6, clues::as_specified, "the new line tests what a specification does"),
  clue('name_added, 4, clues::name_added, ""),
  clue('value_revived, 14, clues::value_revived, "it gives a value that no line gave"),
  clue('value_dropped, -10, clues::value_dropped, ""),
  clue('repetition, -43, clues::repetition, "it ends a repetition"),
  clue('nonsense, -41, clues::nonsense, "the old text made no sense"),
  clue('standstill, -7, clues::standstill, "the old line changed nothing"),
  clue('keeps_value, 24, clues::keeps_value, "the variable then keeps its value by default"),
  clue('inequality, -14, clues::inequality, "it makes a test an equation"),
  clue('lopsided, -7, clues::lopsided, ""),
  clue('was_senseless, 16, clues::was_senseless, "the old line could never matter"),
  clue('pins_an_input, -30, clues::pins_an_input, ""),
  clue('on_parameter, -11, clues::on_parameter, ""),
  clue('distance, -4, clues::distance, "it is nearer to the specification"),
  clue('earliness, -6, clues::earliness, "it acts later in the counterexample"),
  clue('departures, 2, clues::departures, "it changes many steps of the counterexample"),
];

FROM_THE_BEHAVIOUR: List[Clue] := [
  clue('dead_lines, -12, clues::more_idle('dead), "more lines are taken"),
  clue('needless_lines, -7, clues::more_idle('needless), "more lines matter"),
  clue('idle_tests, -6, clues::more_idle('idle), "more tests matter"),
  clue('unreached_values, -13, clues::more_idle('unreached), "more values are reached"),
  clue('arm_killed, -5, clues::arm_killed, "every line that was taken still is"),
  clue('trapped, -10, clues::trapped, "the model can then always start over"),
  clue('vacuous, -15, clues::vacuous, "every premise can still be true"),
  clue('growth, -11, clues::growth, "the model then has fewer states"),
  clue('only_cuts, -6, clues::only_cuts, "it does not just cut steps away"),
];

points := proc(all: List[Clue], candidate: Candidate, known: Facts | Effect): Points (
  [(each#name, each#weight * n) for each in all if each#measure(candidate, known) is ?n & n != 0]
);

/// The points of a change that has not been checked.
export from_the_text := proc(candidate: Candidate, facts: Facts): Points (points(FROM_THE_TEXT, candidate, facts));

/// The further points for what it does.
export from_the_behaviour := proc(candidate: Candidate, effect: Effect): Points (
  points(FROM_THE_BEHAVIOUR, candidate, effect)
);

/// Whether a clue can be had before a change is checked.
export is_from_the_text := proc(name: Symbol): Bool (~list::any(FROM_THE_BEHAVIOUR, proc(each)(each#name == name)));

/// In words, why a clue that gives a change these points favours it over another change; or "". Most reasons are true
/// only of a change that gains by the clue, and not of one that merely loses less.
export reason_for := proc(name: Symbol, own: Number): String (
  let is_relative := list::contains(['slip, 'rivals, 'distance, 'earliness], name) | ~is_from_the_text(name);
  if own <= 0 & ~is_relative then ""
  else [each#reason for each in FROM_THE_TEXT ++ FROM_THE_BEHAVIOUR if each#name == name]#(0)
);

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
  "operator": 17, "rare operator": -5, "or for and": 15, "and for or": 0, "rare connective": -26, "lost negation": 2, "negation": -8,
  "number": 1, "constant": -3, "name": -4, "name for constant": -17, "constant for name": -26, "offset": 15, "time": -15,
  "conjunct": 3, "disjunct": -34, "member": -20, "choice": -30, "extra conjunct": -22, "extra operand": -25,
  "arm": -9, "analogous arm": -12, "narrower arm": -13, "long arm": -13, "borrowed arm": -17, "exact arm": -40, "new case": -42,
  "extra arm": -18, "order": 0, "distant order": -12, "parameters": 0,
  "fairness": 36, "init": 20, "init by name": 8, "next": -40, "other": -20,
};

// What can be told before a change is checked.
FROM_THE_TEXT: List[Clue] := [
  clue('slip, 1, proc(c, _)(SLIPS#(c#slip)), "such a slip is common"),
  clue('rivals, -5, clues::rivals, "few changes are of its kind"),
  clue('twin, 2, clues::likeness('unnumbered), "the line then reads like another"),
  clue('sibling, 1, clues::likeness('unnamed), "the line then reads like another"),
  clue('outline, 1, clues::likeness('outline), "the line then has the form of another"),
  clue('overlap, -4, clues::overlap, ""),
  clue('overlap_all, -2, clues::overlap_all, ""),
  clue('same_names, 4, clues::same_names, ""),
  clue('new_case, 2, clues::new_case, ""),
  clue('strange_test, -2, clues::strange_test, ""),
  clue('odd_length, -2, clues::odd_length, ""),
  clue('tests_itself, 2, clues::tests_itself, ""),
  clue('in_spec, 2, clues::in_spec, ""),
  clue('value_revived, 5, clues::value_revived, ""),
  clue('same_type, -5, clues::same_type, ""),
  clue('read_nearby, -1, clues::read_nearby, ""),
  clue('self_read, 1, clues::self_read, ""),
  clue('constant_site, -5, clues::constant_site, ""),
  clue('mixed, -2, clues::mixed, ""),
  clue('on_definition, 1, clues::on_definition, ""),
  clue('variant, 1, clues::likeness('unvalued), ""),
  clue('usual_test, 4, clues::usual_test, "the model makes that test elsewhere"),
  clue('usual_form, 2, clues::usual_form, "the model has that form elsewhere"),
  clue('known_part, 4, clues::known_part, "what it adds is written elsewhere"),
  clue('company, 3, clues::company, "those conditions stand together elsewhere"),
  clue('like_neighbours, 12, clues::like_neighbours, "the new line is like its neighbours"),
  clue('in_order, 4, clues::in_order, "the new line fills a gap in the order"),
  clue('namesake, 15, clues::namesake, "the names then agree"),
  clue('first_value, 17, clues::first_value, "it starts with the first value of the type"),
  clue('name_revived, 18, clues::name_revived, "it uses a name that was unused"),
  clue('name_dropped, -7, clues::name_dropped, ""),
  clue('value_dropped, -11, clues::value_dropped, ""),
  clue('repetition, -40, clues::repetition, "it ends a repetition"),
  clue('nonsense, -40, clues::nonsense, "the old text made no sense"),
  clue('standstill, -11, clues::standstill, "the old line changed nothing"),
  clue('keeps_value, 22, clues::keeps_value, "the variable then keeps its value by default"),
  clue('inequality, -12, clues::inequality, "it makes a test an equation"),
  clue('negation, -11, clues::negation, ""),
  clue('was_senseless, 18, clues::was_senseless, "the old line could never matter"),
  clue('was_idle, 6, clues::was_idle, "the old test never mattered"),
  clue('pins_an_input, -25, clues::pins_an_input, ""),
  clue('on_parameter, -9, clues::on_parameter, ""),
  clue('on_default, -4, clues::on_default, ""),
  clue('distance, -5, clues::distance, "it is near the specification"),
  clue('earliness, -6, clues::earliness, "it acts late in the counterexample"),
  clue('departures, 5, clues::departures, "it changes many steps of the counterexample"),
];

FROM_THE_BEHAVIOUR: List[Clue] := [
  clue('dead_lines, -12, clues::more_idle('dead), "more lines are taken"),
  clue('needless_lines, -7, clues::more_idle('needless), "more lines matter"),
  clue('unreached_values, -12, clues::more_idle('unreached), "more values are reached"),
  clue('lost_values, -6, clues::lost_values, "it loses fewer values"),
  clue('growth, -12, clues::growth, "the model then has fewer states"),
  clue('strays, -1, clues::strays, ""),
  clue('trapped, -1, clues::trapped, ""),
  clue('all_alive, -1, clues::all_alive, ""),
  clue('shrinks, -1, clues::shrinks, ""),
  clue('grows, -1, clues::grows, ""),
  clue('idle_tests, -1, clues::more_idle('idle), ""),
  clue('newly_dead, -1, clues::newly_idle('dead), ""),
  clue('newly_needless, -1, clues::newly_idle('needless), ""),
  clue('newly_idle, -1, clues::newly_idle('idle), ""),
  clue('only_cuts, -8, clues::only_cuts, ""),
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

/// What it means that a clue speaks for a change, or "".
export reason_for := proc(name: Symbol): String (
  [each#reason for each in FROM_THE_TEXT ++ FROM_THE_BEHAVIOUR if each#name == name]#(0)
);

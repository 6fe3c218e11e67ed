// Matching modulo laws, beside Maude's `match`. Maude does not match modulo `assoc` and `idem` together.

import "../apl/modulo/generate.apl"::{random_term, sum, for_each_theory};

attribute := rs(u, law)(unit(u) = "id: " ++ term::show(u), law = term::show(law));
in_maude := proc(t)(term::show(top(term::subst(t, {?x: X, ?y: Y, ?z: Z}))));
from_maude := proc(t)(
  if term::head(t) == o then sum(list::map(term::args(t), from_maude)) else term::map_args(t, from_maude)
);

// For each problem, the list of Maude's matches, as maps.
ask := proc(laws, problems)(
  let maude := process::start("maude", ["-no-banner", "-no-advise", "-no-wrap", "-no-prelude", "-batch"]);
  process::write(maude, string::concat([
    "fmod M is sort S . ops a b c e : -> S . ops h top : S -> S . vars X Y Z : S .\n",
    "op o : S S -> S [", string::join(list::map(set::to_list(laws), attribute), " "), "] . endfm\n",
  ]));
  for (pattern, subject) in problems do
    process::write(maude, string::concat(["match ", in_maude(pattern), " <=? ", in_maude(subject), " .\n"]));
  process::write(maude, "quit\n");
  let (answers, variables) := ([], {"X": ?x, "Y": ?y, "Z": ?z});
  while process::read_line(maude, 60) is line(?text) do case (string::split(text, " --> "), answers) of (
    string::starts_with(text, "match in") -> _ = (answers := [[], ..answers]),
    string::starts_with(text, "Matcher ") -> (_, [?matches, ..?earlier]) = (answers := [[{}, ..matches], ..earlier]),
    ([?name, ?value], [[?match, ..?matches], ..?earlier]) = (
      let match := map::put(match, map::get_or(variables, name, none), from_maude(term::parse(value)));
      answers := [[match, ..matches], ..earlier]
    ),
    _ = (),
  );
  list::reverse(answers)
);

random_problem := proc(g)(
  let pattern := random_term(g, [?x, ?y, ?z, ?x, a], random::int(g, 2, 4));
  let value := proc()(random_term(g, [a, b, c], random::int(g, 1, 2)));
  let instance := term::subst(pattern, {?x: value(), ?y: value(), ?z: value()});
  (pattern, if random::chance(g, 1 / 4) then random_term(g, [a, b, c], 5) else instance)
);

test "the matches are Maude's" (
  let (g, total) := (random::new(1), array::new(1, 0));
  for_each_theory(proc(declaration, laws)(if ~(set::has(laws, assoc) & set::has(laws, idem)) then (
    let problems := list::map(list::range(1, 60), proc(_)(random_problem(g)));
    let answers := ask(laws, problems);
    assert(list::length(answers) == list::length(problems), declaration, answers);
    for ((pattern, subject), theirs) in list::zip(problems, answers) do (
      let variables := term::variables(pattern);
      let R := rules::make([declaration, rule(1, true, top(pattern), variables)]);
      let ours := set::from_list(list::map(rules::results(top(subject), R), rs(u)((_, u) = u)));
      let theirs := set::from_list(list::map(theirs, proc(match)(normalize(term::subst(variables, match), R))));
      assert(ours == theirs, declaration, pattern, subject, ours, theirs);
      array::set(total, 0, array::get(total, 0) + set::size(ours))
    )
  )));
  assert(array::get(total, 0) > 1000, array::get(total, 0));
);

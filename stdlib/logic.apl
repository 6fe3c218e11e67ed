// Logic programming: Horn clauses by resolution, and equations by narrowing.
//
// The search is breadth first, so every answer comes at last, whatever the order of the clauses or rules, and none
// comes twice. If there are no more, the search for another may not end.
strict;
marks member, append, edge, path, length, add, s, z, a, b, c;
import "logic/resolution.apl"::{resolution};
import "logic/narrowing.apl"::{narrowing};
import "completion/terms.apl"::{proper_rules};

/// Values for variables of the query. Those that may be anything are left out.
export sort Answer = Map[Variable, Any];

/// Answers that are sought only when `next`, `take` or `all` asks for them.
export sort Answers = () -> Option[Answer];

/// `solve(goal, clauses)` is the answers to a goal. A clause is a fact, or `body -> head`.
///
/// Goals are joined by `&` and `|`. `a = b` unifies, with occurs check. `==`, `!=`, `<`, `<=`, `>` and `>=` compute
/// their operands, and wait until those have no variables; `?x == e` gives `?x` the value of `e`. Quote clauses that
/// have them.
export solve: (Any, List[Any]) -> Answers := resolution;

/// `narrow(goal, rules)` is the answers to `left = right`, or to several equations joined by `&`: the substitutions
/// under which both sides rewrite to one term. The rules are given as for the module `completion`.
export narrow := proc(goal, given: completion::Rules): Answers (narrowing(goal, proper_rules(given)));

/// `next(answers)` searches on, and is `some(answer)` or `none`.
export next := proc(answers: () -> Option[T]): Option[T] (answers());

/// `take(answers, n)` lists the next `n` answers, or all if there are fewer.
export take := proc(answers: () -> Option[T], n: Number): List[T] (
  if n > 0 & next(answers) is some(?answer) then [answer, ..take(answers, n - 1)] else []
);

/// `all(answers)` lists the remaining answers.
export all := proc(answers: () -> Option[T]): List[T] (
  if next(answers) is some(?answer) then [answer, ..all(answers)] else []
);

test "a relation runs in every direction" (
  let clauses := [append([], ?ys, ?ys), append(?xs, ?ys, ?zs) -> append([?x, ..?xs], ?ys, [?x, ..?zs])];
  assert(all(solve(append(?front, ?back, [a]), clauses)) == [{?front: [], ?back: [a]}, {?front: [a], ?back: []}]);
  let open := solve(append(?p, ?q, ?r), clauses);
  assert(next(open) == some({?p: [], ?r: ?q}) & take(open, 1) == [{?p: [?_1], ?r: [?_1, ..?q]}]);
);

test "each `_` is a variable of its own, which answers leave out" (
  let clauses := [member(?x, [?x, .._]), member(?x, ?rest) -> member(?x, [_, ..?rest])];
  assert(all(solve(member((?x, _), [(a, 1), (b, 2)]), clauses)) == [{?x: a}, {?x: b}]);
  assert(all(narrow(add(?x, _) = s(_), [add(s(z), _) -> s(z)])) == [{?x: s(z)}]);
);

test "left recursion hides no answer" (
  let clauses := [path(?x, ?y) & edge(?y, ?z) -> path(?x, ?z), edge(?x, ?y) -> path(?x, ?y), edge(a, b), edge(b, c)];
  assert(take(solve(path(a, ?to), clauses), 2) == [{?to: b}, {?to: c}]);
);

test "comparisons wait for their operands" (
  let clauses := '([length([], 0), ?n == ?m + 1 & length(?xs, ?m) -> length([?x, ..?xs], ?n)]);
  assert(all(solve(?n > 1 & length([a, b], ?n), clauses)) == [{?n: 2}]);
  assert(system::error_of(proc()(all(solve(?n > 1, clauses)))) != none);
);

test "narrowing inverts a function" (
  let Peano := rs(x, y)(add(z, y) = y, add(s(x), y) = s(add(x, y)));
  assert(all(narrow(add(?x, ?y) = s(z), Peano)) == [{?x: z, ?y: s(z)}, {?x: s(z), ?y: z}]);
  assert(all(narrow(add(?x, ?x) = s(s(s(z))), Peano)) == [] & all(narrow(?x = add(s(z), z), Peano)) == [{?x: s(z)}]);
);

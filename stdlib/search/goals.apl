// Goals: a pattern, `such_that(pattern, condition)`, or a function from states to truth values.
strict;
marks rule, whole, such_that, matches;
import "../completion/terms.apl"::{subterms};
import "code.apl"::{helper, is_construct, is_free};
import "equations.apl" as equations;
import "theory.apl"::{bindings_code};
import "warnings.apl"::{expected_by, is_known, lawless_patterns, strangers};

/// A function that lists the bindings under which a state meets a goal. `words` is the vocabulary of the states.
export matcher := proc(theory, words, goal)(
  let (laws, seen, warn) := (map::at(theory, 'laws), map::at(theory, 'view), map::at(theory, 'warn));
  let is_foreign := proc(t)(words is some(?roots) & ~is_known(roots, t));
  let check := proc(pattern, condition)(if words is some(?roots) then warn(strangers(roots, pattern, condition)));
  if goal is matches(?inner) & is_foreign(goal) then return matcher(theory, words, inner);
  if term::kind(goal) == 'function then (
    check(expected_by(goal), true);
    warn(lawless_patterns(laws, goal));
    let test := equations::informed(seen, goal);
    return proc(state)(if truth(theory, test(state)) then [{}] else [])
  );
  let (pattern, condition) := case goal of (such_that(?p, ?c) = (p, with_prelude(c, words)), _ = (goal, true));
  pattern := with_normal_parts(theory, pattern);
  check(pattern, condition);
  warn(lawless_patterns(laws, condition));
  // The wrapper keeps the pattern from matching only a part of a sum.
  let R := helper(laws ++ [
    rule(1, equations::condition(seen, condition), whole(pattern), bindings_code(pattern, condition)),
  ]);
  proc(state)(list::map(rules::results(whole(state), R), rs(bindings)((_, bindings) = bindings)))
);

truth := proc(theory, answer)(
  if answer == true | answer == false then return answer;
  let normal := map::at(theory, 'normal)(answer);
  if normal == true | normal == false then normal
  else system::fail("a goal gives `", normal, "`, which is neither `true` nor `false`")
);

// Every state is in normal form, so a part of a pattern that is not could match nothing.
with_normal_parts := proc(theory, pattern)(
  if ~list::any(subterms(pattern), is_free) then map::at(theory, 'normal)(pattern)
  else if is_construct(pattern) then pattern
  else term::map_args(pattern, proc(part)(with_normal_parts(theory, part)))
);

PRELUDE := {
  'is_number: is_number, 'is_int: is_int, 'is_string: is_string, 'is_symbol: is_symbol, 'is_var: is_var,
  'is_list: is_list, 'summands: summands, 'can: can, 'unify: unify, 'normalize: normalize, 'applr: applr,
  'appls: appls, 'ndcs: ndcs,
};

// A quoted condition has no names. Those of the prelude are put in, unless the theory has them as symbols.
with_prelude := proc(e, words)(
  if e is `%quote`(_) | e is `%member`(_, _) then return e;
  let inner := term::map_args(e, proc(part)(with_prelude(part, words)));
  if term::arity(e) > 0 & map::get(PRELUDE, term::head(e)) is some(?function)
    & ~(words is some(?roots) & is_known(roots, e))
  then term::build(`%call`, [function, ..term::args(inner)]) else inner
);

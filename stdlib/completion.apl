// The theory of first-order rewrite systems: critical pairs, reduction orders, termination, confluence and completion.
//
// Any rule may be applied at any subterm, whatever their order, and operators are plain symbols.
strict;
marks unsupported, rule, joinable, orthogonal, newman, a, b, c, d, f, g, s, z, add;
import "completion/terms.apl"::{as_rules, required_rules, proper_rules, signature};
import "completion/orders.apl"::{comparison};
import "completion/precedence.apl"::{orienting};
import "completion/termination.apl"::{termination};
import "completion/confluence.apl"::{all_forks, local_confluence, confluence};
import "completion/knuth_bendix.apl" as knuth_bendix;

/// A list of `left -> right` or `left = right`, with `?x` for variables, or a rule system without conditions, laws or
/// computation.
export sort Rules = List[Any -> Any | Any = Any] | Function;

/// `lpo(precedence)` is the lexicographic path order, and `kbo(precedence, weights)` the Knuth-Bendix order. A
/// precedence lists symbols, greatest first; those left out are smaller. `weights` maps symbols to natural numbers;
/// those left out weigh 1, as variables do.
export sort Order = lpo(List[Any]) | kbo(List[Any], Map[Any, Number]);

/// What a check gives: a proof, a counterexample, or why it has neither. Its searches are bounded, so it always ends.
export sort Answer[P, C] = yes(P) | no(C) | unknown(String);

/// `fork(peak, one, other)`: the term `peak` rewrites to both others.
export sort Fork = fork(Any, Any, Any);

/// Each of the terms rewrites to the next, and the last contains an instance of the first.
export sort Loop = loop(List[Any]);

/// See `complete`.
export sort Completion = completed(List[Any -> Any]) | unorientable(Any = Any) | unfinished(List[Any -> Any]);

/// `critical_pairs(rules)` lists `fork(peak, one, other)`: the overlap `peak` of two left sides rewrites to both terms.
export critical_pairs := proc(given: Rules): List[Fork] (all_forks(proper_rules(given)));

test "critical pairs" (
  assert(critical_pairs([f(f(?x)) -> g(?x)]) == [fork(f(f(f(?x))), f(g(?x)), g(f(?x)))]);
  assert(critical_pairs([f(?x, a) -> b, f(c, ?x) -> ?x]) == [fork(f(c, a), a, b)]);
  assert(critical_pairs([f(?x, ?x) -> a, f(?x, g(?x)) -> b]) == []);
);

/// `greater(s, t, order)` tells whether `s` is greater than `t` in the order.
export greater := proc(left, right, order: Order): Bool (
  comparison(order, signature(required_rules([left -> right])))(left, right)
);

test "orders" (
  assert(greater(f(?x), g(?x, ?x), lpo([f, g])) & ~greater(f(?x), g(?x, ?x), lpo([g, f])));
  assert(~greater(f(?x), g(?x, ?x), kbo([f, g], {f: 9})) & greater(g(g(?x)), f(?x), kbo([f, g], {})));
  assert(system::error_of(proc()(greater(f(a), a, kbo([a, f], {f: 0})))) != none);
);

checked := proc(given, check)(try check(as_rules(given)) catch (unsupported(?why) = unknown(why)));

// The search for an order runs only if a check asks for it, and then once.
is_ordered := proc(pairs)(rules::memo(proc()(orienting(pairs) != none)));

/// `terminates(rules)` is `yes(order)` if every rule decreases in that order, or `no(loop(terms))`, or
/// `unknown(why)`.
export terminates := proc(given: Rules): Answer[Order, Loop] (checked(given, termination));

test "termination" (
  assert(terminates(rs(x, y)(add(z, y) = y, add(s(x), y) = s(add(x, y)))) is yes(lpo([add, .._])));
  assert(terminates([f(g(?x)) -> g(g(f(f(?x))))]) is no(loop(_)));
  assert(terminates([f(_) -> f(a)]) is no(loop(_)));
  assert(terminates([a -> f(b), b -> a]) == no(loop([a, f(b), f(a)])));
  assert(terminates(rs(x)(x > 0 -> f(x) = f(x))) == unknown("a rule has a condition"));
);

/// `locally_confluent(rules)` is `yes(joinable)` if every critical pair has a common reduct, or
/// `no(fork(peak, one, other))` with two reducts of `peak` that have none, or `unknown(why)`.
export locally_confluent := proc(given: Rules): Answer[joinable, Fork] (
  checked(given, proc(pairs)(local_confluence(pairs, is_ordered(pairs))))
);

/// `confluent(rules)` is `yes(newman)` if they terminate and are locally confluent, `yes(orthogonal)` if they are
/// left-linear with only trivial critical pairs, `no(fork(peak, one, other))`, or `unknown(why)`.
export confluent := proc(given: Rules): Answer[newman | orthogonal, Fork] (
  checked(given, proc(pairs)(confluence(pairs, is_ordered(pairs))))
);

test "confluence" (
  assert(locally_confluent([a -> b, a -> c]) == no(fork(a, c, b)) & confluent([a -> b, a -> c]) is no(_));
  assert(confluent([a -> b, a -> c, b -> c]) == yes(newman) & confluent([a -> f(a)]) == yes(orthogonal));
  let only_locally := [a -> b, b -> a, a -> c, b -> d];
  assert(locally_confluent(only_locally) == yes(joinable) & ~(confluent(only_locally) is yes(_)));
);

/// `complete(equations, order, most)` runs Knuth-Bendix completion on a list of `left = right`. It gives
/// `completed(rules)`, which terminate, are confluent and prove the same equations; or `unorientable(left = right)`;
/// or `unfinished(rules)` when it has made `most` rules, or their sides grow out of bounds.
export complete := proc(equations: Rules, order: Order, most: Number): Completion (
  knuth_bendix::completion(required_rules(equations), order, most)
);

/// `to_system(rules)` compiles a list of `left -> right` for `normalize` and the other strategies.
export to_system := proc(given: Rules): Function (
  rules::make([rule(i + 1, true, l, r) for (i, l -> r) in list::enumerate(proper_rules(given))])
);

test "completion" (
  let completed(found) := complete([f(f(?x)) = g(?x)], lpo([f, g]), 10);
  assert(found == [f(f(?x)) -> g(?x), f(g(?x)) -> g(f(?x))] & normalize(f(f(f(a))), to_system(found)) == g(f(a)));
  assert(complete([f(?x, ?y) = f(?y, ?x)], lpo([]), 10) == unorientable(f(?x, ?y) = f(?y, ?x)));
  assert(complete([f(g(f(?x))) = g(f(g(?x)))], kbo([f, g], {}), 5) is unfinished(_));
);

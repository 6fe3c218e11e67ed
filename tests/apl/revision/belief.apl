// The postulates of Alchourrón, Gärdenfors and Makinson, read on sets of worlds, and the figures of section 4.2.
import revision::{worlds, models, distance, distance_to, spheres, expand, revise, contract};
import set::{is_subset, union, intersection, difference};

ALL := worlds({"p": [false, true], "q": [false, true], "n": [0, 1, 2]});

weighted := proc(a, b)(distance(a, b) + 3 * math::abs(map::at(a, "n") - map::at(b, "n")));

for_random_beliefs := proc(property)(random::trials(150, proc(generator)(
  let any_set := proc()(
    let density := random::int(generator, 0, 4) / 4;
    models(ALL, proc(_)(random::chance(generator, density)))
  );
  property(any_set(), any_set(), any_set(), random::choose(generator, [distance, weighted]))
)));

test "the postulates of revision" (for_random_beliefs(proc(K, a, b, d)(
  let (revised, by_both) := (revise(K, a, d), revise(K, intersection(a, b), d));
  assert(is_subset(revised, a));                                      // success
  assert(is_subset(expand(K, a), revised));                           // inclusion
  assert(expand(K, a) == #{} | revised == expand(K, a));              // vacuity
  assert((revised == #{}) == (a == #{}));                             // consistency
  assert(is_subset(expand(revised, b), by_both));                     // superexpansion
  assert(expand(revised, b) == #{} | by_both == expand(revised, b));  // subexpansion
)));

test "the postulates of contraction" (for_random_beliefs(proc(K, a, b, d)(
  let without := proc(sentence)(contract(K, sentence, ALL, d));
  let both := without(intersection(a, b));
  assert(is_subset(K, without(a)));                                   // inclusion
  assert(is_subset(K, a) | without(a) == K);                          // vacuity
  assert(a == ALL | ~is_subset(without(a), a));                       // success
  assert(is_subset(expand(without(a), a), K));                        // recovery
  assert(is_subset(both, union(without(a), without(b))));             // conjunctive overlap
  assert(is_subset(both, a) | is_subset(without(a), both));           // conjunctive inclusion
  assert(revise(K, a, d) == expand(without(difference(ALL, a)), a));  // Levi's identity
)));

test "revision is by the least sphere that meets the sentence" (for_random_beliefs(proc(K, a, _, d)(
  let system := spheres(K, ALL, d);
  assert(list::last(system) == ALL & (K == #{} | list::get(system, 0) == K));
  for (inner, outer) in list::zip(system, list::drop(system, 1)) do assert(is_subset(inner, outer) & inner != outer);
  if list::find(system, proc(sphere)(intersection(sphere, a) != #{})) is some(?least) then
    assert(revise(K, a, d) == intersection(least, a));
)));

test "the light controller's states" (
  let (to_three, booleans) := (list::range(0, 3), [false, true]);
  let all := worlds({
    light: [n, d, c], timeun: to_three, timeal: to_three, timer: list::range(0, 6), user: booleans, alarm: booleans,
  });
  let alpha := models(all, proc(world)(
    let (level, vacant) := (map::at(world, light), map::at(world, timeun));
    (~(vacant < 3 & map::at(world, user)) | level == c) & (vacant != 3 | level == n)
  ));
  let A := {light: n, timeun: 3, timeal: 3, timer: 1, user: true, alarm: false};
  let B := {light: d, timeun: 0, timeal: 0, timer: 2, user: true, alarm: true};
  assert(set::size(all) == 1344 & set::size(alpha) == 784);
  assert(distance(A, B) == 5 & distance_to(B, alpha, distance) == 1);
  assert(revise(#{B}, alpha, distance) == #{map::put(B, light, c), map::put(B, user, false)});
);

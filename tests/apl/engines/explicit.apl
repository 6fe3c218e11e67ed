// The engine `explicit` beside the engine `bdd`, and beside the plain stepper.
import "../../../stdlib/model/expression.apl"::{next};
import "../../../stdlib/model/system.apl"::{Action, Property, System, EMPTY, action};
import "../../../stdlib/model/evaluate.apl"::{no_oracle};
import "../../../stdlib/engines/confirm.apl"::{confirmed};
import "../../../stdlib/engines/explicit.apl" as explicit;
import "../../../stdlib/engines/explicit/stepper.apl"::{stepper};
import "../../../stdlib/engines/bdd.apl" as by_diagrams;
import "systems.apl" as samples;

open := proc(system, claims, options)(
  confirmed(system, explicit::open(system, [Property{claim, is_fault: true} for claim in claims], options), no_oracle)
);

verdicts := proc(system, claims, options)(list::map(claims, open(system, claims, options)#decide));

test "it agrees with the engine bdd, and its traces replay" (
  for seed in 1..25 do (
    let g := random::new(seed);
    let (system, claims) := (samples::system(g), samples::claims(g));
    let (ours, theirs) := (open(system, list::take(claims, 8), {}), by_diagrams::open(system, [], {}));
    for claim in claims do (
      if ours#decide(claim) != theirs#decide(claim) then system::fail("seed ", seed, ": ", claim);
      assert(ours#explain(claim) != none | ours#decide(claim) != fails)
    );
    assert(ours#census()#states == theirs#census()#states)
  )
);

test "the stepper reaches as many states as the compiled rules" (
  for seed in 31..45 do (
    let system := samples::system(random::new(seed));
    let (plain, seen, k, is_broken) := (stepper(system), table::new(), 0, false);
    for state in plain#initial do table::put(seen, state, ());
    while k < table::size(seen) do (
      for step in plain#steps(table::key_at(seen, k)) do table::insert(seen, step#state, ());
      is_broken := is_broken | plain#breaks(table::key_at(seen, k)) != [];
      k := k + 1
    );
    let checker := open(system, [], {});
    assert(checker#census()#states == k & (checker#decide(never_breaks) == fails) == is_broken)
  )
);

all_of := proc(formulas)(list::fold(formulas, true, proc(p, q)(p & q)));

free := proc(variables)(action("step", {x: AnyOf(term::arg(x, 1)) for x in variables}));

test "steps that only constraints describe do not cost the product of the types" (
  let xs := [Variable(k, Range(0, 2^32 - 1)) for k in 0..19];
  let moves := proc(k)(
    (xs#(k) = 0) & (if k == 0 then true else (xs#(k - 1) = 7))
      & all_of([if x == xs#(k) then (next(x) - 7 = x) else (next(x) = x) for x in xs])
  );
  let system := System{
    ..EMPTY, variables: xs, initial: [x < 1 for x in xs], actions: [free(xs)],
    constraints: [list::fold([moves(k) for k in 0..19], false, proc(p, q)(p | q))],
  };
  let checker := open(system, [], {});
  assert(checker#census()#states == 21 & checker#decide(always(xs#(19) < 7)) == fails);
  assert(checker#explain(at_dead_ends(false)) is some(?trace) & list::length(trace#steps) == 20)
);

test "an expression may be a graph far smaller than its tree, or very deep" (
  let (n, b) := (Variable("n", Range(0, 6)), Variable("b", Bool));
  let (shared, choice, deep) := (n, OneOf([n, 0]), 0);
  for k in 1..150 do (
    shared := If(shared < 3, (shared + k) % 7, 6 - shared);
    choice := If(n = k % 5, choice, OneOf([choice, 1]))
  );
  for k in 1..6000 do deep := If(n = 6006 - k, 1, deep);
  let system := System{
    ..EMPTY, variables: [n, b], starts: {n: 0}, definitions: {b: shared < 9 & deep < 2},
    actions: [action("count", {n: (n + 1) % 7}), action("mix", {n: shared}), action("choose", {n: choice})],
    constraints: [Among(n, choice) | next(n) < 9],
  };
  assert(verdicts(system, [always(b), always(shared < 0), always(deep = 0)], {}) == [holds, fails, fails])
);

test "what is too large is unknown, unless it is outside the cone" (
  let (bits, n) := ([Variable(k, Bool) for k in 1..60], Variable("n", Range(0, 3)));
  let wide := Variable("wide", Range(0, 2^40));
  let system := System{
    ..EMPTY, variables: [n, wide, ..bits], starts: {n: 0}, actions: [action("step", {n: (n + 1) % 3})],
  };
  let claims := [always(n < 3), ctl(AF(atom(n = 2))), always(~all_of(bits)), ltl(F(atom(wide = 5)))];
  assert(verdicts(system, claims, {}) is [holds, holds, unknown(_), unknown(_)]);
  assert(open(system, [], {})#census()#doubt != none)
);

test "a search that is cut short gives what it found, and leaves the rest unknown" (
  let n := Variable("n", Range(0, Unbounded));
  let endless := System{..EMPTY, variables: [n], starts: {n: 0}, actions: [action("up", {n: OneOf([n + 1, 0])})]};
  let claims := [always(n < 3), always(n < 9), ltl(F(atom(n = 4)))];
  assert(verdicts(endless, claims, {}) == [fails, fails, fails]);
  assert(verdicts(endless, claims, {depth: 5}) == [fails, unknown("the search stopped at depth 5"), fails]);
  let (returns, bounded) := (ctl(AG(EF(atom(n = 0)))), System{..endless, constraints: [next(n) < 5]});
  assert(verdicts(endless, [returns, ltl(F(G(atom(n < 9))))], {depth: 5}) is [unknown(_), unknown(_)]);
  assert(verdicts(bounded, [returns, ltl(F(G(atom(n < 9))))], {depth: 5}) == [holds, holds]);
  assert(verdicts(endless, list::take(claims, 2), {first: true}) is [fails, unknown(_)]);
  assert(verdicts(endless, [always(n < 9)], {search: proc(_)(())}) == [unknown("the search left states out")])
);

test "symbolic states" (
  let (n, k) := (Variable("n", Range(0, 2^20)), Variable("k", Range(0, 2^20)));
  let lower := Action{
    ..action("lower", {n: n - k}), label: Instance("lower", [k]), parameters: [k], guard: k <= n, fault: (k = 77),
  };
  let system := System{..EMPTY, variables: [n], initial: [n < 1000], actions: [lower]};
  let checker := open(system, [always(n < 1000), always(~(n = 5)), never_breaks], {symbolic: true});
  assert(checker#decide(always(n < 1000)) == holds & checker#explain(always(~(n = 5))) != none);
  assert(checker#explain(never_breaks) is some(?trace) & trace#ending is breaks(Instance("lower", [77]), _))
);

// Tests of the SMT solver that APLAN_TEST_SOLVER names. tests/outside.rs runs them for each one that is installed.
import "../apl/vfs/generator.apl"::{outcome, specification};

OPTIONS := case io::environment("APLAN_TEST_SOLVER") of (some(?name) = {solver: name, solver_timeout: 60}, none = {});

verdicts := proc(text)(vfs::verdicts(vfs::check(vfs::read(text), map::put(OPTIONS, depth, 5))));

test "it agrees with the built-in solver" (
  random::trials(15, proc(g)(
    let system := vfs::read(specification(g));
    assert(
      outcome(vfs::check(system, map::put(OPTIONS, symbolic, true))) == outcome(vfs::check(system, {symbolic: true}))
    );
    assert(outcome(vfs::prove(system, OPTIONS)) == outcome(vfs::prove(system, {})))
  ));
);

test "integers: subsumption ends the search" (
  let found := verdicts(
    "attribute n: int; init n >= 0; protocol add(k: int) { pre k > 0; post n := n + k; } safety s: n >= 0;"
  );
  assert(found == {deadlock: holds, range: holds, s: holds});
);

test "integers: division rounds down" (
  let found := verdicts(
    "attribute a: int; attribute b: int; init a * a = 49 & b = -2; goal g: a div b = -4 & a % b = -1;
      goal h: a % b > 0;"
  );
  assert(map::at(found, g) == holds & map::at(found, h) == fails);
);

test "reals" (
  let found := verdicts(
    "attribute r: real = 1; protocol shrink { post 0 < r & r < old(r) / 2; } safety s: r > 0; goal g: r = 1 / 3;
      goal h: r = 0.75;"
  );
  assert(found == {deadlock: holds, range: holds, s: holds, g: holds, h: fails});
);

test "lists" (
  let found := verdicts("attribute q: list((int, {x, y})) = [];
    protocol put(k: int) { pre k > 9; post q := q ++ [(k, y)]; }
    protocol take { pre q != []; post q := tail(q); } goal g: q = [(12, y), (11, y)]; safety s: length(q) < 3;");
  assert(map::at(found, g) == holds & map::at(found, s) == fails);
  assert(
    map::at(verdicts("attribute q: list(int); init length(q) = 2;
      protocol take { post q := tail(q); }"), range) == fails
  );
);

test "attributes with parameters" (
  let bank := "attribute owed(int): int;
    protocol pay(who: int, sum: int) { pre sum > 0 & sum <= owed(who); post owed(who) := owed(who) - sum; }";
  assert(map::at(verdicts(bank ++ "init owed(3) = 5 & owed(4) = 1; goal g: owed(3) + owed(4) = 0;"), g) == holds);
  let never_negative := "forall(who: int)(owed(who) >= 0);";
  let guarded := bank ++ "init " ++ never_negative ++ "safety s: " ++ never_negative;
  assert(map::at(vfs::verdicts(vfs::prove(vfs::read(guarded), OPTIONS)), s) == holds);
  assert(map::at(verdicts(bank ++ "init owed(1) = 0; protocol lend(who: int) { post owed(who) := 7; }
    safety s: owed(1) != 2;"), s) == fails);
);

test "unboundedly many agents" (
  let system := vfs::read("agent a(int) { state: {s, t} = s; } agent b;
    protocol p(i: int) by a(i) { pre a(i).state = s; process b -> a(i): go; post a(i).state := t; }
    protocol q(i: int) by a(i) { pre i > 0; process b -> a(i): go; }");
  assert(vfs::verdicts(vfs::prove(system, OPTIONS)) == {consistency: fails, completeness: holds});
);

// Tests of the SMT solver that APLAN_TEST_SOLVER names. tests/outside.rs runs them for each one that is installed.
import "../apl/vfs/generator.apl"::{outcome, specification};
import "../apl/vfs/mixed.apl"::{mixed, shortest};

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

test "it agrees with the concrete engine where integers and reals mix" (
  let undecided := array::new(0, 0);
  random::trials(25, proc(g)(
    let (open, closed) := mixed(g);
    let report := vfs::check(vfs::read(open), map::merge(OPTIONS, {depth: 2, solver_timeout: 2}));
    let expected := shortest(list::map(closed, proc(text)(vfs::check(vfs::read(text), {depth: 2}))));
    let reasons := list::filter_map(map::at(report, "results"), proc(result)(map::get(result, "reason")));
    if list::any(reasons, proc(why)(string::contains(why, "gave no answer") | string::contains(why, "`unknown`")))
    then array::push(undecided, open)
    else assert(shortest([report]) == expected)
  ));
  assert(array::size(undecided) <= 5);
);

test "tuples of different types in one session" (
  let system := vfs::read("attribute p: (int, int); attribute q: (real, real); attribute x: real;
    safety first: p != (1, 2); safety second: q = (x, x) & 0 <= x & x < 1 -> q = (0, 0);");
  let found := vfs::verdicts(vfs::prove(system, OPTIONS));
  assert(map::at(found, first) == fails & map::at(found, second) == fails);
);

test "a value for an attribute that a quantifier constrains" (
  let result := list::last(map::at(vfs::check(vfs::read("attribute debt(int): int;
    init forall(i: int)(i != 5 -> debt(i) = 0); safety clear: forall(i: int)(debt(i) = 0);"), OPTIONS), "results"));
  assert(map::at(result, "verdict") == fails | map::at(result, "reason") == "cvc5 answered `unknown`");
);

test "a witness names the index at which a quantified property is false" (
  let system := vfs::read("attribute f(int): int = 0; protocol p { post f(7) := -1; }
    safety s: forall(i: int)(f(i) >= 0);");
  assert(map::at(list::last(map::at(vfs::check(system, map::put(OPTIONS, depth, 2)), "results")), "explanation")
    == ["false: f(7) >= 0; here f(7) = -1"]);
);

test "a question that is too hard does not stop the next" (
  let system := vfs::read("attribute x: int; attribute y: int; attribute z: int; init x > 0 & y > 0 & z > 0;
    safety a: x^3 + y^3 != z^3; safety b: x^5 + y^5 != z^5; safety c: x^7 + y^7 != z^7; safety small: x + y < 100;");
  assert(map::at(vfs::verdicts(vfs::prove(system, map::put(OPTIONS, solver_timeout, 1))), small) == fails);
);

test "a wide product goes to it, though the types are finite" (
  let system := vfs::read("attribute a: 0..10^6 = 0; attribute b: 0..10^12 = 0;
    protocol p(x: 0..10^6, y: 1..10^6) { post a := x, b := x * y; } safety s: b >= a;");
  assert(map::at(vfs::verdicts(vfs::prove(system, {})), s) == holds);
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
  assert(vfs::verdicts(vfs::prove(system, OPTIONS)) == {consistency: fails, completeness: holds, range: holds});
);

// What holds for a doubtful reason comes with a warning, and what is too wide to write out is still decided.

warned := proc(report, words)(list::any(map::at(report, "warnings"), proc(warning)(string::contains(warning, words))));

verdict := proc(report, name)(map::at(vfs::verdicts(report), name));

proof := proc(text)(vfs::prove(vfs::read(text), {}));

test "prove does not assume range failures away" (
  let counter := "attribute n: 0..3 = 0; attribute spilt: bool = false; safety dry: ~spilt;";
  let overflowing := proof(counter ++ "protocol p { post n := n + 1, spilt := n = 3; }");
  assert(verdict(overflowing, range) == unknown & verdict(overflowing, dry) == holds & warned(overflowing, "dry"));
  let wrapping := proof(counter ++ "protocol p { post n := (n + 1) % 4; }");
  assert(verdict(wrapping, range) == holds & ~warned(wrapping, "dry"));
  assert(verdict(proof(counter ++ "protocol p { post n := n - 1; }"), range) == fails);
  assert(verdict(proof(counter ++ "goal g: 1 / n = 1;"), range) == fails);
  assert(verdict(proof(counter ++ "safety low: n = 0; protocol p { post n := 2 * n; }"), range) == holds);
);

test "prove warns where the system may not go on" (
  let system := "attribute n: 0..2 = 0; protocol p { pre n < 2; post n := 1 - n; }";
  assert(warned(proof(system), "no protocol is enabled where n = 2"));
  for cure in ["final n = 2;", "safety low: n < 2;"] do assert(~warned(proof(system ++ cure), "deadlock"));
);

test "prove warns of a check in which no protocol takes part" (
  let taking_part := proc(text)(list::filter(["consistency", "completeness"], proc(kind)(
    ~warned(proof("agent a; agent b; protocol p " ++ text), kind)
  )));
  assert(taking_part("{}") == [] & taking_part("by a { process a: x; }") == ["consistency"]);
  assert(taking_part("by a { process b -> a: m; }") == ["consistency", "completeness"]);
);

test "a premise that is never true" (
  let system := "attribute n: 0..3 = 0; protocol p { post n := if n = 0 then 1 else 0; } safety low: n < 2;";
  for run in [vfs::check, proc(s, _)(vfs::check(s, {symbolic: true})), vfs::prove] do (
    let is_vacuous := proc(p)(warned(run(vfs::read(system ++ "safety s: " ++ p ++ ";"), {}), "never true"));
    assert(is_vacuous("n = 3 -> n = 0") & is_vacuous("n >= 0 & forall(i: 2..3)(n = i -> n > 0)"));
    assert(is_vacuous("n > 0 -> n != 1 -> false"));
    assert(~is_vacuous("n = 1 -> n > 0") & ~is_vacuous("forall(i: 0..3)(n = i -> n < 2)"))
  );
  assert(~warned(vfs::check(vfs::read(system ++ "safety s: n = 1 -> n > 0;"), {depth: 0}), "never true"));
);

test "an identity of the user's is not taken on trust" (
  let system := vfs::read("attribute n: 0..3 = 0; protocol up { post n := (n + 1) % 4; } safety low: n < 3;");
  assert(warned(vfs::check(system, {identity: proc(value)(value("n") % 2)}), "identity"));
);

test "wide quantifiers" (
  let system := "attribute n: 0..9 = 0; protocol up { post n := (n + 1) % 10; }";
  let report := vfs::check(vfs::read(system ++ "safety a: forall(i: 0..9999)(i * i != 4 * n + 2);
    safety b: forall(i: 0..99, j: 0..99)(i * j != 97 * n + 97 | n < 7);
    goal g: exists(i: 0..9999)(i = 1111 * n & n > 8);"), {});
  assert((verdict(report, a), verdict(report, b), verdict(report, g)) == (holds, fails, holds));
);

test "a choice with too many values to try is searched symbolically" (
  for text in [
    "attribute n: 0..10^9 = 0; protocol p(x: 0..10^9) { pre x > n; post n := x; }", "attribute n: 0..10^9;",
    "attribute n: 0..10^6 = 0; protocol p(x: 0..10^6) { post n := x; }",
  ] do (
    let report := vfs::check(vfs::read(text ++ "safety s: n != 999999;"), {});
    assert(map::at(report, "engine") == "symbolic" & verdict(report, s) == fails)
  );
  let narrow := "attribute n: 0..10^9 = 0; protocol p(x: 0..10^9) { pre n < x & x < 4; post n := x; }";
  assert(map::at(vfs::check(vfs::read(narrow), {}), "states") == 4);
);

test "no engine says that all holds where nothing satisfies init" (
  let system := vfs::read("attribute n: 0..3; init n > 3; protocol p { post n := 0; } safety s: false;");
  for engine in ["explicit", "bdd", "bmc", "ic3"] do
    assert((try vfs::check(system, {'engine: engine}) catch (rejected(?why) = why)) == "no state satisfies `init`")
);

// The engines for integers and reals, over the SMT solver that APLAN_TEST_SOLVER names.
import "../apl/smv/generate.apl" as generate;
import "../../stdlib/engines/choice.apl" as engines;
import "../../stdlib/engines/confirm.apl"::{confirmed};
import "../../stdlib/engines/unbounded.apl" as unbounded;
import "../../stdlib/solve/finite.apl"::{is_satisfiable};
import "../../stdlib/smv/model.apl"::{claims_of, inspected_with, read_model};

OPTIONS := case io::environment("APLAN_TEST_SOLVER") of (some(?name) = {solver: name, solver_timeout: 60}, none = {});

properties := proc(model)([{claim: each, is_fault: true} for each in claims_of(model)]);

// The verdicts on a model, with the number of steps in place of `fails`.
outcomes := proc(name, body)(
  let model := inspected_with(read_model(("m.smv", "MODULE main " ++ body)), OPTIONS);
  let checker := engines::open(name, model#system, properties(model), map::put(OPTIONS, depth, 12));
  [
    case checker#decide(each) of (fails = list::length(checker#explain(each)#(0)#steps), ?other = term::head(other))
    for each in claims_of(model)
  ]
);

test "on finite models they never contradict BDDs" (
  let decided := array::new(0, 0);
  random::trials(8, proc(generator)(
    let model := smv::read(generate::model(generator, false))#model;
    let exact := engines::open("bdd", model#system, [], {});
    let options := map::merge(OPTIONS, {engine: "bmc", depth: 3});
    let tried := confirmed(model#system, unbounded::open(model#system, properties(model), options), is_satisfiable);
    for each in claims_of(model) do if ~(tried#decide(each) is unknown(_)) then (
      assert(tried#decide(each) == exact#decide(each));
      assert((tried#decide(each) == fails) == (tried#explain(each) != none));
      array::push(decided, each)
    )
  ));
  assert(array::size(decided) >= 8);
);

test "a conservation law is found, which no k-induction could use" (
  let body := "IVAR amount : integer; VAR here : integer; there : integer;
    ASSIGN init(here) := 7; init(there) := 0; next(here) := here - amount; next(there) := there + amount;
    TRANS amount != 0 -> here != 0 INVARSPEC here = 0 -> there = 7";
  assert(outcomes("ic3", body) == [holds] & outcomes("bmc", body) == [unknown]);
);

test "counterexamples are shortest, and a bound that is reached is unknown" (
  let body := "VAR n : integer; ASSIGN init(n) := 5; next(n) := n - 2;
    INVARSPEC n / 4 != -1 INVARSPEC n mod 4 >= 0 INVARSPEC n > -100 INVARSPEC next(n) != -3 SPEC AG n <= 5";
  assert(outcomes("bmc", body) == [5, 3, unknown, 4, holds]);
);

test "reals are exact" (
  assert(outcomes("ic3", "VAR r : real; ASSIGN init(r) := 1; next(r) := r / 3;
    INVARSPEC r > 0 INVARSPEC r != f'1/27 INVARSPEC r > 1e-2") == [holds, 3, 5]);
);

test "no integer equals a symbolic constant" (
  assert(outcomes("ic3", "VAR s : {a, 1}; n : integer; INVARSPEC s = n -> n = 1 INVARSPEC s != n") == [holds, 0]);
);

test "other formulas are refuted by a fair loop, or left open" (
  let body := "VAR n : integer; ASSIGN init(n) := 0; next(n) := {n, n + 1}; ";
  assert(outcomes("ic3", body ++ "LTLSPEC F n = 1 SPEC AG EF n > 3") == [1, unknown]);
  assert(outcomes("ic3", body ++ "FAIRNESS n > 1 LTLSPEC F n = 1 LTLSPEC G n < 1") == [unknown, 3]);
);

test "a violation on the way to a dead end is none for CTL" (
  assert(outcomes("ic3", "VAR n : integer; INIT n = 0 TRANS next(n) = n + 1 & n < 2 SPEC AG n < 1 INVARSPEC n < 1")
    == [unknown, 1]);
);

test "a fault is looked for among all integers" (
  let why := try outcomes("ic3", "VAR n : integer; k : 0..3; ASSIGN next(k) := n;")
    catch (rejected(_, ?said, _, _) = said);
  assert(string::contains(why, "which is not in 0..3"));
);

LOCK := "attribute free: int = 1; attribute busy: int = 0;
  protocol take { pre free > 0; post free := free - 1, busy := busy + 1; }
  protocol give { pre busy > 0; post free := free + 1, busy := busy - 1; }";

proved := proc(text, options)(vfs::prove(vfs::read(text), map::merge(OPTIONS, options)));

test "the line that is inferred makes a property inductive" (
  let text := LOCK ++ "safety alone: busy <= 1; goal alone_lemma: busy = 1;";
  let found := list::last(proved(text, {infer: true})#("results"));
  assert(vfs::verdicts(proved(text, {}))#alone == unknown & found#("verdict") == holds);
  assert(list::unique(map::values(vfs::verdicts(proved(text ++ found#("invariant"), {})))) == [holds]);
);

test "inference refutes what is false, and proves ranges" (
  let report := proved(LOCK ++ "attribute seen: 0..1 = 0; protocol look { post seen := busy; } safety blind: seen = 0;",
    {infer: true});
  assert(vfs::verdicts(report)#range == holds & vfs::verdicts(report)#blind == fails);
  assert(list::length(list::last(report#("results"))#("trace")) == 2);
);

// The engines `bmc`, `ic3` and `auto`, and a user's, beside the engine `bdd`. `open` replays every trace.
import "../../../stdlib/engines/choice.apl"::{open};
import "../../../examples/engines/depth_first.apl" as depth_first;
import "../../../stdlib/smv/model.apl"::{read_model};
import "systems.apl" as samples;

length_of := proc(some(trace))(list::length(trace#steps));

// Compares an engine with `bdd` on random systems, and gives the verdicts that it decided.
compared := proc(engine, seeds, options)(list::concat([
  (
    let g := random::new(seed);
    let (system, claims) := (samples::system(g), samples::claims(g));
    let (ours, theirs) := (open(engine, system, [], options), open("bdd", system, [], {}));
    [
      (
        let verdict := ours#decide(claim);
        if verdict != theirs#decide(claim) then system::fail("seed ", seed, ": ", claim);
        if verdict == fails then assert(ours#explain(claim) != none);
        if verdict == fails & engine == "bmc" & claim is always(_) then
          assert(length_of(ours#explain(claim)) <= length_of(theirs#explain(claim)));
        verdict
      )
      for claim in claims if ~(ours#decide(claim) is unknown(_))
    ]
  )
  for seed in seeds
]));

count := proc(verdicts, wanted)(list::length([v for v in verdicts if v == wanted]));

test "bmc agrees with bdd, and its counterexamples are shortest" (
  let verdicts := compared("bmc", 1..30, {depth: 12});
  assert(count(verdicts, holds) > 30 & count(verdicts, fails) > 60)
);

test "ic3 agrees with bdd" (
  let verdicts := compared("ic3", 31..70, {});
  assert(count(verdicts, holds) > 60 & count(verdicts, fails) > 80)
);

test "auto decides every claim, as bdd does" (assert(list::length(compared("auto", 71..75, {})) == 5 * 11));

test "the example of a user's engine agrees with bdd" (
  assert(list::length(compared(depth_first::check, 76..90, {})) == 15 * 11)
);

test "a user's engine that cannot list the steps is refused" (
  let model := read_model(("m.smv", "MODULE main VAR n : integer; INIT n = 0 INVARSPEC n = 0"));
  let checker := open(depth_first::check, model#system, [], {});
  assert(try (checker#decide(model#specs#(0)#claim#(0)); false) catch (rejected(_) = true))
);

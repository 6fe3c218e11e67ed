// Liveness under fairness of actions, by all the engines and by the definitions.
import "../../../stdlib/model/system.apl"::{Action, System, EMPTY, action, states_of};
import "../../../stdlib/engines/liveness.apl" as liveness;

n := Variable("n", Range(0, 3));
flag := Variable("flag", Bool);

condition := proc(g)(random::choose(g, [flag, ~flag, n < 2, 0 < n, n = 3, n = 1, ~(n = 2), flag & n < 3]));

any_action := proc(g, name)(Action{
  ..action(name, random::choose(g, [
    {n: (n + 1) % 4}, {flag: ~flag}, {n: OneOf([0, 2])}, {n: 3, flag: true}, {}, {n: 3 - n, flag: condition(g)},
  ])),
  guard: random::choose(g, [true, condition(g), condition(g)]), fault: random::choose(g, [false, false, n = 2]),
});

any_duties := proc(g, labels)([
  term::build(random::choose(g, [weak, strong]), [list::unique([label, random::choose(g, [label, ..labels])])])
  for label in labels if random::chance(g, 2 / 3)
]);

any_claims := proc(g)(
  let (p, q) := (atom(condition(g)), atom(condition(g)));
  [
    ltl(G(p -> F(q))), ctl(AG(p -> AF(q))), ltl(U(p, q)), ctl(AU(p, q)), ltl(G(p | q)), ltl(F(G(p))), ltl(X(W(p, q))),
    ctl(EF(EG(p))), ctl(AG(EG(p) | AX(q))),
  ]
);

test "the engines agree, and each counterexample to LTL has a loop" (
  let verdicts := array::from_list([]);
  random::trials(40, proc(g)(
    let actions := [any_action(g, name) for name in list::take(["a", "b", "c", "d"], random::int(g, 1, 4))];
    let system := System{..EMPTY, variables: [n, flag], starts: {n: 0}, actions};
    let (duties, claims) := (any_duties(g, [a#label for a in actions]), any_claims(g));
    let [ours, ..others] := [liveness::open(engine, system, duties, [], {}) for engine in ["explicit", "bdd", "ic3"]];
    let found := list::map(claims, ours#decide);
    assert(found#(0) == found#(1) & found#(2) == found#(3));
    for (claim, verdict) in list::zip(claims, found) do for checker in [ours, ..others] do (
      if checker#engine == "ic3" & checker#decide(claim) is unknown(_) then continue;
      assert(checker#decide(claim) == verdict, checker#engine, claim);
      if verdict == fails then assert(checker#explain(claim) is some(?trace) & (claim is ctl(_) | is_lasso(trace)));
      array::push(verdicts, verdict)
    )
  ));
  assert(set::from_list(array::to_list(verdicts)) == #{holds, fails})
);

is_lasso := proc(trace)(trace#ending is loops(?first) & states_of(trace)#(first) == list::last(states_of(trace)));

FINISH := Instance("finish", []);

test "weak fairness is owed to what stays enabled, and strong fairness to what comes back" (
  let with := proc(guard)(System{..EMPTY, variables: [n, flag], starts: {n: 0, flag: false}, actions: [
    Action{..action("turn", {n: 1 - n}), guard: ~flag}, Action{..action("finish", {flag: true}), guard: ~flag & guard},
  ]});
  for engine in ["explicit", "bdd"] do for claim in [ltl(F(atom(flag))), ctl(AF(atom(flag)))] do (
    let open := proc(guard, duties)(liveness::open(engine, with(guard), duties, [], {}));
    assert(open(true, [weak([FINISH])])#decide(claim) == holds & open(n = 0, [weak([FINISH])])#decide(claim) == fails);
    assert(open(n = 0, [strong([FINISH])])#decide(claim) == holds);
    assert(open(true, [])#explain(claim) is some(?trace) & liveness::starved(with(true), trace) == [FINISH]);
    let resting := open(true, [strong([FINISH])])#explain(ltl(G(F(atom(~flag)))));
    assert(resting is some(?run) & run#ending == loops(list::length(run#steps)) & list::last(run#steps)#label == FINISH)
  )
);

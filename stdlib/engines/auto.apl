// The engine `auto`: `bdd`, `bmc` and `ic3` take turns at each claim on a finite system, and the first answer wins.
//
// A turn is an amount of effort and not a time, so every run gives the same results. Each round is longer than the last.
// BDDs get a head start, since their counterexamples are shortest and what they find for one claim serves the next.
strict;
import "../system/library.apl" as library;
import "../bdd/cost.apl"::{within};
import "../model/expression.apl"::{Variable};
import "../model/system.apl"::{Checker, Claim, Property, System, Verdict};
import "../solve/codes.apl"::{widths};
import "claims.apl"::{about_states};
import "finding.apl"::{Attempt, Finding, bare, checker_of};
import "bdd.apl" as by_diagrams;
import "bdd/context.apl"::{context, obstacle};

// An engine, the effort that it gets in the first round, and how it starts on a claim.
sort Player = {name: String, share: Int, start: (Claim) -> Attempt};

sort Diagrams = {checker: Checker, start: (Claim) -> Attempt};

// A system with more bits than this is seldom one for BDDs.
MANY_BITS := 400;

/// The engine at work on a finite system.
export open := proc(system: System, properties: List[Property], options: Map[Symbol, Any]): Checker (
  let claims := [p#claim for p in properties];
  let diagrams := rules::memo(proc()(diagrams_for(system, claims)));
  let circuits := rules::memo(proc()(library::exports("engines/circuit.apl")#in_turns(system, options)));
  let by_bdd := proc(share)(Player{name: "bdd", share, start: proc(claim)(diagrams()#start(claim))});
  let by_sat := proc(name, share)(Player{name, share, start: proc(claim)(circuits()(name, claim))});
  let bits := list::sum([list::sum(widths(type)) for Variable(_, type) in system#variables]);
  let is_safety := system#justice == [] & system#compassion == [] & ~list::contains(list::map(claims, about_states), none);
  let players :=
    if ~is_safety then [by_bdd(32000000), by_sat("bmc", 1000000), by_sat("ic3", 2000000)]
    else if bits <= MANY_BITS then [by_bdd(300000), by_sat("bmc", 200000), by_sat("ic3", 600000)]
    else [by_sat("bmc", 200000), by_sat("ic3", 600000), by_bdd(100000)];
  let leader := array::new(1, players#(0)#name);
  let found := proc(claim)(
    // Whichever has won last goes first.
    let (first, others) := list::partition(players, proc(player)(player#name == leader#(0)));
    let finding := contest(first ++ others, claim);
    if list::contains(claims, claim) then array::set(leader, 0, finding#engine);
    finding
  );
  Checker{..checker_of("auto", found), census: proc()(diagrams()#checker#census())}
);

diagrams_for := proc(system: System, claims: List[Claim]): Diagrams (
  if obstacle(system#inputs ++ system#variables) is some(?why) then (
    let checker := checker_of("bdd", proc(_)(bare("bdd", unknown(why))));
    return Diagrams{checker, start: proc(_)(proc(_)(some(bare("bdd", unknown(why)))))}
  );
  let c := context(system, claims);
  let checker := by_diagrams::checker(c);
  let finding := proc(claim)(Finding{..bare("bdd", checker#decide(claim)), trace: proc()(checker#explain(claim))});
  Diagrams{checker, start: proc(claim)(proc(budget)(
    if budget == none then some(finding(claim)) else within(c#manager, budget, proc()(finding(claim)))
  ))}
);

// The first finding that is not `unknown`. A player that says `unknown` leaves, and the last one plays to the end.
contest := proc(players: List[Player], claim: Claim): Finding (
  let (attempt, scale) := (rules::memo(proc(player)(player#start(claim))), 1);
  while true do (
    for player in players do case attempt(player)(if players is [_] then none else scale * player#share) of (
      none = (),
      finding#verdict is unknown(_) & ~(players is [_]) -> some(?finding) =
        (players := [other for other in players if other != player]),
      some(?finding) = return finding,
    );
    scale := 2 * scale
  )
);

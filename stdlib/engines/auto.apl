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

// An engine, its effort in a round of scale 1, the scale from which it plays, and how it starts on a claim.
sort Player = {name: String, share: Int, delay: Int, start: (Claim) -> Attempt};

sort Diagrams = {checker: Checker, start: (Claim) -> Attempt};

// A system with more bits than this is seldom one for BDDs.
MANY_BITS := 400;

/// The engine at work on a finite system.
export open := proc(system: System, properties: List[Property], options: Map[Symbol, Any]): Checker (
  let claims := [p#claim for p in properties];
  let diagrams := rules::memo(proc()(diagrams_for(system, claims)));
  let circuits := rules::memo(proc()(library::exports("engines/circuit.apl")#in_turns(system, options)));
  let start := proc(name)(proc(claim)(if name == "bdd" then diagrams()#start(claim) else circuits()(name, claim)));
  let players := [Player{name, share, delay, start: start(name)} for (name, share, delay) in line_up(system, claims)];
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

// The shares and delays, which are set by measurement. SAT suits a system of single bits, and BDDs one of processes.
line_up := proc(system: System, claims: List[Claim]): List[(String, Int, Int)] (
  let bits := list::sum([list::sum(widths(type)) for Variable(_, type) in system#variables]);
  if system#justice != [] | system#compassion != [] | list::contains(list::map(claims, about_states), none) then
    [("bdd", 32000000, 1), ("bmc", 1000000, 1), ("ic3", 2000000, 1)]
  else if bits > MANY_BITS then [("bmc", 30000, 1), ("ic3", 300000, 1), ("bdd", 30000, 16)]
  else if bits == list::length(system#variables) then [("bdd", 50000, 1), ("bmc", 50000, 1), ("ic3", 400000, 1)]
  else [("bdd", 1000000, 1), ("bmc", 100000, 1), ("ic3", 500000, 1)]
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
  let turn := proc(player, scale, is_alone)(
    if is_alone then attempt(player)(none) else if scale < player#delay then none else attempt(player)(scale * player#share)
  );
  while true do (
    for player in players do case turn(player, scale, players is [_]) of (
      none = (),
      finding#verdict is unknown(_) & ~(players is [_]) -> some(?finding) =
        (players := [other for other in players if other != player]),
      some(?finding) = return finding,
    );
    scale := 2 * scale
  )
);

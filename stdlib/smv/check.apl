// Decides the specifications of a model (model.apl), and finds what its author should be warned of.
//
// A verdict is `holds`, `fails`, `unknown` for PSL that is not read, or for a `COMPUTE` a number, `infinity` or
// `undefined`. A warning is `warning(message, spans, trace or none)`.
strict;
marks spec, origin, atom, unread, path, next, holds, fails, unknown, warning, start, anywhere, AG, MIN, MAX;
import "model.apl"::{machine_for};
import "machine.apl"::{dead_ends, image, sources, one, can_reach, reachable};
import "encode.apl"::{value, is_input};
import "dependencies.apl"::{reads, name_of};
import "resolve.apl"::{place_of};
import "expressions.apl"::{span_of};
import "laws.apl"::{conjuncts};
import "paths.apl"::{from_start, stay};
import "explain.apl"::{counterexample, witness, is_existential};
import "traces.apl"::{of_path, is_compassionate};
import "shapes.apl"::{invariant, needs_only_paths};
import "early.apl"::{from_part};
import "ctl.apl" as ctl;
import "ltl.apl" as ltl;

/// `(verdict, evidence)` for a formula of a kind (formulas.apl). `evidence()` looks for a trace (traces.apl): one that
/// violates the formula if it fails, or shows an existential formula to hold. It gives `some(trace)` or `none`.
export decide := proc(model, kind, formula)(decide_on(model, machine_for(model, formula), kind, formula));

/// `decide`, on a given machine of the model.
export decide_on := proc(model, m, kind, formula)(
  let nothing := proc()(none);
  let shown := proc(find)(proc()(some(of_path(model, m, find()))));
  case (kind, formula) of (
    ("COMPUTE", MIN(?p, ?q)) = (ctl::shortest(m, p, q), nothing),
    ("COMPUTE", MAX(?p, ?q)) = (ctl::longest(m, p, q), nothing),
    ("INVAR", atom(?e)) = case violation(m, bdd::not(value(map::at(m, 'encoding), e)), is_about_steps(model, e)) of (
      some(?find) = (fails, shown(find)),
      none        = (holds, nothing),
    ),
    (_, unread(_)) = (unknown, nothing),
    ("CTL", ?p & ?q) = (
      for part in [p, q] do if decide_on(model, m, kind, part) is (fails, ?evidence) then return (fails, evidence);
      (holds, proc()(shown_true(model, m, formula)))
    ),
    (kind == "CTL" | map::at(m, 'compassion) == []) & invariant(formula) is some(?e) & ~is_about_steps(model, e) -> _ =
      decide_ctl(model, m, AG(atom(e))),
    ("CTL", _) = decide_ctl(model, m, formula),
    _ = case ltl::refute(m, formula) of (
      some(?find) = (fails, proc()(
        let (product, found) := find();
        let result := of_path(model, product, found);
        assert(is_compassionate(model, result));
        some(result)
      )),
      none        = (holds, nothing),
    ),
  )
);

decide_ctl := proc(model, whole, formula)(
  let m := enough_for(whole, formula);
  if ctl::holds(m, formula) then (holds, proc()(shown_true(model, m, formula)))
  else (fails, proc()(some(of_path(model, m, counterexample(m, formula)))))
);

shown_true := proc(model, m, formula)(
  if is_existential(formula) & ctl::fair(m) != false then some(of_path(model, m, witness(m, formula))) else none
);

// A part of a machine that has the paths to settle a CTL formula, or else the whole.
enough_for := proc(m, formula)(
  if ctl::is_all_fair(m) & formula is AG(atom(_)) then return m;
  let (can_fail, can_hold) := (needs_only_paths(~formula), needs_only_paths(formula));
  let settles := proc(part)(
    can_fail & ~ctl::holds(part, formula) | can_hold & bdd::entails(map::at(m, 'initial), ctl::states(part, formula))
  );
  if (can_fail | can_hold) & from_part(m, proc(part)(if settles(part) then some(part) else none)) is some(?part)
  then part else m
);

is_about_steps := proc(model, e)(
  list::any(reads(map::at(model, 'tracker), e), proc(leaf)(
    leaf is next(_) | is_input(map::at(model, 'encoding), name_of(leaf))
  ))
);

// `some(find)` if something bad is reachable, where `find()` is a shortest path to it. A bad step, unlike a bad state,
// cannot happen in a dead end.
violation := proc(m, bad, is_step)(
  let hits_in := proc(states)(if is_step then sources(m, bdd::and(states, bad), true) else bdd::and(states, bad));
  let ending := proc(hits)(
    let state := one(m, hits);
    if is_step then path([(state, bad), (one(m, image(m, bdd::and(state, bad))), true)], none) else stay(m, hits)
  );
  if ~can_reach(m, proc(states)(hits_in(states) != false)) then none
  else some(proc()(term::arg(from_start(m, hits_in, ending), 0)))
);

/// The warnings about a model as a whole, found on any of its machines.
export model_warnings := proc(model, m)(
  let warn := proc(message)([warning(message, [], none)]);
  if map::at(m, 'initial) == false then return warn("there is no initial state, so every specification holds");
  let no_paths :=
    if ~ctl::is_all_fair(m) & ctl::holds(enough_for(m, false), false) then (
      let lacking := if map::at(m, 'justice) == [] then "infinite" else "fair";
      warn("no path is " ++ lacking ++ ", so every CTL and LTL specification holds")
    )
    else if map::at(m, 'compassion) != [] & ltl::refute(m, false) == none then
      warn("no path meets the `COMPASSION` constraints, so every LTL specification holds")
    else [];
  if dead_ends(m) == false then return no_paths;
  let some(find) := violation(m, dead_ends(m), false);
  let message := "a state with no successor is reachable; CTL and LTL ignore the paths that end there";
  [warning(message, [], some(of_path(model, m, find()))), ..no_paths]
);

/// The warnings about a specification with its verdict: why it is unknown, or what makes it hold for no good reason.
export spec_warnings := rs(model, property, what, item)(
  spec_warnings(model, property, holds) = vacuity_warnings(model, property),
  spec_warnings(_, spec(_, unread(what), _, origin(_, item)), _) = [warning(
    "this is not checked, since PSL with " ++ what ++ " is not supported; write it as an `LTLSPEC` or a `SPEC`",
    [span_of(item)], none,
  )],
  spec_warnings(_, _, _) = [],
);

// The implications whose premise is never true. A region is `start` or `anywhere`, so that a formula without an
// implication costs no search.
vacuity_warnings := proc(model, property)(
  let spec(kind, formula, _, origin(_, item)) := property;
  let m := machine_for(model, formula);
  let universe := proc()(if kind == "INVAR" then reachable(m) else ctl::fair(m));
  let states_of := proc(region)(if region == start then bdd::and(universe(), map::at(m, 'initial)) else universe());
  let blame := proc(implication, premise, region)(
    if universe() == false | bdd::intersects(states_of(region), premise) then return [];
    let when :=
      if states_of(region) != universe() then "false in every initial state"
      else if universe() == reachable(m) then "never true"
      else "never true on an infinite, fair path";
    let span := place_of(map::at(model, 'context), implication, span_of(item));
    [warning("this implication holds only because its premise is " ++ when, [span], none)]
  );
  // Only the implications that the formula asserts are looked at, not those that it assumes or denies.
  let search := proc(part, region)(
    case part of (
      atom(?e) = list::flat_map(conjuncts(e), rs(p, q)(
        (p -> q) = blame('($p -> $q), value(map::at(m, 'encoding), p), region),
        _        = [],
      )),
      (atom(?e) -> ?q) = case blame(part, value(map::at(m, 'encoding), e), region) of (
        [] = search(q, region),
        ?found = found,
      ),
      kind == "CTL" & blame(part, ctl::states(m, p), region) is [?found] -> (?p -> _) = [found],
      (_ -> ?q) = search(q, region),
      ?p & ?q   = search(p, region) ++ search(q, region),
      part is ~_ | part is (_ <-> _) | part is (_ | _) -> _ = [],
      _ = list::flat_map(term::args(part), proc(inner)(search(inner, anywhere))),
    )
  );
  list::unique(search(formula, if kind == "INVAR" then anywhere else start))
);

// Decides the specifications of a model (model.apl), and finds what its author should be warned of.
//
// A verdict is `holds`, `fails`, or for a `COMPUTE` a number, `infinity` or `undefined`. A warning is
// `warning(message, spans, trace or none)`.
strict;
marks spec, origin, atom, path, next, holds, fails, warning, AG, G, MIN, MAX;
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
    ("CTL", _) =
      if ~ctl::holds(m, formula) then (fails, shown(proc()(counterexample(m, formula))))
      else (holds, proc()(
        if is_existential(formula) & ctl::fair(m) != false then some(of_path(model, m, witness(m, formula))) else none
      )),
    map::at(m, 'compassion) == [] & ~is_about_steps(model, e) -> (_, G(atom(?e))) =
      decide_on(model, m, "CTL", AG(atom(e))),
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
    if ~ctl::is_all_fair(m) & ctl::fair(m) == false then (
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

/// The warnings about a specification that holds: implications in it whose premise is never true.
export vacuity_warnings := proc(model, property)(
  let spec(kind, formula, _, origin(_, item)) := property;
  let m := machine_for(model, formula);
  let universe := if kind == "INVAR" then reachable(m) else ctl::fair(m);
  if universe == false then return [];
  let first := if kind == "INVAR" then universe else bdd::and(universe, map::at(m, 'initial));
  let blame := proc(implication, premise, region)(
    if bdd::intersects(region, premise) then return [];
    let when :=
      if region != universe then "false in every initial state"
      else if universe == reachable(m) then "never true"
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
      kind == "CTL" & ~bdd::intersects(region, ctl::states(m, p)) -> (?p -> _) = blame(part, false, region),
      (_ -> ?q) = search(q, region),
      ?p & ?q   = search(p, region) ++ search(q, region),
      part is ~_ | part is (_ <-> _) | part is (_ | _) -> _ = [],
      _ = list::flat_map(term::args(part), proc(inner)(search(inner, universe))),
    )
  );
  list::unique(search(formula, first))
);

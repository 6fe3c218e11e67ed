// Refuses a model in which something can go wrong for some values of the declared types, reachable or not: a value out
// of range, a `case` with no arm that applies, a division by zero, a bad index or shift.
//
// As in NuSMV, a fault does no harm in an arm that is not taken, or beside an operand that alone decides an `&`, `|`
// or `->`.
strict;
marks assignment, constraint, spec, origin, node, var, next, apply, cases, element, vector, words, faults_of, passed;
import "errors.apl"::{reject, quoted};
import "expressions.apl"::{span_of};
import "instances.apl"::{running};
import "resolve.apl"::{place_of};
import "formulas.apl"::{atoms};
import "laws.apl"::{conjuncts};
import "dependencies.apl"::{reads};
import "encode.apl"::{value, arms_of, some_member, domain_of, is_valid, bits_of, pick_values};
import "evaluate.apl" as evaluate;
import "domains.apl" as domains;
import "values.apl" as values;

/// Checks every statement of a flat model. `known` is a table that may be kept for as long as the encoding.
export check_model := proc(flat, encoding, known)(
  let checker := faults_of(flat, encoding, known);
  for assignment(time, name, e, process, origin(_, item)) in map::at(flat, 'assignments) do (
    let runs := if time == "next" & map::at(flat, 'processes) != [] then running(process) else true;
    if ~table::has(known, passed(name, e, runs)) then (
      refuse_faults(checker, cases([(runs, e), (true, var(name))]), span_of(item));
      refuse_overflow(checker, name, e, runs, item);
      table::put(known, passed(name, e, runs), ())
    )
  );
  let constraints := map::at(flat, 'constraints);
  for constraint(kind, e, origin(_, item)) in constraints do (
    let parts := case kind of (
      "TRANS"      = conjuncts(e),
      "COMPASSION" = e,
      "FAIRNESS"   = [e],
      // NuSMV joins all the constraints of one of these kinds, so one may excuse another.
      faults(checker, e) == [] -> _ = [],
      _ = [list::fold(constraints, e, rs(all, other)(
        (all, constraint($kind, other, _)) = '($all & $other),
        (all, _) = all,
      ))],
    );
    for part in parts do refuse_faults(checker, part, span_of(item))
  );
  for spec(_, formula, _, origin(_, item)) in map::at(flat, 'specs) do
    for e in atoms(formula) do refuse_faults(checker, e, span_of(item))
);

/// Checks another flat expression, or a list of them, written inside a span.
export check_expression := proc(flat, encoding, known, e, span)(
  refuse_faults(faults_of(flat, encoding, known), e, span)
);

// The pairs `(flat expression to blame, BDD of where its fault matters)`.
faults := proc(checker, e)(
  if evaluate::is_value(e) then return [];
  let faults_of(_, encoding, known) := checker;
  let found := table::get_or(known, e, none);
  if found != none then return found;
  let result := case e of (
    ?p & ?q    = undecided(checker, p, false, q, false),
    ?p | ?q    = undecided(checker, p, true, q, true),
    (?p -> ?q) = undecided(checker, p, false, q, true),
    cases(?arms) = in_arms(checker, e, list::map(arms, rs(guard)((guard, _) = guard)), arms_of(encoding, e), true),
    element(?index, _, _) = (
      let arms := arms_of(encoding, e);
      faults(checker, index) ++ in_arms(checker, e, list::repeat(true, list::length(arms)), arms, true)
    ),
    apply(?operator, ?operands) = faults(checker, operands) ++ where([(e, true)], misuse(encoding, operator, operands)),
    _ = list::flat_map(term::args(e), proc(part)(faults(checker, part))),
  );
  let distinct := if result is [_, _, .._] then list::unique(result) else result;
  table::put(known, e, distinct);
  distinct
);

where := proc(found, condition)(
  list::filter_map(found, rs(culprit, place)(
    (culprit, place) = (let both := bdd::and(place, condition); if both == false then none else some((culprit, both)))
  ))
);

anywhere := proc(found)(bdd::any(list::map(found, rs(place)((_, place) = place))));

// The faults of an operator that `p` decides by having the value `first`, and `q` by having `second`.
undecided := proc(checker, p, first, q, second)(
  let faults_of(_, encoding, _) := checker;
  let (of_p, of_q) := (faults(checker, p), faults(checker, q));
  if of_p == [] & of_q == [] then return [];
  let open := proc(e, decisive, found)(bdd::or(bdd::xor(value(encoding, e), decisive), anywhere(found)));
  where(of_p, open(q, second, of_q)) ++ where(of_q, open(p, first, of_p))
);

in_arms := rs(checker, whole, written, guards, guard, result, arms, remaining)(
  in_arms(_, _, _, _, false)          = [],
  in_arms(_, whole, _, [], remaining) = [(whole, remaining)],
  in_arms(checker, whole, [written, ..guards], [(guard, result), ..arms], remaining) = (
    let of_result := if guard == false then [] else faults(checker, result);
    where(faults(checker, written), remaining) ++ where(where(of_result, guard), remaining) ++
      in_arms(checker, whole, guards, arms, bdd::minus(remaining, guard))
  ),
);

// Where an operator is given operands that it cannot take.
misuse := proc(encoding, operator, operands)(
  case (operator, operands) of (
    ("bit", [?a]) = bdd::not(values::between(value(encoding, a), 0, 1)),
    operator == "/" | operator == "mod" -> (_, [_, ?divisor]) = values::between(value(encoding, divisor), 0, 0),
    operator == "<<" | operator == ">>" -> (_, [?shifted, ?distance]) = (
      let vector(_, digits) := value(encoding, shifted);
      bdd::not(values::between(value(encoding, distance), 0, list::length(digits)))
    ),
    _ = false,
  )
);

// `some((valuation, hints))` for values of the declared types that lie in `place`, with the hint that shows them.
witness := proc(checker, e, place)(
  if place == false then return none;
  let faults_of(flat, encoding, _) := checker;
  let leaves := reads(map::at(flat, 'tracker), e);
  let possible := list::fold(leaves, place, proc(so_far, leaf)(bdd::and(so_far, is_valid(encoding, leaf))));
  if possible == false then return none;
  let picked := map::from_list(list::zip(leaves, pick_values(encoding, possible, leaves)));
  let support := set::from_list(bdd::support(place));
  let matters := proc(leaf)(list::any(bits_of(encoding, leaf), proc(bit)(set::has(support, bit))));
  let written := rs(name)(var(name) = name, next(name) = "next(" ++ name ++ ")");
  let equation := proc(leaf)(written(leaf) ++ " = " ++ evaluate::show(map::at(picked, leaf)));
  let shown := string::join(list::map(list::filter(leaves, matters), equation), ", ");
  let hints := if shown == "" then [] else ["this happens when " ++ shown ++ "; it counts even if never reached"];
  some((evaluate::valuation(proc(leaf)(map::at(picked, leaf))), hints))
);

refuse_faults := proc(checker, e, around)(
  let faults_of(flat, _, _) := checker;
  for (culprit, place) in faults(checker, e) do
    if witness(checker, e, place) is some((?valuation, ?hints)) then (
      let shown := proc(part)(evaluate::show(evaluate::value(valuation, part)));
      let (message, advice) := case culprit of (
        cases(_) = ("no arm of this `case` applies", ["end it with an arm such as `TRUE : ...;`"]),
        element(?index, ?low, ?elements) =
          (string::concat(["the index ", shown(index), " is outside ", low, "..", low + list::length(elements) - 1]),
            []),
        apply("bit", [?a])          = (shown(a) ++ " is used as a boolean, but only 0 and 1 can be", []),
        operator == "<<" | operator == ">>" -> apply(?operator, [_, ?distance]) =
          ("this word cannot be shifted by " ++ shown(distance), []),
        _ = ("division by zero", []),
      );
      reject(place_of(map::at(flat, 'context), culprit, around), message, hints ++ advice)
    )
);

refuse_overflow := proc(checker, name, e, runs, item)(
  let faults_of(_, encoding, _) := checker;
  let domain := domain_of(encoding, name);
  if domain == domains::BOOLEANS | domain is words(_, _) then return ();
  let outside := some_member(encoding, e, proc(member)(bdd::not(fits(encoding, member, domain))));
  if witness(checker, [runs, e], bdd::and(outside, value(encoding, runs))) is some((?valuation, ?hints)) then (
    let candidates := list::flat_map(evaluate::members(valuation, e), proc(member)(samples(member, domain)));
    let some(stray) := list::find(candidates, proc(candidate)(domains::encode(domain, candidate) == none));
    let node(_, [_, right_side], _) := item;
    let message := [quoted(name), " can be given the value ", stray, ", which is not in ", domains::describe(domain)];
    reject(span_of(arm_taken(valuation, right_side, e)), string::concat(message), hints)
  )
);

// Enough members of a range to find one that a domain lacks.
samples := rs(low, high, domain, member)(
  samples(low..high, _.._)   = [low, high],
  samples(low..high, domain) = list::range(low, math::min(high, low + domains::size(domain))),
  samples(member, _)         = [member],
);

fits := proc(encoding, member, domain)(
  case (member, domain) of (
    member is _.._ | evaluate::is_value(member) -> _ =
      list::all(samples(member, domain), proc(each)(domains::encode(domain, each) != none)),
    (member is var(_) | member is next(_)) & domain_of(encoding, term::arg(member, 0)) == domain -> _ = true,
    (_, ?low..?high) = values::between(value(encoding, member), low, high),
    _ = bdd::any(list::map(domain, proc(each)(value(encoding, apply("=", [member, each]))))),
  )
);

// The result that a written `case` gives under a valuation.
arm_taken := proc(valuation, tree, e)(
  if (tree, e) is (node("case", ?written, _), cases(?arms)) then
    for (node(_, [_, result], _), (guard, flat_result)) in list::zip(written, arms) do
      if evaluate::value(valuation, guard) == true then return arm_taken(valuation, result, flat_result);
  tree
);

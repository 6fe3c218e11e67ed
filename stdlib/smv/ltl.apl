// LTL by a tableau (Clarke, Grumberg and Hamaguchi), with past operators and compassion.
//
// The machine is given one more bit for each temporal subformula, which on every fair path tells whether it is true.
// The formula fails if a fair path starts where its bits say that it is false.
strict;
marks atom, X, U, Y, S;
import "../kripke/logic.apl"::{Linear};
import "machine.apl"::{extend, reachable};
import "relation.apl"::{cluster};
import "encode.apl"::{value, spare_bit};
import "../bdd/numbers.apl" as bits;
import "ctl.apl"::{staying_in};
import "paths.apl"::{lasso};
import "early.apl"::{from_part};

/// `none` if a formula holds on every fair path from an initial state. Otherwise `some(find)`, where `find()` is
/// `(machine, path)`: a path that violates it, in a machine that has `m`'s variables.
export refute := proc(m, formula)(
  let product := with_tableau(m, formula);
  case from_part(product, fair_path) of (none = fair_path(product), ?found = found)
);

fair_path := proc(product)(
  let compassion := map::at(product, 'compassion);
  let region := staying_in(product, reachable(product), compassion);
  if region == false then none
  else some(proc()((product, lasso(product, map::at(product, 'initial), true, region, compassion))))
);

with_tableau := proc(m, formula)(
  let encoding := map::at(m, 'encoding);
  let [pairs, parts, initial, justice] := list::map([1, 2, 3, 4], proc(_)(array::from_list([])));
  let known := table::new();
  let is_state_bit := set::from_list(map::at(m, 'now));
  let new_bit := proc()(let pair := spare_bit(encoding, array::size(pairs)); array::push(pairs, pair); pair);
  let primed := proc(f)(bdd::substitute(f, list::zip(map::at(m, 'now), map::at(m, 'later)) ++ array::to_list(pairs)));

  // Each gives a bit that is tied to `f(bit)`: to its value in this step, in the next state, or in the one before.
  let during := proc(condition)(
    if list::all(bdd::support(condition), proc(bit)(set::has(is_state_bit, bit))) then return condition;
    let (now, _) := new_bit();
    array::push(parts, bdd::iff(now, condition));
    now
  );
  let ahead := proc(f)(let (now, _) := new_bit(); array::push(parts, bdd::iff(now, primed(f(now)))); now);
  let behind := proc(f)(
    let (now, later) := new_bit();
    array::push(parts, bdd::iff(later, f(now)));
    array::push(initial, bdd::not(now));
    now
  );

  // `p U q` or `p S q` within `high` steps. A counter, not a bit for each step, holds how many steps of the allowance
  // are left over in the neighbouring state, plus one; and 0 if the formula is false there.
  let within := proc(is_future, lasts, ends, high)(
    let counter := list::map(list::range(1, math::bit_length(high + 1)), proc(_)(new_bit()));
    let there := list::map(list::reverse(counter), rs(now)((now, _) = now));
    let goes_on := bdd::and(lasts, bdd::any(there));
    let less := bits::choose(goes_on, bits::subtract(there ++ [false], bits::of_integer(1)), bits::of_integer(0));
    let here := bits::lowest(bits::choose(ends, bits::of_integer(high + 1), less), list::length(counter));
    for ((now, later), digit) in list::zip(list::reverse(counter), here) do
      if is_future then array::push(parts, bdd::iff(now, primed(digit)))
      else (array::push(parts, bdd::iff(later, digit)); array::push(initial, bdd::not(now)));
    bdd::any(here)
  );

  let truth := proc(part)(
    if table::get(known, part) is some(?found) then return found;
    let unfolded := proc(p, q)(
      let (lasts, ends) := (truth(p), truth(q));
      proc(bit)(bdd::or(ends, bdd::and(lasts, bit)))
    );
    let result := case part of (
      atom(?e)  = during(value(encoding, e)),
      ~?p       = bdd::not(truth(p)),
      ?p & ?q   = bdd::and(truth(p), truth(q)),
      ?p | ?q   = bdd::or(truth(p), truth(q)),
      X(?p)     = (let inner := truth(p); ahead(proc(_)(inner))),
      Y(?p)     = (let inner := truth(p); behind(proc(_)(inner))),
      S(?p, ?q) = (let law := unfolded(p, q); law(behind(law))),
      U(?p, ?q) = (
        let law := unfolded(p, q);
        let promised := law(ahead(law));
        array::push(justice, bdd::implies(promised, truth(q)));
        promised
      ),
      high > 0 -> U(?p, ?q, 0, ?high) = within(true, truth(p), truth(q), high),
      high > 0 -> S(?p, ?q, 0, ?high) = within(false, truth(p), truth(q), high),
      _ = case rules::attempt(part, Linear) of (some(?simpler) = truth(simpler), none = part),
    );
    table::put(known, part, result);
    result
  );

  array::push(initial, bdd::not(truth(formula)));
  let compassion := list::map(map::at(m, 'compassion), rs(p, q)((p, q) = (during(p), during(q))));
  extend(m, array::to_list(pairs), {
    'initial: bdd::all([map::at(m, 'initial), ..array::to_list(initial)]),
    'parts: map::at(m, 'parts) ++ cluster(array::to_list(parts)),
    'justice: list::unique(map::at(m, 'justice) ++ array::to_list(justice)),
    'compassion: compassion, 'is_total: false,
  })
);

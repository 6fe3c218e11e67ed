// An invariant of a circuit, as a condition on the variables of its system.
strict;
import aig::{Literal};
import "../../model/expression.apl"::{Expr, Type, Variable};
import "../../model/system.apl"::{System};
import "../../model/types.apl" as types;
import "../../model/formula.apl"::{all, among, any, not};
import "../../solve/codes.apl"::{codes_of};
import "../../solve/words.apl"::{of_value};
import "gates.apl"::{Wiring};
import "prover.apl"::{Cube};

// The values of a type with no more than so many are listed.
MOST_LISTED := 64;

/// The condition that a state is in none of some cubes. There is none if they speak of latches that are no variables of
/// the system, or of the bits of a large list or tuple.
export of_cubes := proc(system: System, wired: Wiring, excluded: List[Cube]): Option[Expr] (
  let own := set::from_list(system#variables);
  let places := {
    f: (x, k) for x in wired#latched if set::has(own, x) for (k, f) in list::enumerate(list::concat(wired#codes(x)))
  };
  let is_false := proc(f: Literal): Expr (case (map::get(places, f), map::get(places, aig::not(f))) of (
    (some((?x, ?k)), _) = not(has_bit(x, k)),
    (_, some((?x, ?k))) = has_bit(x, k),
    _                   = raise(none),
  ));
  // The latch that is true only at the start becomes the initial condition.
  let later := [cube for cube in excluded if ~list::contains(cube, wired#first)];
  let is_timed := list::any(list::concat(excluded), proc(f)(f == wired#first | f == aig::not(wired#first)));
  let start := all([among(x, e) for (x, e) in system#starts] ++ system#initial);
  try (
    let lemmas := all([any([is_false(f) for f in cube if f != aig::not(wired#first)]) for cube in later]);
    some(if is_timed then any([start, lemmas]) else lemmas)
  ) catch (none = none)
);

// Where a bit of a variable is true. They are counted from the highest.
has_bit := proc(x: Variable, k: Int): Expr (case x of (
  Variable(_, Bool) = x,
  types::size(type) <= MOST_LISTED -> Variable(_, ?type) =
    any([(x = v) for v in types::values(type) if list::concat(codes_of(type, of_value(v)))#(k)]),
  Variable(_, Range(?low, ?high)) = (Div(x - low, 2^(math::bit_length(high - low) - 1 - k)) % 2 = 1),
  _ = raise(none),
));

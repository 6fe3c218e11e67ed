// LTL by the product of a structure with a tableau (Lichtenstein and Pnueli).
//
// A state of the product is the number of a state and a guess: which of the formula's claims about the next moment
// (`X`) and the last one (`Y`) are true. Its cost doubles with each temporal operator.
strict;
marks structure, X, U, Y, S, along;
import "logic.apl"::{Linear};
import "graph.apl"::{explore, with_fairness, staying_in, everywhere, checked, is_true};

basic := proc(formula)(
  case rules::attempt(formula, Linear) of (
    some(?simpler) = basic(simpler),
    none           = if is_compound(formula) then term::map_args(formula, basic) else formula,
  )
);

is_compound := proc(formula)(
  formula is (~_) | formula is (_ & _) | formula is (_ | _) | formula is X(_) | formula is Y(_) | formula is U(_, _) |
    formula is S(_, _)
);

claims_in := proc(formula)(
  let own := case formula of (
    X(_) = [formula],
    Y(_) = [formula],
    U(_, _) = [X(formula)],
    S(_, _) = [Y(formula)],
    _ = [],
  );
  if is_compound(formula) then list::unique(own ++ list::flat_map(term::args(formula), claims_in)) else []
);

truth := rs(state, guess, p, q)(
  truth(state, guess, ~p)      = ~truth(state, guess, p),
  truth(state, guess, p & q)   = truth(state, guess, p) & truth(state, guess, q),
  truth(state, guess, p | q)   = truth(state, guess, p) | truth(state, guess, q),
  truth(state, guess, U(p, q)) = truth(state, guess, q) | truth(state, guess, p) & set::has(guess, X(U(p, q))),
  truth(state, guess, S(p, q)) = truth(state, guess, q) | truth(state, guess, p) & set::has(guess, Y(S(p, q))),
  truth(state, guess, p)       = if is_compound(p) then set::has(guess, p) else is_true(p, state),
);

/// Whether some fair path from an initial state violates a formula.
export can_violate := proc(k, formula)(
  let product := violations(k, formula);
  list::contains(staying_in(product, everywhere(product)), true)
);

/// The product whose fair paths are the paths that violate a formula. Each label of `k` is there as `along(label)`.
export violations := proc(k, written)(
  let (structure(numbered, initial_count, edges, fairness), formula) := (k, basic(checked(written, "LTL")));
  let claims := claims_in(formula);
  let guesses := list::map(list::product(list::map(claims, proc(claim)([[], [claim]]))), proc(chosen)(
    set::from_list(list::concat(chosen))
  ));
  let holds := rs(number, guess, part)(((number, guess), part) = truth(table::key_at(numbered, number), guess, part));

  // An edge may join two product states if they agree on what is claimed across it.
  let view := proc(pair, side)(
    list::map(claims, proc(claim)(holds(pair, if term::head(claim) == side then claim else term::arg(claim, 0))))
  );
  let pairs_of := proc(number)(list::map(guesses, proc(guess)((number, guess))));
  let arrivals := rules::memo(proc(number)(
    map::from_list(list::group_by(pairs_of(number), proc(pair)(view(pair, Y))))
  ));
  let successors := proc(pair)(
    let wanted := view(pair, X);
    list::flat_map(array::get(edges, term::arg(pair, 0)), rs(label, to)(
      (label, to) = list::map(map::get_or(arrivals(to), wanted, []), proc(arrival)((along(label), arrival)))
    ))
  );
  let initial := list::filter(list::flat_map(list::range(0, initial_count - 1), pairs_of), proc(pair)(
    ~holds(pair, formula) & ~list::any(claims, proc(claim)(claim is Y(_) & holds(pair, claim)))
  ));

  let inherited := list::map([proc(_, _)(true), ..fairness], proc(condition)(rs(number, label)(
    ((number, _), along(label)) = condition(table::key_at(numbered, number), label),
    _                           = false,
  )));
  let promises := list::filter_map(claims, rs(p, q)(
    X(U(p, q)) = some(proc(pair, _)(~holds(pair, U(p, q)) | holds(pair, q))),
    _          = none,
  ));
  with_fairness(explore(initial, successors), inherited ++ promises)
);

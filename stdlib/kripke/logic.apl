// The operators of CTL and LTL, each defined by a few others. Both the explicit and the symbolic checker start here.
//
// Formulas are joined by `~`, `&`, `|`, `->` and `<->`. A bounded operator has its two bounds last: `EBF(p, 1, 3)`,
// `G(p, 0, 2)`.
strict;
marks EX, AX, EF, AF, EG, AG, EU, AU, EBF, ABF, EBG, ABG, EBU, ABU, X, F, G, U, V, Y, Z, O, H, S, T, p;

/// One step towards `~`, `&`, `|`, `EX`, `EU`, `EG`, `EBU`, `EBG` and `ABU`.
export Branching := rs(p, q, low, high)(
  (p -> q)           = '(~$p | $q),
  (p <-> q)          = '($p & $q | ~$p & ~$q),
  AX(p)              = ~EX(~p),
  EF(p)              = EU(true, p),
  AF(p)              = ~EG(~p),
  AG(p)              = ~EF(~p),
  AU(p, q)           = ~(EU(~q, ~p & ~q) | EG(~q)),
  EBF(p, low, high)  = EBU(true, p, low, high),
  ABF(p, low, high)  = ~EBG(~p, low, high),
  ABG(p, low, high)  = ~EBF(~p, low, high),
);

/// One step towards `~`, `&`, `|`, `X`, `U`, `Y` and `S`, all without bounds.
export Linear := rs(p, q, low, high)(
  (p -> q)           = '(~$p | $q),
  (p <-> q)          = '($p & $q | ~$p & ~$q),
  F(p)               = U(true, p),
  G(p)               = ~F(~p),
  V(p, q)            = ~U(~p, ~q),
  Z(p)               = ~Y(~p),
  O(p)               = S(true, p),
  H(p)               = ~O(~p),
  T(p, q)            = ~S(~p, ~q),
  F(p, low, high)    = U(true, p, low, high),
  G(p, low, high)    = ~F(~p, low, high),
  O(p, low, high)    = S(true, p, low, high),
  H(p, low, high)    = ~O(~p, low, high),
  U(_, q, 0, 0)      = q,
  U(p, q, 0, high)   = q | p & X(U(p, q, 0, high - 1)),
  U(p, q, low, high) = p & X(U(p, q, low - 1, high - 1)),
  S(_, q, 0, 0)      = q,
  S(p, q, 0, high)   = q | p & Y(S(p, q, 0, high - 1)),
  S(p, q, low, high) = p & Y(S(p, q, low - 1, high - 1)),
);

// The forms of formulas, with `p` for a formula and `0` for a bound.
CONNECTIVES := #{~p, p & p, p | p, p -> p, p <-> p};
FORMS := {
  "CTL": set::union(CONNECTIVES, #{
    EX(p), AX(p), EF(p), AF(p), EG(p), AG(p), EU(p, p), AU(p, p),
    EBF(p, 0, 0), ABF(p, 0, 0), EBG(p, 0, 0), ABG(p, 0, 0), EBU(p, p, 0, 0), ABU(p, p, 0, 0),
  }),
  "LTL": set::union(CONNECTIVES, #{
    X(p), F(p), G(p), U(p, p), V(p, p), Y(p), Z(p), O(p), H(p), S(p, p), T(p, p),
    F(p, 0, 0), G(p, 0, 0), U(p, p, 0, 0), O(p, 0, 0), H(p, 0, 0), S(p, p, 0, 0),
  }),
};

/// A formula that a script has made for a logic, "CTL" or "LTL". It is an error unless each part is an operator of that
/// logic or an atom. `atoms` describes those that `is_atom` accepts.
export well_formed := proc(formula, logic, is_atom, atoms)(
  if formula == true | formula == false | is_atom(formula) then return formula;
  let (bounds, operands) := list::partition(term::args(formula), is_int);
  if ~set::has(map::at(FORMS, logic), term::map_args(formula, proc(part)(if is_int(part) then 0 else p))) then
    system::fail("`", formula, "` is neither a formula of ", logic, " nor ", atoms);
  if bounds is [?low, ?high] & (low < 0 | low > high) then
    system::fail("the bounds of `", term::head(formula), "` must be 0 <= low <= high");
  for operand in operands do well_formed(operand, logic, is_atom, atoms);
  formula
);

/// `start` after `times` applications of `step`. Once the results repeat, whole rounds are skipped (Brent).
export iterate := proc(start, times, step)(
  let (present, mark, since, patience) := (start, start, 0, 1);
  while times > 0 do (
    let before := present;
    present := step(present);
    times := times - 1;
    since := since + 1;
    if present == before then return present;
    if present == mark then times := times % since;
    if since == patience then (mark := present; since := 0; patience := 2 * patience)
  );
  present
);

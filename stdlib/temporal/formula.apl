// The formulas of CTL and LTL, and the laws that define most operators by a few. Every checker starts here.
//
// What an atom holds is the checker's business. A bounded operator has its two bounds last: `G(p, 0, 2)`.
strict;

/// Computation tree logic. `E` is "on some path" and `A` "on every path"; then come the operators of LTL, with `B` for
/// bounds.
export sort Ctl =
    Bool | atom(Any) | ~Ctl | (Ctl & Ctl) | (Ctl | Ctl) | (Ctl -> Ctl) | (Ctl <-> Ctl)
  | `EX`(Ctl) | `EF`(Ctl) | `EG`(Ctl) | `EU`(Ctl, Ctl)
  | `AX`(Ctl) | `AF`(Ctl) | `AG`(Ctl) | `AU`(Ctl, Ctl)
  | `EBF`(Ctl, Int, Int) | `EBG`(Ctl, Int, Int) | `EBU`(Ctl, Ctl, Int, Int)
  | `ABF`(Ctl, Int, Int) | `ABG`(Ctl, Int, Int) | `ABU`(Ctl, Ctl, Int, Int);

/// Linear temporal logic.
export sort Ltl =
    Bool | atom(Any) | ~Ltl | (Ltl & Ltl) | (Ltl | Ltl) | (Ltl -> Ltl) | (Ltl <-> Ltl)
  // Next, finally, globally, until, weak until, and two names for release.
  | `X`(Ltl) | `F`(Ltl) | `G`(Ltl) | `U`(Ltl, Ltl) | `W`(Ltl, Ltl) | `R`(Ltl, Ltl) | `V`(Ltl, Ltl)
  // Yesterday, yesterday if there was one, once, historically, since, and triggered.
  | `Y`(Ltl) | `Z`(Ltl) | `O`(Ltl) | `H`(Ltl) | `S`(Ltl, Ltl) | `T`(Ltl, Ltl)
  | `F`(Ltl, Int, Int) | `G`(Ltl, Int, Int) | `U`(Ltl, Ltl, Int, Int)
  | `O`(Ltl, Int, Int) | `H`(Ltl, Int, Int) | `S`(Ltl, Ltl, Int, Int);

/// A formula of either logic.
export sort Formula = Ctl | Ltl;

/// The negation of a formula, without a double `~`.
export not := proc(p: Formula): Formula (if p is ~?q then q else ~p);

/// One step towards `~`, `&`, `|`, `EX`, `EU`, `EG`, `EBU`, `EBG` and `ABU`.
export Branching := rs(p, q, low, high)(
  (p -> q)          = ~p | q,
  (p <-> q)         = p & q | ~p & ~q,
  AX(p)             = ~EX(~p),
  EF(p)             = EU(true, p),
  AF(p)             = ~EG(~p),
  AG(p)             = ~EF(~p),
  AU(p, q)          = ~(EU(~q, ~p & ~q) | EG(~q)),
  EBF(p, low, high) = EBU(true, p, low, high),
  ABF(p, low, high) = ~EBG(~p, low, high),
  ABG(p, low, high) = ~EBF(~p, low, high),
);

// One step towards `~`, `&`, `|`, `X`, `U`, `Y` and `S`, with bounds only from 0 to more than 0.
Linear := rs(p, q, low, high)(
  (p -> q)        = ~p | q,
  (p <-> q)       = p & q | ~p & ~q,
  F(p)            = U(true, p),
  G(p)            = ~F(~p),
  W(p, q)         = ~U(~q, ~p & ~q),
  R(p, q)         = ~U(~p, ~q),
  V(p, q)         = R(p, q),
  Z(p)            = ~Y(~p),
  O(p)            = S(true, p),
  H(p)            = ~O(~p),
  T(p, q)         = ~S(~p, ~q),
  F(p, low, high) = U(true, p, low, high),
  G(p, low, high) = ~F(~p, low, high),
  O(p, low, high) = S(true, p, low, high),
  H(p, low, high) = ~O(~p, low, high),
  U(_, q, 0, 0)   = q,
  S(_, q, 0, 0)   = q,
  low > 0 -> U(p, q, low, high) = p & X(U(p, q, low - 1, high - 1)),
  low > 0 -> S(p, q, low, high) = p & Y(S(p, q, low - 1, high - 1)),
);

/// The normal form of an LTL formula: it has only `~`, `&`, `|`, `X`, `U`, `Y` and `S`, any bounds go from 0 to more
/// than 0, and no `~` is doubled.
export basic := proc(formula: Ltl): Ltl (
  let reduced := rules::memo(proc(p)(
    if rules::attempt(p, Linear) is some(?simpler) then reduced(simpler)
    else if p is ~?q then not(reduced(q))
    else if p is atom(_) then p
    else term::map_args(p, reduced)
  ));
  reduced(formula)
);

/// The expansion laws: what `U` and `S`, in normal form, say of this moment and the one beside it.
export unfolded: (Ltl) -> Ltl := rs(p, q, high)(
  U(p, q)          = q | p & X(U(p, q)),
  S(p, q)          = q | p & Y(S(p, q)),
  U(p, q, 0, high) = q | p & X(if high == 1 then q else U(p, q, 0, high - 1)),
  S(p, q, 0, high) = q | p & Y(if high == 1 then q else S(p, q, 0, high - 1)),
  p                = p,
);

/// The distinct parts of a formula, itself first.
export subformulas := proc(formula: Formula): List[Formula] (
  let found := table::new();
  let visit := proc(p)(
    if ~is_int(p) & table::insert(found, p, ()) & ~(p is atom(_)) then for part in term::args(p) do visit(part)
  );
  visit(formula);
  table::keys(found)
);

/// What the atoms of a formula hold, from left to right and without repeats.
export atoms := proc(formula: Formula): List[Any] ([x for p in subformulas(formula) if p is atom(?x)]);

/// The formula of a logic, "CTL" or "LTL", that a script has written. `read(part)` gives `some(formula)` for what
/// stands for an atom, and `description` says what may. Any other part must be an operator, or it is an error.
export well_formed := proc(written, logic: String, read: (Any) -> Option[Formula], description: String): Formula (
  let checked := rules::memo(proc(p)(
    if p is Bool then return p;
    if read(p) is some(?formula) then return formula;
    let shape := term::map_args(p, proc(part)(if is_int(part) then part else true));
    if p is atom(_) | ~(if logic == "CTL" then shape is Ctl else shape is Ltl) then
      system::fail("`", p, "` is neither a formula of ", logic, " nor ", description);
    if list::filter(term::args(p), is_int) is [?low, ?high] & (low < 0 | low > high) then
      system::fail("the bounds of `", term::head(p), "` must be 0 <= low <= high");
    term::map_args(p, proc(part)(if is_int(part) then part else checked(part)))
  ));
  checked(written)
);

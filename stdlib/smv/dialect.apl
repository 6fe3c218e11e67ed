// The dialect of NuSMV before 2.5, in which 0 and 1 are the booleans, `mod` binds looser than `+`, and a `case` in
// which no arm applies is 1.
//
// A model is read in it only if the present dialect fails, and only if it writes a 0 or a 1 where a boolean belongs.
// A dialect is `modern`, or `old(evidence)` with an array that gathers the spans of such places.
strict;
marks modern, old, node, boolean, integer, mixed, set_of, apply, cases, one_of;
import "types.apl"::{member_type, CONNECTIVES};

/// A typed expression where a boolean, or a set of them, belongs.
export to_boolean := proc(dialect, typed, span)(
  case (dialect, typed) of (
    member_type(type) == integer -> (old(?evidence), (?e, ?type)) = (
      if shows_bit(e) then array::push(evidence, span);
      if type == integer then (bit(e), boolean) else (members_by(bit, e), set_of(boolean))
    ),
    _ = typed,
  )
);

/// A typed expression where an integer, or a set of them, belongs.
export to_integer := proc(dialect, typed)(
  case (dialect, typed) of (
    (old(_), (?e, boolean))         = (figure(e), integer),
    (old(_), (?e, set_of(boolean))) = (members_by(figure, e), set_of(integer)),
    _                               = typed,
  )
);

bit := rs(e)(bit(0) = false, bit(1) = true, bit(e) = apply("bit", [e]));

figure := rs(e)(figure(false) = 0, figure(true) = 1, figure(e) = apply("toint", [e]));

// It is not written as 1, which would count as evidence.
UNWRITTEN_ONE := apply("toint", [true]);

/// The `(guard, result)` arms of a `case` whose results have a type, with the last arm that the dialect implies.
export with_default := proc(dialect, arms, type)(
  if dialect == modern | list::last(arms) is (true, _) then arms
  else case member_type(type) of (
    boolean = arms ++ [(true, true)],
    integer = arms ++ [(true, UNWRITTEN_ONE)],
    mixed   = arms ++ [(true, UNWRITTEN_ONE)],
    _       = arms,
  )
);

shows_bit := rs(arms, first, e)(
  shows_bit(cases(arms))          = case list::reverse(arms) of (
    [(true, $UNWRITTEN_ONE), (_, ?result), .._] = shows_bit(result),
    [(_, ?result), .._]                         = shows_bit(result),
  ),
  shows_bit(one_of([first, .._])) = shows_bit(first),
  shows_bit(e)                    = e == 0 | e == 1,
);

members_by := proc(convert, whole)(
  let converted := rules::memo(rs(parts, arms, low, high, e)(
    one_of(parts) = one_of(list::map(parts, converted)),
    cases(arms)   = cases(list::map(arms, rs(guard, result)((guard, result) = (guard, converted(result))))),
    low..high     = one_of(list::map(list::unique([low, high]), convert)),
    e             = convert(e),
  ));
  converted(whole)
);

/// Typed expressions that must have a type in common: booleans among other things become integers.
export reconcile := proc(dialect, operands, span)(
  if dialect is old(?evidence) then (
    let (booleans, others) := list::partition(operands, rs(type)((_, type) = member_type(type) == boolean));
    if booleans != [] & others != [] then (
      if list::any(others, rs(e)((e, _) = shows_bit(e))) then array::push(evidence, span);
      return list::map(operands, proc(typed)(to_integer(dialect, typed)))
    )
  );
  operands
);

/// The operands of an operator, converted as it needs.
export adapt := proc(dialect, operator, operands, span)(
  if dialect == modern then operands
  else if operator == "!" | set::has(CONNECTIVES, operator) then
    list::map(operands, proc(typed)(to_boolean(dialect, typed, span)))
  else if list::contains(["<", "<=", ">", ">=", "+", "-", "*", "/", "mod"], operator) then
    list::map(operands, proc(typed)(to_integer(dialect, typed)))
  else reconcile(dialect, operands, span)
);

/// Syntax regrouped so that `a + b mod c` is `(a + b) mod c`.
export regroup := proc(tree)(
  case tree of (
    list::contains(["+", "-", "*", "/"], operator) -> node(?operator, [?a, ?b], _) =
      under_mod(operator, regroup(a), regroup(b)),
    node(?form, ?parts, ?span) = node(form, regroup(parts), span),
    _ = if is_list(tree) then list::map(tree, regroup) else tree,
  )
);

under_mod := rs(operator, a, b, c)(
  under_mod(operator, a, node("mod", [b, c], _)) = joined("mod", under_mod(operator, a, b), c),
  under_mod(operator, node("mod", [a, b], _), c) = joined("mod", a, under_mod(operator, b, c)),
  under_mod(operator, a, b)                      = joined(operator, a, b),
);

joined := proc(operator, a, b)(
  let (node(_, _, (start, _)), node(_, _, (_, stop))) := (a, b);
  node(operator, [a, b], (start, stop))
);

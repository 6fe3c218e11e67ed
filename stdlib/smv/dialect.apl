// The dialect of NuSMV before 2.5, in which 0 and 1 are the booleans, `mod` binds looser than `+`, and a `case` in
// which no arm applies is 1.
//
// A model is read in it only if the present dialect fails, and only if it writes a 0 or a 1 where a boolean belongs.
strict;
import "../model/expression.apl"::{Expr, Type};
import "errors.apl"::{Node, Span};
import "types.apl"::{SmvType, member_type};
import "choices.apl"::{converted};
import "faults.apl"::{Trouble, plus, unless_within};
import "operators.apl"::{CONNECTIVES, Meaning, number_of};

/// The old one has a table that gathers the spans of such places.
export sort Dialect = modern | old(Handle);

/// A meaning where a boolean, or a set of them, belongs.
export to_boolean := proc(dialect: Dialect, given: Meaning, span: Span): Meaning (case (dialect, given) of (
  member_type(type) == integer -> (old(?evidence), meaning(?e, ?type, ?fault)) = (
    if shows_bit(e) then table::put(evidence, span, ());
    let checked := plus(fault, unless_within(e, Range(0, 1), span, no_bit(e)));
    if type == integer then meaning(bit(e), boolean, checked) else meaning(converted(e, bit), set_of(boolean), checked)
  ),
  _ = given,
));

/// A meaning where an integer, or a set of them, belongs.
export to_integer: (Dialect, Meaning) -> Meaning := rs(e, fault, other)(
  to_integer(old(_), meaning(e, boolean, fault))         = meaning(figure(e), integer, fault),
  to_integer(old(_), meaning(e, set_of(boolean), fault)) = meaning(converted(e, figure), set_of(integer), fault),
  to_integer(_, other)                                   = other,
);

bit: (Expr) -> Expr := rs(e)(0 = false, 1 = true, e = (e = 1));

figure: (Expr) -> Expr := rs(e)(false = 0, true = 1, e = number_of(e));

// It is not written as 1, which would count as evidence.
UNWRITTEN_ONE := number_of(true);

/// What a `case` with results of a type gives when no arm applies, if that is not a fault.
export default_of: (Dialect, SmvType) -> Option[Expr] := rs(type)(
  member_type(type) == boolean -> default_of(old(_), type) = some(true),
  member_type(type) == integer | member_type(type) == mixed -> default_of(old(_), type) = some(UNWRITTEN_ONE),
  default_of(_, _) = none,
);

// Whether an expression is a 0 or a 1 that the model wrote, or a `case` that ends with one, or a set that starts so.
shows_bit: (Expr | row(List[Meaning])) -> Bool := rs(e)(
  If(~_, 0, 1)             = false,
  If(_, e, $UNWRITTEN_ONE) = shows_bit(e),
  If(_, _, e)              = shows_bit(e),
  OneOf([e, .._])          = shows_bit(e),
  e                        = e == 0 | e == 1,
);

/// Meanings that must have a type in common: booleans among other things become integers.
export reconcile := proc(dialect: Dialect, operands: List[Meaning], span: Span): List[Meaning] (
  if dialect is old(?evidence) then (
    let others := [e for meaning(e, type, _) in operands if member_type(type) != boolean];
    if others != [] & list::length(others) < list::length(operands) then (
      if list::any(others, shows_bit) then table::put(evidence, span, ());
      return [to_integer(dialect, each) for each in operands]
    )
  );
  operands
);

NUMERIC := #{"<", "<=", ">", ">=", "+", "-", "*", "/", "mod"};

/// The operands of an operator, converted as it needs.
export adapt := proc(dialect: Dialect, operator: String, operands: List[Meaning], span: Span): List[Meaning] (
  if dialect == modern then operands
  else if operator == "!" | set::has(CONNECTIVES, operator) then [to_boolean(dialect, each, span) for each in operands]
  else if set::has(NUMERIC, operator) then [to_integer(dialect, each) for each in operands]
  else reconcile(dialect, operands, span)
);

/// Syntax, or a list of it, regrouped so that `a + b mod c` is `(a + b) mod c`.
export regroup := rs(operator, a, b, form, parts, span, other)(
  list::contains(["+", "-", "*", "/"], operator) -> node(operator, [a, b], _) =
    under_mod(operator, regroup(a), regroup(b)),
  node(form, parts, span) = node(form, regroup(parts), span),
  other                   = if is_list(other) then list::map(other, regroup) else other,
);

under_mod: (String, Node, Node) -> Node := rs(operator, a, b, c)(
  under_mod(operator, a, node("mod", [b, c], _)) = joined("mod", under_mod(operator, a, b), c),
  under_mod(operator, node("mod", [a, b], _), c) = joined("mod", a, under_mod(operator, b, c)),
  under_mod(operator, a, b)                      = joined(operator, a, b),
);

joined := proc(operator: String, a: Node, b: Node): Node (
  let (node(_, _, (start, _)), node(_, _, (_, stop))) := (a, b);
  node(operator, [a, b], (start, stop))
);

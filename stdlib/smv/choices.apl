// What holds of all the members of a set. A set is a choice of model/expression.apl, and may depend on the state.
strict;
import "../model/expression.apl"::{Expr, Type};
import "../model/types.apl" as types;
import "../model/typing.apl"::{type_of};

/// `If`, unless the condition is known or does not matter.
export choose: (Expr, Expr, Expr) -> Expr := rs(p, a, b)(
  choose(true, a, _)  = a,
  choose(false, _, b) = b,
  choose(_, a, a)     = a,
  choose(p, a, b)     = If(p, a, b),
);

// A choice with `leaf` applied to each expression or `AnyOf` that it offers, and `gather` in place of `OneOf`.
rebuilt := proc(choice: Expr, leaf: (Expr) -> Expr, gather: (List[Expr]) -> Expr): Expr (
  let visit := rules::memo(rs(parts, p, a, b, e)(
    OneOf(parts)   = gather([visit(part) for part in parts]),
    If(p, a, b)    = choose(p, visit(a), visit(b)),
    Pick(a, parts) = (
      let made := [visit(part) for part in parts];
      if list::unique(made) is [?only] then only else Pick(a, made)
    ),
    e = leaf(e),
  ));
  visit(choice)
);

/// A choice with `convert` applied to each of its members. Of a range only the ends are kept.
export converted := proc(choice: Expr, convert: (Expr) -> Expr): Expr (
  let leaf := rs(low, high, e)(AnyOf(Range(low, high)) = OneOf([convert(low), convert(high)]), e = convert(e));
  rebuilt(choice, leaf, proc(parts)(OneOf(parts)))
);

of_all := proc(choice: Expr, holds: (Expr) -> Expr): Expr (
  rebuilt(choice, holds, proc(parts)(list::fold(parts, true, proc(p, q)(if q == true then p else p & q))))
);

/// Where all that a choice offers belongs to a type. It is just `true` if the types of its parts show that.
export fits := proc(choice: Expr, type: Type): Expr (of_all(choice, rs(range, e)(
  AnyOf(range) = types::is_subtype(range, type),
  e            = types::is_subtype(type_of(e), type) | Within(e, type),
)));

/// Where all that a choice offers is offered by another.
export is_subset := proc(part: Expr, whole: Expr): Expr (of_all(part, rs(low, high, e)(
  // The least member of a range that a set lacks is the first of the range, or follows a member of the set.
  AnyOf(Range(low, high)) = Among(low, whole) & of_all(whole, proc(member)(
    let last := if member is AnyOf(Range(_, ?end)) then end else member;
    is_string(last) | ~Within(last, Range(low - 1, high - 1)) | Among(last + 1, whole)
  )),
  e = Among(e, whole),
)));

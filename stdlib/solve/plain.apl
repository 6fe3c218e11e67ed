// Formulas as an SMT solver takes them: trees, with no choices and no operations on bits.
strict;
import "../model/expression.apl"::{Expr, Type, Variable};
import "../model/types.apl"::{INTEGER, as_range, is_finite};
import "../model/typing.apl"::{type_of};
import "../model/formula.apl"::{all, any, children, is_quantifier};

/// The name of a variable that stands for a shared part.
export sort Alias = shared(Int);

// A part with fewer nodes than this is simply repeated.
SMALLEST_SHARED := 16;

/// A formula whose solutions are those of `p`, with values for some more variables. Its tree is about as large as the
/// graph of `p`.
export plain := proc(p: Expr): Expr (as_tree(lowered(p)));

mapped: (Expr, (Expr) -> Expr) -> Expr := rs(e, f, type)(
  mapped(Within(e, type), f)        = Within(f(e), type),
  children(e) == [] -> mapped(e, _) = e,
  mapped(e, f)                      = term::map_args(e, f),
);

lowered := proc(whole: Expr): Expr (
  let is_choice := rules::memo(rs(a, b, parts, e)(
    If(_, a, b)    = is_choice(a) | is_choice(b),
    Pick(_, parts) = list::any(parts, proc(part)(is_choice(part))),
    e              = e is OneOf(_) | e is AnyOf(_),
  ));
  let visit := rules::memo(rs(a, b, p, parts, type, e)(
    Among(a, OneOf(parts))                 = any([visit(Among(a, part)) for part in parts]),
    Among(a, AnyOf(type))                  = type == type_of(a) | Within(visit(a), type),
    ~is_choice(b) -> Among(a, b)           = visit(a = b),
    Among(a, If(p, b, e))                  = If(visit(p), visit(Among(a, b)), visit(Among(a, e))),
    Among(a, Pick(p, parts))               = Pick(visit(p), [visit(Among(a, part)) for part in parts]),
    is_mixed(a) & is_endless(b) -> (a = b) = by_numbers(visit(a), visit(b), type_of(a)),
    is_mixed(b) & is_endless(a) -> (a = b) = by_numbers(visit(b), visit(a), type_of(b)),
    map::has(ON_BITS, term::head(e)) & e is _(a, b) -> e =
      by_bits(ON_BITS#(term::head(e)), visit(a), visit(b), type_of(e)),
    e                                      = mapped(e, proc(part)(visit(part))),
  ));
  visit(whole)
);

is_endless := proc(e: Expr): Bool (type_of(e) is Range(_, _) & ~is_finite(type_of(e)));

is_mixed := proc(e: Expr): Bool (type_of(e) is Enum(?constants) & ~list::all(constants, is_int));

// The solver knows a constant by a number, which an integer without bounds could equal.
by_numbers := proc(mixed: Expr, other: Expr, Enum(constants): Type): Expr (
  any([(mixed = n) & (other = n) for n in constants if is_int(n)])
);

ON_BITS := {'BitAnd: proc(p, q)(p & q), 'BitOr: proc(p, q)(p | q), 'BitXor: proc(p, q)(~(p = q))};

// The type of the result is a range of whole bits, of which the highest counts as negative if the range has a sign.
by_bits := proc(operator: Function, a: Expr, b: Expr, type: Type): Expr (
  let Range(low, high) := as_range(type);
  let weights := [2^k for k in 0..math::bit_length(high) - 1] ++ (if low < 0 then [low] else []);
  let bit := proc(e, weight)(Div(e, math::abs(weight)) % 2 = 1);
  list::fold(weights, 0, proc(sum, weight)(sum + If(operator(bit(a, weight), bit(b, weight)), weight, 0)))
);

// What stands under a quantifier may have a bound variable, and stays where it is.
as_tree := proc(whole: Expr): Expr (
  let (uses, sizes, definitions) := (table::new(), table::new(), array::from_list([]));
  let count := proc(e)(
    table::put(uses, e, table::get_or(uses, e, 0) + 1);
    if table::get_or(uses, e, 0) == 1 & ~is_quantifier(e) then for part in children(e) do count(part)
  );
  let visit := rules::memo(proc(e)(
    if is_quantifier(e) | children(e) == [] then return e;
    let made := mapped(e, proc(part)(visit(part)));
    let size := 1 + list::sum([table::get_or(sizes, part, 1) for part in children(made)]);
    if size >= SMALLEST_SHARED & table::get_or(uses, e, 0) > 1 & widest(type_of(e)) is some(?type) then (
      let x := Variable(shared(array::size(definitions)), type);
      array::push(definitions, x = made);
      x
    )
    else (table::put(sizes, made, size); made)
  ));
  count(whole);
  let body := visit(whole);
  all(array::to_list(definitions) ++ [body])
);

// The type for a variable that stands for a scalar.
widest: (Type) -> Option[Type] := rs(type)(
  Range(_, _) = some(INTEGER),
  type == Bool | type == Real | type is Enum(_) -> type = some(type),
  _           = none,
);

// What can go wrong in an expression, and the refusal of a model in which it can for some values of the declared types,
// reachable or not.
//
// As in NuSMV, a fault does no harm in an arm that is not taken, or beside an operand that alone decides an `&`, `|`
// or `->`. Most expressions are `safe` by their types and shape, and only the others are put to a solver.
strict;
import "../table/cache.apl"::{cached};
import "../model/expression.apl"::{Expr, Type, Value, Variable, present, is_next};
import "../model/types.apl" as core_types;
import "../model/evaluate.apl"::{Evaluator, constant, evaluator, no_oracle, options};
import "../model/reads.apl"::{Tracker, in_order};
import "../solve/finite.apl"::{Solution};
import "errors.apl"::{Span, reject};
import "types.apl"::{SmvType, lifted, show};
import "choices.apl"::{fits};

/// What is wrong, with the expression whose value says more.
export sort Trouble =
  no_arm | zero_divisor | bad_shift(Expr, SmvType) | bad_index(Expr, Type) | no_bit(Expr) | overflow(Expr, Variable);

export sort Fault =
    safe
  // Where the condition holds, this is wrong at this place.
  | hazard(Expr, Span, Trouble)
  | either(Fault, Fault)
  | only(Expr, Fault)
  // The operands of `&`, each with its fault. One that is false and has none excuses the other.
  | conjunction(Expr, Fault, Expr, Fault);

/// The fault that there is where a condition holds.
export risk := proc(condition: Expr, span: Span, trouble: Trouble): Fault (
  if condition == false then safe else hazard(condition, span, trouble)
);

/// The fault of a value or a choice that may not belong to a type.
export unless_within := proc(e: Expr, type: Type, span: Span, trouble: Trouble): Fault (
  risk(~fits(e, type), span, trouble)
);

/// Two faults, of which the first is blamed first.
export plus: (Fault, Fault) -> Fault := rs(a, b)(plus(safe, b) = b, plus(a, safe) = a, plus(a, b) = either(a, b));

/// Several faults.
export total := proc(faults: List[Fault]): Fault (list::fold(faults, safe, plus));

/// A fault that matters only where a condition holds.
export where: (Expr, Fault) -> Fault := rs(p, fault)(
  where(_, safe)     = safe,
  where(false, _)    = safe,
  where(true, fault) = fault,
  where(p, fault)    = only(p, fault),
);

/// The fault of `p & q`, given theirs.
export of_both := proc(p: Expr, first: Fault, q: Expr, second: Fault): Fault (
  if first == safe & second == safe then safe else conjunction(p, first, q, second)
);

/// The fault of a condition whose outermost conjuncts do not excuse each other.
export of_each := proc(whole: Expr, fault: Fault): Fault (
  if fault == safe then return safe;
  let apart := rules::memo(rs(p, q, first, second, other)(
    (p & q, conjunction(p, first, q, second)) = plus(apart(p, first), apart(q, second)),
    (_, other) = other,
  ));
  apart(whole, fault)
);

/// `solved` is a table of the faults' conditions and of the answers of `solve`. `type_of` gives the type of a variable.
export sort Inspector = {solve: (Expr) -> Solution, solved: Handle, tracker: Tracker, type_of: (Variable) -> SmvType};

/// Where a fault does harm. `solved` is an inspector's.
export harm := proc(solved: Handle, fault: Fault): Expr (cached(solved, fault, proc()(case fault of (
  safe                        = false,
  hazard(?p, _, _)            = p,
  either(?a, ?b)              = harm(solved, a) | harm(solved, b),
  only(?p, ?inner)            = p & harm(solved, inner),
  conjunction(?p, ?a, ?q, ?b) = harm(solved, a) & (harm(solved, b) | q) | harm(solved, b) & p,
))));

/// Whether a fault does harm whatever the state, as far as computing with constants shows.
export is_certain := proc(fault: Fault): Bool (fault != safe & constant(harm(table::new(), fault)) == some(true));

/// Refuses the model if a fault can do harm. `narrowed(evaluator, span, trouble)` says where to point.
export inspect := proc(inspector: Inspector, fault: Fault, narrowed: (Evaluator, Span, Trouble) -> Span)(
  if fault == safe then return ();
  let (solved, read) := (inspector#solved, table::new());
  let condition := harm(solved, fault);
  let answer := cached(solved, some(condition), proc()(inspector#solve(condition)));
  if (if answer is Sat(?inner) then inner else answer) is Unknown(?why) then (
    let hazard(_, span, _) := culprit(fault, proc(part)(part != safe));
    reject(span, "it cannot be shown that nothing goes wrong here", [why])
  );
  if answer is Sat(?witness) then (
    let value := evaluator(proc(x)(
      let Variable(_, type) := x;
      cached(read, x, proc()(map::get_or(witness, x, core_types::default(type))))
    ), no_oracle);
    let hazard(_, span, trouble) := culprit(fault, proc(part)(value(harm(solved, part))));
    let (message, advice) := worded(trouble, value);
    let equations := [
      (if is_next(x) then "next(\(name))" else name) ++ " = " ++ show(lifted(inspector#type_of(present(x)), value(x)))
      for x in in_order(inspector#tracker, table::keys(read)) if present(x) is Variable(?name, _)
    ];
    let when := "this happens when \(string::join(equations, ", ")); it counts even if never reached";
    reject(narrowed(value, span, trouble), message, (if equations == [] then [] else [when]) ++ advice)
  )
);

culprit := proc(fault: Fault, does_harm: (Fault) -> Bool): Fault (
  does_harm(fault);
  case fault of (
    either(?a, ?b)            = culprit(if does_harm(a) then a else b, does_harm),
    conjunction(_, ?a, _, ?b) = culprit(if does_harm(a) then a else b, does_harm),
    only(_, ?inner)           = culprit(inner, does_harm),
    _                         = fault,
  )
);

// The message for a trouble, and what to do about it.
worded: (Trouble, Evaluator) -> (String, List[String]) := rs(value, e, type, name)(
  worded(no_arm, _)                 = ("no arm of this `case` applies", ["end it with an arm such as `TRUE : ...;`"]),
  worded(zero_divisor, _)           = ("division by zero", []),
  worded(bad_shift(e, type), value) = ("this word cannot be shifted by " ++ show(lifted(type, value(e))), []),
  worded(bad_index(e, type), value) = ("the index \(value(e)) is outside \(written(type))", []),
  worded(no_bit(e), value) = ("\(stray(value, e, Range(0, 1))) is used as a boolean, but only 0 and 1 can be", []),
  worded(overflow(e, Variable(name, type)), value) =
    ("`\(name)` can be given the value \(stray(value, e, type)), which is not in \(written(type))", []),
);

written: (Type) -> String := rs(low, high, values)(
  Range(low, high) = "\(low)..\(high)",
  Enum(values)     = "{" ++ string::join(list::map(values, show), ", ") ++ "}",
  _                = "its type",
);

// A value that a choice offers and a type lacks. Of a range, only as many members are tried as it takes.
stray := proc(value: Evaluator, choice: Expr, type: Type): Value (
  let samples := rs(low, high, v)(
    type is Range(_, _) -> AnyOf(Range(low, high)) = [low, high],
    AnyOf(Range(low, high)) = list::range(low, math::min(high, low + core_types::size(type))),
    v                       = [v],
  );
  [v for option in options(value, choice) for v in samples(option) if ~core_types::contains(type, v)]#(0)
);

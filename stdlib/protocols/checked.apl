// A specification after its names have been resolved and its types checked.
strict;
import "../model/expression.apl"::{Expr, Type, Variable};
import "../model/types.apl" as types;
import "../model/typing.apl" as typing;
import "../model/formula.apl" as formula;

/// An expression as it is written, with constants and definitions expanded. Unlike an `Expr`, it may be undefined.
export sort Checked =
    Expr | `Read`(Attribute, List[Checked]) | `Old`(Checked) | List[Checked] | (Checked, ..)
  | ~Checked | (Checked & Checked) | (Checked | Checked) | (Checked -> Checked) | (Checked <-> Checked)
  | `Forall`(Variable, Checked) | `Exists`(Variable, Checked) | `If`(Checked, Checked, Checked)
  | (Checked = Checked) | (Checked != Checked)
  | (Checked < Checked) | (Checked <= Checked) | (Checked > Checked) | (Checked >= Checked)
  | -Checked | Checked + Checked | Checked - Checked | Checked * Checked | Checked / Checked | Checked % Checked
  | `Div`(Checked, Checked) | Checked ^ Checked
  | `Concat`(Checked, Checked) | `Head`(Checked, Checked) | `Tail`(Checked) | `Length`(Checked);

/// The name of an attribute, or that of an agent, how many indices the agent has, and the name of one of its own.
export sort Path = Symbol | `Member`(Symbol, Int, Symbol);

/// A path, the types of its indices, and the type of its values.
export sort Attribute = `Attribute`(Path, List[Type], Type);

/// A name, indices, and the types that they should have.
export sort Agent = `Agent`(Symbol, List[Checked], List[Type]);

/// A `Note` stands only in a chart that is drawn.
export sort Event =
    `Message`(Agent, Agent, Symbol, List[Checked]) | `Action`(Agent, Symbol, List[Checked])
  | `Branch`(List[Process]) | `Note`(String);

export sort Process = List[Event];

/// The postcondition is `assignments`, each to a `Read`, and `formulas`.
export sort Protocol = {
  name: Symbol, parameters: List[Variable], key: Option[Agent], pre: Checked, process: Process,
  assignments: List[(Checked, Checked)], formulas: List[Checked],
};

/// The expressions directly inside a checked one.
export parts: (Checked) -> List[Checked] := rs(indices, e)(Read(_, indices) = indices, e = formula::children(e));

/// The type of a checked expression.
export type_of: (Checked) -> Type := rs(type, e)(
  Read(Attribute(_, _, type), _) = type,
  Old(e) = type_of(e),
  e is Variable(_, _) | formula::is_value(e) -> e = typing::type_of(e),
  is_list(e) | types::is_tuple(e) | set::has(NOT_LOGICAL, term::head(e)) -> e = result_type(e),
  _ = Bool,
);

NOT_LOGICAL := #{+, -, *, /, %, ^, Div, If, Concat, Head, Tail, Length};

// An operation has the type that it would have on variables of the types of its operands.
result_type: (Checked) -> Type := rules::memo(proc(e)(
  case term::map_args(e, proc(operand)(Variable((), type_of(operand)))) of (
    Variable(_, ?base) ^ Variable(_, ?exponent) = power_type(base, exponent),
    -?operand                                   = typing::type_of(0 - operand),
    ?other                                      = typing::type_of(other),
  )
));

power_type: (Type, Type) -> Type := rs(a, b, c, d)(
  power_type(Real, _) = Real,
  types::at_most(a, b) & types::at_most(0, c) & is_int(d) -> power_type(Range(a, b), Range(c, d)) =
    if a > 0 then Range(a^c, b^d)
    else if a == 0 then Range(0, math::max(b^d, 1))
    else Range(-(math::max(-a, b)^d), math::max(-a, b)^d),
  power_type(_, _) = types::INTEGER,
);

/// An event with `f` applied to its lists of indices and of arguments.
export event_with: (Any, Function) -> Any := rs(f, name, indices, wanted, event)(
  event_with(Agent(name, indices, wanted), f) = Agent(name, f(indices), wanted),
  is_list(event) -> event_with(event, f)      = f(event),
  event_with(event, f)                        = term::map_args(event, proc(part)(event_with(part, f))),
);

test "types of what only a checked expression has" (
  let digit := Read(Attribute('digit, [], Range(-3, 9)), []);
  assert(type_of(-Old(digit)) == Range(-9, 3) & type_of(digit ^ 2) == Range(-81, 81) & type_of(digit > 1) == Bool);
);

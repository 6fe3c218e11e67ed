// A specification after its names have been resolved and its types checked.
strict;
import "../model/expression.apl"::{Bound, Expr, Type, Variable};
import "../model/types.apl" as types;
import "../model/typing.apl" as typing;
import "../model/formula.apl" as formula;
import "datatypes.apl"::{Constant, DataType, element, join, size};
import "data.apl"::{DataName};

/// An expression as it is written, with constants and definitions expanded. Unlike an `Expr`, it may be undefined.
export sort Checked =
    Expr | `Read`(Attribute, List[Checked]) | `Old`(Checked) | List[Checked] | (Checked, ..)
  | ~Checked | (Checked & Checked) | (Checked | Checked) | (Checked -> Checked) | (Checked <-> Checked)
  | `Forall`(Variable, Checked) | `Exists`(Variable, Checked) | `If`(Checked, Checked, Checked)
  | (Checked = Checked) | (Checked != Checked)
  | (Checked < Checked) | (Checked <= Checked) | (Checked > Checked) | (Checked >= Checked)
  | -Checked | Checked + Checked | Checked - Checked | Checked * Checked | Checked / Checked | Checked % Checked
  | `Div`(Checked, Checked) | Checked^Checked
  | `Concat`(Checked, Checked) | `Head`(Checked, Checked) | `Tail`(Checked) | `Length`(Checked)
  | `Least`(Checked, Checked) | `Greatest`(Checked, Checked) | `Let`(Variable, Checked, Checked)
  // A field is that of one of the listed constants.
  | `Made`(Constant, List[Checked]) | `Is`(Checked, Constant) | `Field`(Checked, List[Symbol], Symbol, DataType)
  | `Elements`(List[Checked]) | `Every`(DataType) | `In`(Checked, Checked) | `Subset`(Checked, Checked)
  | `Size`(Checked)
  | `Union`(Checked, Checked) | `Common`(Checked, Checked) | `Without`(Checked, Checked)
  | `Over`(Gathering, Variable, Checked, Checked)
  // A temporal operator, and what a pattern binds under so many of those and of `old`.
  | `Timed`(Symbol, List[Checked]) | `Held`(Int, Checked);

/// What is made of the values of a body, for the elements of a set.
export sort Gathering = conjunction | disjunction | total | union;

/// The name of an attribute, or that of an agent, how many indices the agent has, and the name of one of its own.
export sort Path = Symbol | `Member`(Symbol, Int, Symbol);

/// A path, the types of its indices, and the type of its values.
export sort Attribute = `Attribute`(Path, List[DataType], DataType);

/// A name, indices, and the types that they should have.
export sort Agent = `Agent`(Symbol, List[Checked], List[DataType]);

/// A `Note` stands only in a chart that is drawn.
export sort Event =
    `Message`(Agent, Agent, Symbol, List[Checked]) | `Action`(Agent, Symbol, List[Checked])
  | `Branch`(List[Process]) | `Note`(String);

export sort Process = List[Event];

/// An item of a postcondition. What is assigned is a `Read`.
export sort Effect =
    `Assign`(Checked, Checked) | `Require`(Checked) | `When`(Checked, List[Effect], List[Effect])
  | `ForEach`(Variable, Checked, List[Effect]) | `With`(Variable, Checked, List[Effect]);

/// A parameter that ranges over a set has the type of its elements, and `pre` begins by saying that it is one of them.
export sort Protocol = {
  name: Symbol, parameters: List[Variable], key: Option[Agent], pre: Checked, process: Process, post: List[Effect],
};

/// The expressions directly inside a checked one.
export parts: (Checked) -> List[Checked] := rs(e, operands)(
  Read(_, operands)          = operands,
  Made(_, operands)          = operands,
  Timed(_, operands)         = operands,
  Is(e, _)                   = [e],
  Field(e, _, _, _)          = [e],
  Held(_, e)                 = [e],
  Every(_)                   = [],
  e is Over(_, _, _, _) -> e = list::drop(term::args(e), 1),
  e                          = formula::children(e),
);

/// A checked expression with `f` applied to each of its `parts`.
export with_parts: (Checked, Function) -> Checked := rs(e, f, a, b, c, d)(
  with_parts(Read(a, b), f)          = Read(a, list::map(b, f)),
  with_parts(Made(a, b), f)          = Made(a, list::map(b, f)),
  with_parts(Timed(a, b), f)         = Timed(a, list::map(b, f)),
  with_parts(Is(a, b), f)            = Is(f(a), b),
  with_parts(Field(a, b, c, d), f)   = Field(f(a), b, c, d),
  with_parts(Held(a, b), f)          = Held(a, f(b)),
  with_parts(Over(a, b, c, d), f)    = Over(a, b, f(c), f(d)),
  parts(e) == [] -> with_parts(e, _) = e,
  with_parts(e, f)                   = term::map_args(e, f),
);

/// Whether `holds` is true of a checked expression or of one inside it.
export has := proc(e: Checked, holds: (Checked) -> Bool): Bool (
  holds(e) | list::any(parts(e), proc(part)(has(part, holds)))
);

/// The type of a checked expression.
export type_of: (Checked) -> DataType := rs(type, e)(
  Read(Attribute(_, _, type), _) = type,
  Variable(Typed(_, type), _)    = type,
  e is Variable(_, _) | formula::is_value(e) & term::arity(e) == 0 -> e = typing::type_of(e),
  is_list(e) | types::is_tuple(e) | set::has(NOT_LOGICAL, term::head(e)) -> e = result_type(e),
  _                              = Bool,
);

NOT_LOGICAL := #{
  +, -, *, /, %, ^, Div, If, Concat, Head, Tail, Length, Old, Held, Let, Least, Greatest, Made, Field, Elements, Every,
  Size, Union, Common, Without, Over,
};

result_type: (Checked) -> DataType := rules::memo(rs(e, a, b, type, constant)(
  Old(e)                  = type_of(e),
  Held(_, e)              = type_of(e),
  Let(_, _, e)            = type_of(e),
  Made(constant, _)       = Variant([constant]),
  Field(_, _, _, type)    = type,
  Elements(e)             = SetOf(element(type_of(e))),
  Every(type)             = SetOf(type),
  Size(e)                 = Range(0, size(element(type_of(e)))),
  Union(a, b)             = join(type_of(a), type_of(b)),
  Common(a, _)            = type_of(a),
  Without(a, _)           = type_of(a),
  If(_, a, b)             = join(type_of(a), type_of(b)),
  Least(a, b)             = extreme(math::min, type_of(a), type_of(b)),
  Greatest(a, b)          = extreme(math::max, type_of(a), type_of(b)),
  Over(total, a, _, b)    = sum_type(size(type_of(a)), type_of(b)),
  Over(_, _, _, e)        = type_of(e),
  Head(e, _)              = element(type_of(e)),
  Tail(e)                 = type_of(e),
  Length(e)               = Range(0, capacity(type_of(e))),
  Concat(a, b)            =
    List(join(element(type_of(a)), element(type_of(b))), types::plus(capacity(type_of(a)), capacity(type_of(b)))),
  is_list(e) -> e         = List(list::fold(list::map(e, type_of), Nothing, join), list::length(e)),
  types::is_tuple(e) -> e = Tuple(list::map(term::args(e), type_of)),
  e                       = arithmetic_type(e),
));

capacity: (DataType) -> Bound := rs(n)(List(_, n) = n, _ = Unbounded);

extreme: (Function, Type, Type) -> Type := rs(f, a, b, c, d)(
  types::at_most(a, b) & types::at_most(c, d) -> extreme(f, Range(a, b), Range(c, d)) = Range(f(a, c), f(b, d)),
  extreme(_, a, b) = types::join(a, b),
);

sum_type := proc(count: Bound, each: Type): Type (
  typing::type_of(Variable('count, Range(0, count)) * Variable('each, each))
);

// An operation has the type that it would have on variables of the types of its operands.
arithmetic_type := proc(e: Checked): Type (
  case term::map_args(e, proc(operand)(Variable((), type_of(operand)))) of (
    Variable(_, ?base)^Variable(_, ?exponent) = power_type(base, exponent),
    -?operand = typing::type_of(0 - operand),
    ?other    = typing::type_of(other),
  )
);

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
  assert(type_of(-Old(digit)) == Range(-9, 3) & type_of(digit^2) == Range(-81, 81) & type_of(digit > 1) == Bool);
);

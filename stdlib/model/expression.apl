// The types, values and expressions that every reader writes and every engine reads. evaluate.apl says what they mean.
strict;

/// An end of a range, a capacity or a size.
export sort Bound = Int | `Unbounded`;

/// A set of values. `Scalar` has all numbers and constants, and `Nothing` is the type of the elements of `[]`.
export sort Type =
    `Bool` | `Real` | `Range`(Bound, Bound) | `Enum`(List[Symbol | String | Int])
  | `Tuple`(List[Type]) | `List`(Type, Bound) | `Array`(Type, Type) | `Scalar` | `Nothing`;

/// A symbol or a string is a constant of an enumeration. An array is `Table(type, default, the other elements)`.
export sort Value = Number | Symbol | String | List[Value] | (Value, ..) | `Table`(Type, Value, Map[Value, Value]);

/// A name, which is any term, and a type.
export sort Variable = `Variable`(Any, Type);

/// Values for some variables.
export sort State = Map[Variable, Value];

/// Every operation is total: what a division by zero gives does not matter, because a reader says where it is a fault.
/// An expression may be a graph far smaller than its tree, so a walk over one remembers what it has seen.
export sort Expr =
    Value | Variable | List[Expr] | (Expr, ..)
  | ~Expr | (Expr & Expr) | (Expr | Expr) | `Forall`(Variable, Expr) | `Exists`(Variable, Expr)
  | (Expr = Expr) | (Expr < Expr) | (Expr <= Expr) | `Within`(Expr, Type)
  // `Div` and `%` round down. The operations on bits read integers in two's complement.
  | Expr + Expr | Expr - Expr | Expr * Expr | Expr / Expr | Expr % Expr | `Div`(Expr, Expr)
  | `BitAnd`(Expr, Expr) | `BitOr`(Expr, Expr) | `BitXor`(Expr, Expr)
  // `Pick` counts from 0. `Head` of `[]` is its second operand, which is of the type of the elements.
  | `If`(Expr, Expr, Expr) | `Pick`(Expr, List[Expr])
  | `Concat`(Expr, Expr) | `Head`(Expr, Expr) | `Tail`(Expr) | `Length`(Expr)
  | `Select`(Expr, Expr) | `Store`(Expr, Expr, Expr)
  // A choice among values stands in an assignment or on the right of `Among`, also under an `If` or a `Pick`.
  | `OneOf`(List[Expr]) | `AnyOf`(Type) | `Among`(Expr, Expr)
  // A condition that the engine `bdd` has already encoded.
  | Handle;

/// The name of a variable in the state that a step leads to.
export sort Later = `Next`(Any);

/// A variable in the state that a step leads to.
export next: (Variable) -> Variable := rs(name, type)(Variable(name, type) = Variable(Next(name), type));

/// Whether a variable is the `next` of another.
export is_next := proc(x: Variable): Bool (x is Variable(Next(_), _));

/// The variable that this one is the `next` of, or else itself.
export present: (Variable) -> Variable := rs(name, type, x)(Variable(Next(name), type) = Variable(name, type), x = x);

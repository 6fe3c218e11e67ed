//! The language as its reference describes it, with no regard for speed. It shares no code with the engine.
//!
//! Programs are trees, which `source` writes out for the engine. Each binder has its own name, so one flat map is a
//! function's environment.

mod evaluate;
mod rewrite;
mod sorts;
mod source;
mod value;

pub use evaluate::{Evaluator, Stop};
pub use sorts::{DECLARATIONS, SORTED, Sort};
pub use value::{TUPLE, Value};

use std::rc::Rc;

pub type Name = String;

pub enum Expression {
    Constant(Value),
    Name(Name),
    /// A symbol applied to arguments, or a tuple.
    Build(&'static str, Vec<Expression>),
    /// An operator, or a function of the module `math`.
    Operator(&'static str, Vec<Expression>),
    Cons(Box<[Expression; 2]>),
    Is(Box<Expression>, Pattern),
    Call(Name, Vec<Expression>),
    Block(Vec<Expression>),
    Let(Name, Box<Expression>),
    /// A `let` with an annotation.
    Annotated(Sort, Name, Box<Expression>),
    Assign(Name, Box<Expression>),
    If(Box<[Expression; 3]>),
    While(Box<[Expression; 2]>),
    For(Name, Box<[Expression; 2]>),
    Break,
    Continue,
    Return(Box<Expression>),
    Case(Box<Expression>, Vec<Rule>),
    Try(Box<Expression>, Vec<Rule>),
    Raise(Box<Expression>),
    Procedure(Rc<Procedure>),
    HasSort(Box<Expression>, Sort),
    /// `Parcel{..old, name: value}`.
    Record(Option<Box<Expression>>, Vec<(&'static str, Expression)>),
    /// `subject#name`.
    Field(Box<Expression>, &'static str),
    /// `subject#(key)`.
    Key(Box<[Expression; 2]>),
    /// A comprehension. The element of a map is a key and a value.
    Gather(Collection, Vec<Expression>, Vec<Clause>),
    /// A string with values put in, each after a `t`.
    Text(Vec<Expression>),
}

#[derive(Clone, Copy)]
pub enum Collection {
    List,
    Set,
    Map,
}

pub enum Clause {
    For(Pattern, Expression),
    If(Expression),
}

pub struct Procedure {
    pub parameters: Vec<(Pattern, Option<Sort>)>,
    pub result: Option<Sort>,
    pub body: Expression,
}

pub enum Pattern {
    Any,
    Bind(Name),
    Constant(Value),
    /// `$name`.
    ValueOf(Name),
    Application(&'static str, Vec<Pattern>),
    VariableHead(Name, Vec<Pattern>),
    Cons(Box<[Pattern; 2]>),
    /// `Parcel{name: pattern}`.
    Record(Vec<(&'static str, Pattern)>),
}

pub struct Rule {
    pub label: Option<&'static str>,
    pub condition: Option<Expression>,
    pub left: Pattern,
    pub right: Expression,
}

/// The variables that every written `rs` declares. Any other is bound by `?name`.
pub const DECLARED: [&str; 5] = ["x", "y", "z", "w", "k"];

pub use source::system_source;

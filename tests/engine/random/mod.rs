//! Seeded random programs that pass the static checks. They are loosely typed, so that most runs get far.

mod expression;
mod sorted;
mod statement;
mod term;

pub use sorted::{OPAQUE, opaque};

use crate::reference::{Expression, Name, Pattern, Procedure, Rule};
use std::rc::Rc;

/// Every symbol that is written.
pub const MARKS: &str = "a, b, c, f, g, h, p, q, s, t, up, down, raised";
/// The top-level name to which procedures add what they compute on the way, which shows the order of evaluation.
pub const TRACE: &str = "trace";

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Any,
    Integer,
    Boolean,
    List,
    /// These three occur only in programs that use sorts.
    Parcel,
    Pair,
    Chain,
    /// A variable that stands for a head of this many arguments.
    Head(usize),
}

const DATA_TYPES: [Type; 9] = [
    Type::Any,
    Type::Any,
    Type::Integer,
    Type::Integer,
    Type::Boolean,
    Type::List,
    Type::Parcel,
    Type::Pair,
    Type::Chain,
];

#[derive(Clone)]
struct Variable {
    name: Name,
    kind: Type,
    assignable: bool,
}

#[derive(Clone)]
pub struct Signature {
    pub name: Name,
    /// After the first parameter, which counts down so that recursion ends.
    pub parameters: Vec<Type>,
    result: Type,
}

/// What the code that is being made may use.
#[derive(Clone, Default)]
struct Context {
    variables: Vec<Variable>,
    functions: Vec<Signature>,
    /// The counter of the procedure around it, and the type that it returns.
    procedure: Option<(Name, Type)>,
    may_return: bool,
    in_loop: bool,
    /// Whether it may raise, and add to the trace.
    effects: bool,
}

pub struct Generator {
    state: u64,
    names: usize,
    context: Context,
    /// Whether the programs use sorts, records and the other short forms.
    pub uses_sorts: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, names: 0, context: Context::default(), uses_sorts: false }
    }

    /// SplitMix64.
    pub fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn several<T>(&mut self, count: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| make(self)).collect()
    }

    fn data_type(&mut self) -> Type {
        self.pick(&DATA_TYPES[..if self.uses_sorts { 9 } else { 6 }])
    }

    pub fn fresh_name(&mut self) -> Name {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn declare(&mut self, kind: Type, assignable: bool) -> Name {
        let name = self.fresh_name();
        self.context.variables.push(Variable { name: name.clone(), kind, assignable });
        name
    }

    fn variable(&mut self, wanted: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let fitting: Vec<Variable> = self.context.variables.iter().filter(|it| wanted(it)).cloned().collect();
        (!fitting.is_empty()).then(|| self.pick(&fitting))
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.context.clone();
        let made = inside(self);
        self.context = outside;
        made
    }

    /// From here on, the code cannot leave or change the function around it.
    fn seal(&mut self) {
        (self.context.in_loop, self.context.may_return) = (false, false);
        self.context.variables.iter_mut().for_each(|variable| variable.assignable = false);
    }

    fn signature(&mut self) -> Signature {
        let count = self.pick(&[0, 1, 1, 2, 3, 5, 9, 14]);
        let parameters = self.several(count, |this| this.data_type());
        Signature { name: self.fresh_name(), parameters, result: self.data_type() }
    }

    fn procedure(&mut self, signature: &Signature, depth: usize) -> Expression {
        self.scoped(|this| {
            this.seal();
            let counter = this.declare(Type::Integer, false);
            let others =
                signature.parameters.iter().map(|&kind| (this.taking_apart(kind, true), this.annotation(kind)));
            let parameters = [(Pattern::Bind(counter.clone()), None)].into_iter().chain(others).collect();
            let exhausted = Expression::Operator("<=", vec![Expression::Name(counter.clone()), expression::number(0)]);
            let base = this.expression(signature.result, 0);
            (this.context.procedure, this.context.may_return) = (Some((counter, signature.result)), true);
            let body = Expression::If(Box::new([exhausted, base, this.block(signature.result, depth)]));
            Expression::Procedure(Rc::new(Procedure { parameters, result: this.annotation(signature.result), body }))
        })
    }

    /// Top-level procedures that call each other. Later code may call them too.
    pub fn procedures(&mut self, count: usize, depth: usize, effects: bool) -> Vec<(Signature, Expression)> {
        let signatures = self.several(count, Self::signature);
        (self.context.functions, self.context.effects) = (signatures.clone(), effects);
        signatures.into_iter().map(|signature| (signature.clone(), self.procedure(&signature, depth))).collect()
    }

    pub fn system(&mut self) -> Vec<Rule> {
        let count = self.pick(&[2, 4, 6, 9, 14]);
        let is_general = self.one_in(3);
        let lefts = self.several(count, |this| this.left_side(is_general));
        let roots: Vec<(&str, usize)> = (lefts.iter().map(|(left, _)| left))
            .filter_map(|left| match left {
                Pattern::Application(head @ ("p" | "q"), parts) => Some((*head, parts.len())),
                _ => None,
            })
            .collect();
        let rule = |(left, variables): (Pattern, Vec<Variable>)| {
            self.scoped(|this| {
                this.context.variables = variables;
                let condition =
                    (this.one_in(3) || matches!(left, Pattern::Bind(_))).then(|| this.rule_condition(&roots, 2));
                let is_predicate = matches!(left, Pattern::Application("p" | "q", _));
                let depth = this.below(4);
                let right = this.expression(if is_predicate { Type::Boolean } else { Type::Any }, depth);
                Rule { label: this.pick(&[None, None, None, Some("up"), Some("down")]), condition, left, right }
            })
        };
        lefts.into_iter().map(rule).collect()
    }
}

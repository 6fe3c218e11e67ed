//! Expressions and conditions.

use super::term::SYMBOLS;
use super::{Generator, Signature, TRACE, Type};
use crate::reference::Expression::{self, Build, Constant, Operator};
use crate::reference::{Pattern, Rule, Value};

pub fn number(value: i64) -> Expression {
    Constant(Value::integer(value))
}

impl Generator {
    pub(super) fn expression(&mut self, kind: Type, depth: usize) -> Expression {
        let Some(inner) = depth.checked_sub(1) else { return self.leaf(kind) };
        match self.below(20) {
            0..3 => self.leaf(kind),
            3 => self.scoped(|this| {
                let test = this.scoped_test(inner, |this| this.expression(kind, inner));
                Expression::If(Box::new([test.0, test.1, this.expression(kind, inner)]))
            }),
            4 => self.case(inner, &|this| this.expression(kind, inner)),
            5 => self.block(kind, inner),
            6 if self.context.effects => self.attempt(inner, &|this| this.block(kind, inner)),
            7 if self.context.effects => self.scoped(|this| {
                let (value, name) = (this.expression(kind, inner), this.fresh_name());
                let read = || Expression::Name(name.clone());
                let longer = Expression::Cons(Box::new([read(), Expression::Name(TRACE.into())]));
                let note = Expression::Assign(TRACE.into(), Box::new(longer));
                Expression::Block(vec![Expression::Let(name.clone(), Box::new(value)), note, read()])
            }),
            8..11 if let Some(call) = self.call(kind, inner) => call,
            11..15 if self.uses_sorts => self.short_form(kind, inner),
            _ => self.operation(kind, inner),
        }
    }

    pub(super) fn leaf(&mut self, kind: Type) -> Expression {
        let fits = |other: Type| other == kind || kind == Type::Any && !matches!(other, Type::Head(_));
        match self.variable(|variable| fits(variable.kind)) {
            Some(variable) if !self.one_in(4) => Expression::Name(variable.name),
            _ if kind == Type::Any && self.one_in(2) => Build(self.pick(&["a", "b", "c"]), Vec::new()),
            _ => Constant(self.term(kind, 1)),
        }
    }

    fn operands(&mut self, count: usize, kind: Type, depth: usize) -> Vec<Expression> {
        self.several(count, |this| this.expression(kind, depth))
    }

    fn operation(&mut self, kind: Type, depth: usize) -> Expression {
        match (kind, self.below(12)) {
            (Type::Parcel | Type::Pair | Type::Chain, _) => self.construction(kind, depth),
            (Type::Integer, 0) => Operator("-", self.operands(1, kind, depth)),
            (Type::Integer, 1) => {
                let operator = self.pick(&["math::shift_left", "math::shift_right", "^"]);
                let amount =
                    if operator == "^" { self.pick(&[0, 2, 3]) } else { self.pick(&[0, 1, 2, 29, 30, 32, 70]) };
                Operator(operator, vec![self.expression(kind, depth), number(amount)])
            }
            (Type::Integer, 2 | 3) => {
                Operator(self.pick(&["math::bit_and", "math::bit_or", "math::bit_xor"]), self.operands(2, kind, depth))
            }
            (Type::Integer, 4) | (Type::Any, 0) => {
                let operator = if kind == Type::Any { "/" } else { self.pick(&["%", "math::div"]) };
                let dividend = self.expression(Type::Integer, depth);
                let divisor =
                    if self.one_in(3) { self.leaf(Type::Integer) } else { number(self.pick(&[-1, -3, 2, 7])) };
                Operator(operator, vec![dividend, divisor])
            }
            (Type::Integer, _) => Operator(self.pick(&["+", "+", "-", "*"]), self.operands(2, kind, depth)),
            (Type::Boolean, _) => self.scoped(|this| this.test(depth, &mut Self::comparison)),
            (Type::List, 0..4) => Operator("++", self.operands(2, kind, depth)),
            (Type::List, _) => {
                Expression::Cons(Box::new([self.expression(Type::Any, depth), self.expression(kind, depth)]))
            }
            (_, 1 | 2) => {
                let kind = self.data_type();
                self.operation(kind, depth)
            }
            (Type::Any, 3..6) => {
                Operator(self.pick(&["+", "+", "-", "*", ".", "++", "<", "&", "|"]), self.operands(2, kind, depth))
            }
            (_, 6..8)
                if let Some(head) = self.variable(|variable| matches!(variable.kind, Type::Head(_)))
                    && let Type::Head(arity) = head.kind =>
            {
                Expression::Call(head.name, self.operands(arity, kind, depth))
            }
            _ => {
                let (head, arity) = self.pick(&SYMBOLS);
                Build(head, self.operands(arity, kind, if arity > 3 { 0 } else { depth }))
            }
        }
    }

    pub(super) fn call(&mut self, kind: Type, depth: usize) -> Option<Expression> {
        let fits = |function: &&Signature| kind == Type::Any || function.result == kind;
        let functions: Vec<Signature> = self.context.functions.iter().filter(fits).cloned().collect();
        let function = (!functions.is_empty()).then(|| self.pick(&functions))?;
        let counter = match &self.context.procedure {
            Some((counter, _)) => Operator("-", vec![Expression::Name(counter.clone()), number(1)]),
            None => number(1),
        };
        let depth = if function.parameters.len() > 3 { 0 } else { depth };
        let others = function.parameters.iter().map(|&kind| self.expression(kind, depth));
        Some(Expression::Call(function.name, [counter].into_iter().chain(others).collect()))
    }

    pub(super) fn comparison(&mut self, depth: usize) -> Expression {
        match self.below(3) {
            0 => Operator(self.pick(&["==", "!="]), self.operands(2, Type::Any, depth)),
            _ => Operator(self.pick(&["<", "<=", ">", ">=", "==", "!="]), self.operands(2, Type::Integer, depth)),
        }
    }

    /// Connectives over `is` and over what `atom` makes. The bindings that reach rightwards stay in scope.
    pub(super) fn test(&mut self, depth: usize, atom: &mut dyn FnMut(&mut Self, usize) -> Expression) -> Expression {
        let inner = depth.saturating_sub(1);
        match self.below(10) {
            0..2 if depth > 0 => Operator("&", self.several(2, |this| this.test(inner, atom))),
            2 if depth > 0 => Operator("|", self.several(2, |this| this.scoped(|this| this.test(inner, atom)))),
            3 if depth > 0 => Operator("~", vec![self.scoped(|this| this.test(inner, atom))]),
            4..6 => {
                let kind = self.data_type();
                Expression::Is(Box::new(self.scrutinee(kind, inner)), self.pattern(kind))
            }
            6 if self.uses_sorts => self.sort_test(inner),
            _ => atom(self, inner),
        }
    }

    /// A test, and code that sees its bindings.
    pub(super) fn scoped_test<T>(&mut self, depth: usize, then: impl FnOnce(&mut Self) -> T) -> (Expression, T) {
        self.scoped(|this| (this.test(depth, &mut Self::comparison), then(this)))
    }

    /// It has no effects, since how often it runs is not promised. `predicates` are symbols that its system rewrites.
    pub(super) fn rule_condition(&mut self, predicates: &[(&'static str, usize)], depth: usize) -> Expression {
        let outside = self.context.clone();
        self.seal();
        if std::mem::take(&mut self.context.effects) {
            self.context.functions.clear();
        }
        let condition = self.test(depth, &mut |this, depth| match this.below(4) {
            0..2 if !predicates.is_empty() => {
                let (head, arity) = this.pick(predicates);
                Build(head, this.operands(arity, Type::Any, depth))
            }
            2 => {
                let operator = this.pick(&["<", ">="]);
                let left = match this.leaf(Type::Any) {
                    // The static checks take `?x < 0` for a slip.
                    Constant(Value::Variable(_)) => Build("a", Vec::new()),
                    other => other,
                };
                Operator(operator, vec![left, this.leaf(Type::Integer)])
            }
            _ => this.comparison(depth),
        });
        let bound = self.context.variables.split_off(outside.variables.len());
        self.context = outside;
        self.context.variables.extend(bound);
        condition
    }

    fn arms(&mut self, kind: Type, depth: usize, right: &dyn Fn(&mut Self) -> Expression) -> Vec<Rule> {
        let count = 1 + self.below(3);
        let mut arms = self.several(count, |this| {
            this.scoped(|this| {
                let left = this.pattern(kind);
                let condition = this.one_in(4).then(|| this.rule_condition(&[], depth.min(1)));
                Rule { label: None, condition, left, right: right(this) }
            })
        });
        if !self.one_in(8) {
            arms.push(Rule { label: None, condition: None, left: Pattern::Any, right: right(self) });
        }
        arms
    }

    pub(super) fn case(&mut self, depth: usize, right: &dyn Fn(&mut Self) -> Expression) -> Expression {
        let kind = self.data_type();
        Expression::Case(Box::new(self.scrutinee(kind, depth)), self.arms(kind, depth, right))
    }

    pub(super) fn attempt(&mut self, depth: usize, part: &dyn Fn(&mut Self) -> Expression) -> Expression {
        Expression::Try(Box::new(part(self)), self.arms(Type::Any, depth, part))
    }
}

//! Blocks, loops and the ways to leave them.

use super::expression::number;
use super::{Generator, Type};
use crate::reference::Expression::{self, Assign, Block, Build, Let, Name, Operator};
use crate::reference::{Pattern, TUPLE};

fn nothing() -> Expression {
    Build(TUPLE, Vec::new())
}

impl Generator {
    /// Statements, and then a value of this type.
    pub(super) fn block(&mut self, kind: Type, depth: usize) -> Expression {
        self.scoped(|this| {
            let count = this.below(depth + 2);
            let mut statements = this.several(count, |this| this.statement(depth));
            let tail_call = if this.one_in(3) { this.call(kind, depth.min(1)) } else { None };
            statements.push(tail_call.unwrap_or_else(|| this.expression(kind, depth)));
            Block(statements)
        })
    }

    fn statements(&mut self, depth: usize) -> Expression {
        let count = 1 + self.below(2);
        self.scoped(|this| Block(this.several(count, |this| this.statement(depth))))
    }

    fn statement(&mut self, depth: usize) -> Expression {
        let inner = depth.saturating_sub(1);
        match self.below(16) {
            0..4 if let Some(target) = self.variable(|variable| variable.assignable) => {
                Assign(target.name, Box::new(self.expression(target.kind, depth.min(2))))
            }
            4..7 if let Some(exit) = self.exit(inner) => {
                Expression::If(Box::new([self.expression(Type::Boolean, 1), exit, nothing()]))
            }
            7 if depth > 0 => {
                let (test, then) = self.scoped_test(inner, |this| this.statements(inner));
                Expression::If(Box::new([test, then, self.statements(inner)]))
            }
            8 if depth > 0 => self.case(inner, &|this| this.statements(inner)),
            9 if depth > 0 && self.context.effects => self.attempt(inner, &|this| this.statements(inner)),
            10..13 if depth > 0 => self.scoped(|this| this.repetition(inner)),
            13 if depth > 0 => {
                let signature = self.signature();
                self.context.functions.push(signature.clone());
                Let(signature.name.clone(), Box::new(self.procedure(&signature, inner)))
            }
            _ => {
                let kind = self.data_type();
                let value = self.expression(kind, depth.min(2));
                match self.annotation(kind) {
                    Some(sort) => Expression::Annotated(sort, self.declare(kind, true), Box::new(value)),
                    None => Let(self.declare(kind, true), Box::new(value)),
                }
            }
        }
    }

    fn exit(&mut self, depth: usize) -> Option<Expression> {
        match (self.below(4), self.context.procedure.clone()) {
            (0, _) if self.context.in_loop => Some(Expression::Break),
            (1, _) if self.context.in_loop => Some(Expression::Continue),
            (2, Some((_, kind))) if self.context.may_return => {
                Some(Expression::Return(Box::new(self.expression(kind, depth))))
            }
            (3, _) if self.context.effects => Some(Expression::Raise(Box::new(self.expression(Type::Any, depth)))),
            _ => None,
        }
    }

    fn repetition(&mut self, depth: usize) -> Expression {
        self.context.in_loop = false;
        let body = |this: &mut Self| {
            this.context.in_loop = true;
            this.statements(depth)
        };
        let (start, test, advance) = match self.below(4) {
            0 => {
                let list = self.expression(Type::List, depth);
                return Expression::For(self.declare(Type::Any, false), Box::new([list, body(self)]));
            }
            1 => {
                let (low, length) = (self.leaf(Type::Integer), number(self.pick(&[-1, 0, 2, 3])));
                let name = self.declare(Type::Integer, false);
                let range = Operator("..", vec![Name(name.clone()), Operator("+", vec![Name(name.clone()), length])]);
                let repeat = Expression::For(self.declare(Type::Integer, false), Box::new([range, body(self)]));
                return Block(vec![Let(name, Box::new(low)), repeat]);
            }
            2 => {
                let name = self.declare(Type::Integer, false);
                let test = Operator("<", vec![Name(name.clone()), number(3)]);
                let next = Operator("+", vec![Name(name.clone()), number(1)]);
                (Let(name.clone(), Box::new(number(0))), test, Assign(name, Box::new(next)))
            }
            _ => {
                let list = self.expression(Type::List, depth);
                let [name, first, rest] = [Type::List, Type::Any, Type::List].map(|kind| self.declare(kind, false));
                let pattern = Pattern::Cons(Box::new([Pattern::Bind(first), Pattern::Bind(rest.clone())]));
                let test = Expression::Is(Box::new(Name(name.clone())), pattern);
                (Let(name.clone(), Box::new(list)), test, Assign(name, Box::new(Name(rest))))
            }
        };
        Block(vec![start, Expression::While(Box::new([test, Block(vec![advance, body(self)])]))])
    }
}

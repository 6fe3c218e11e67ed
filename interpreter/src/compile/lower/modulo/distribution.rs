//! Rules that distribute over a sum, such as `a * (b + c) = a * b + a * c` and `size(b + c) = size(b) + size(c)`.
//!
//! Such a rule goes on until single operands are left, however it divides them. One at a time, a sum is rebuilt for each
//! operand. By halves, it is rebuilt a logarithmic number of times, and equal halves are worked on once.

use super::super::Lowerer;
use crate::compile::expr::{Expr, Form, Local, Pattern, Rule};
use crate::term::{deeper, sym};

impl Lowerer<'_> {
    /// The two variables, if the right side joins the rule's own case for one to that for the other, associatively.
    pub(super) fn distributed(&mut self, rule: &Rule) -> Option<[Local; 2]> {
        let mut right = &rule.right;
        while let (Form::Block, [only]) = (&right.form, &right.parts[..]) {
            right = only;
        }
        let (&(Form::Apply(head) | Form::Operator(head)), [first, second]) = (&right.form, &right.parts[..]) else {
            return None;
        };
        let associates = matches!(head, sym::PLUS | sym::TIMES | sym::AND | sym::OR | sym::JOIN)
            || self.theory()?.iter().any(|operator| operator.symbol == head && operator.associative);
        let mut differences = Vec::new();
        if !associates || !self.recurses(rule, first) || !self.mirror(first, second, &mut differences) {
            return None;
        }
        let (pair, others) = differences.split_first()?;
        others.iter().all(|other| other == pair).then_some(*pair)
    }

    /// Whether the system goes on with `expr` as it did with the left side.
    fn recurses(&mut self, rule: &Rule, expr: &Expr) -> bool {
        let left = if let Pattern::Modulo { inner, .. } = &rule.left { inner } else { &rule.left };
        match (left, &expr.form) {
            (&Pattern::Key(key, _), &(Form::Apply(head) | Form::Operator(head))) => {
                self.normalizing.system.is_some() && self.linker.store().key_of(head, expr.parts.len()) == key
            }
            _ => self.calls_itself(expr),
        }
    }

    /// Whether two expressions differ only in their variables. Adds those that differ.
    fn mirror(&self, a: &Expr, b: &Expr, differences: &mut Vec<[Local; 2]>) -> bool {
        let is_alike = match (&a.form, &b.form) {
            (&Form::Local(a), &Form::Local(b)) => {
                differences.extend((a != b).then_some([a, b]));
                true
            }
            (Form::Constant(a), Form::Constant(b)) => a.get(self.request.pool) == b.get(self.request.pool),
            (Form::Apply(a), Form::Apply(b))
            | (Form::Operator(a), Form::Operator(b))
            | (Form::Collection(a), Form::Collection(b)) => a == b,
            (Form::Global(a), Form::Global(b)) => a == b,
            (Form::Captured(a), Form::Captured(b)) => a == b,
            (Form::Call, Form::Call) | (Form::Itself, Form::Itself) | (Form::Plain { .. }, Form::Plain { .. }) => true,
            _ => false,
        };
        is_alike
            && a.parts.len() == b.parts.len()
            && deeper(|| a.parts.iter().zip(&b.parts).all(|(a, b)| self.mirror(a, b, differences)))
    }
}

//! What the operators compute.

use super::{Store, Symbol, Term, View, sym};
use crate::fault::Outcome;

impl Store {
    /// The value of an operator on these operands, or `None` if it only builds a term.
    /// This is the rule for stored terms: `==` and `!=` fold only between two numbers or two strings.
    pub fn fold(&mut self, operator: Symbol, operands: &[Term]) -> Outcome<Option<Term>> {
        let numbers = operands.iter().all(|&operand| self.is_number(operand));
        let value = match (operator, operands) {
            (sym::NOT, &[operand]) => operand.as_boolean().map(|value| Term::boolean(!value)),
            (sym::AND, &[left, right]) => left.as_boolean().map(|value| if value { right } else { left }),
            (sym::OR, &[left, right]) => left.as_boolean().map(|value| if value { left } else { right }),
            (sym::JOIN, &[left, right]) => self.join(left, right)?,
            (sym::EQUAL | sym::UNEQUAL, &[left, right]) => {
                let strings = self.as_string(left).is_some() && self.as_string(right).is_some();
                (numbers || strings).then_some(Term::boolean((left == right) == (operator == sym::EQUAL)))
            }
            _ if !numbers => None,
            (sym::MINUS, &[operand]) => self.arithmetic(operator, Term::ZERO, operand)?,
            (sym::LESS, &[left, right]) => Some(Term::boolean(self.compare_numbers(left, right).is_lt())),
            (sym::AT_MOST, &[left, right]) => Some(Term::boolean(self.compare_numbers(left, right).is_le())),
            (sym::GREATER, &[left, right]) => Some(Term::boolean(self.compare_numbers(left, right).is_gt())),
            (sym::AT_LEAST, &[left, right]) => Some(Term::boolean(self.compare_numbers(left, right).is_ge())),
            (sym::PLUS | sym::MINUS | sym::TIMES | sym::DIVIDE | sym::REMAINDER | sym::POWER, &[left, right]) => {
                self.arithmetic(operator, left, right)?
            }
            _ => None,
        };
        Ok(value)
    }

    /// The value of an operator, or the term that it builds.
    pub fn operate(&mut self, operator: Symbol, operands: &[Term]) -> Outcome {
        Ok(self.fold(operator, operands)?.unwrap_or_else(|| self.apply(operator, operands)))
    }

    /// The value of `term`'s outermost operator, if it has one that computes here.
    #[inline]
    pub fn fold_root(&mut self, term: Term) -> Outcome<Option<Term>> {
        match self.view(term) {
            View::Application(head, &[operand]) if head.computes() => self.fold(head, &[operand]),
            View::Application(head, &[left, right]) if head.computes() => self.fold(head, &[left, right]),
            _ => Ok(None),
        }
    }

    fn join(&mut self, left: Term, right: Term) -> Outcome<Option<Term>> {
        if let (Some(left), Some(right)) = (self.as_string(left), self.as_string(right)) {
            self.reserve(3 * (left.len() + right.len()))?;
            let joined = [left, right].concat();
            return Ok(Some(self.string(joined)));
        }
        let elements = if self.is_list(right) { self.as_list(left) } else { None };
        Ok(elements.map(|elements| self.prepend(&elements, right)))
    }
}

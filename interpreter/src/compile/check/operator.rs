//! Operators, which compute where their operands allow and otherwise build a term.

use super::{Checker, Wanted};
use crate::compile::sorts::{Head, SortId};
use crate::syntax::NodeId;
use crate::term::{Symbol, sym};

fn is_integer(head: &Head) -> bool {
    matches!(head, Head::Int | Head::Integer(_))
}

fn is_number(head: &Head) -> bool {
    is_integer(head) || *head == Head::Number
}

fn is_truth(head: &Head) -> bool {
    matches!(head, Head::Constructor(sym::TRUE | sym::FALSE))
}

impl Checker<'_> {
    pub(super) fn operation(&mut self, operator: Symbol, operands: &[NodeId], wanted: Wanted) -> SortId {
        if let (sym::EQUAL | sym::UNEQUAL, &[left, right]) = (operator, operands) {
            return self.comparison(left, right);
        }
        if self.is_rewritten(operator, operands.len()) {
            self.expressions(operands);
            return SortId::UNREDUCED_OR_ANY;
        }
        let is_logical = matches!(operator, sym::AND | sym::OR | sym::NOT);
        let passes_on = match operator {
            sym::JOIN => self.sorts.is_within(wanted.sort, |head| matches!(head, Head::List | Head::String)),
            _ => is_logical && wanted.sort == SortId::BOOL,
        };
        let wanted = if passes_on { wanted } else { Wanted::ANY };
        let check = |&operand: &NodeId| match operator {
            sym::AND => self.narrowing(operand, wanted),
            _ => self.expression(operand, wanted),
        };
        let sorts: Vec<SortId> = operands.iter().map(check).collect();
        let mut all = |test: fn(&Head) -> bool| sorts.iter().all(|&sort| self.sorts.is_within(sort, test));
        match operator {
            _ if is_logical && all(is_truth) => SortId::BOOL,
            sym::LESS | sym::AT_MOST | sym::GREATER | sym::AT_LEAST if all(is_number) => SortId::BOOL,
            sym::PLUS | sym::MINUS | sym::TIMES | sym::REMAINDER if all(is_integer) => self.sorts.make(Head::Int, &[]),
            _ if (sym::PLUS..=sym::POWER).contains(&operator) && all(is_number) => self.sorts.make(Head::Number, &[]),
            sym::JOIN if all(|head| *head == Head::String) || all(|head| *head == Head::List) => {
                self.sorts.join(&sorts)
            }
            _ => SortId::UNREDUCED_OR_ANY,
        }
    }

    /// `left == right`, which is worth a warning if what is written on the right can never be the value on the left.
    fn comparison(&mut self, left: NodeId, right: NodeId) -> SortId {
        let (sort, _) = (self.argument(left, Wanted::ANY), self.argument(right, Wanted::ANY));
        self.note_test(left);
        let is_known = !self.sorts.is_unknown(sort) && !self.is_unreduced(sort) && !self.is_written_out(left);
        if is_known && self.is_written_out(right) && self.module().uses_sorts {
            let (applied, outline) =
                (self.as_application(right).map(|(name, parts)| (name, parts.len())), self.outline(right));
            let may_be_equal = match applied {
                Some((name, arity)) => {
                    self.is_rewritten(name, arity) || self.sorts.arguments(sort, name, arity).is_some()
                }
                None => self.sorts.overlap(outline, sort),
            };
            if !may_be_equal {
                self.never_equal(right, sort, applied);
            }
        }
        SortId::BOOL
    }
}

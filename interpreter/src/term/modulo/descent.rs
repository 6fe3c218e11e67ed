//! Lays a canonical term out for `normalize`, which goes through it from the leaves up.
//!
//! A subterm with no symbol that the system rewrites is *sealed* as `%bag(t)`, and is not entered. The copies of an operand
//! are nested as equal halves, which are normalised once.

use super::{Entry, Operator, Theory};
use crate::fault::Outcome;
use crate::term::{Store, Term, View, sym};

/// Whether a system may rewrite a term with this key at its root.
pub trait Rewrites: Fn(u32) -> bool {}

impl<F: Fn(u32) -> bool> Rewrites for F {}

impl Store {
    pub fn laid_out(&mut self, theory: &Theory, rewrites: &impl Rewrites, term: Term) -> Outcome {
        let layout = self.layout(theory, rewrites, term)?;
        Ok(if layout == Term::ABSENT { self.sealed(term) } else { layout })
    }

    pub fn sealed(&mut self, term: Term) -> Term {
        if term.is_node() { self.apply(sym::BAG, &[term]) } else { term }
    }

    /// Whether an operator that computes may do so on this operand.
    pub(super) fn is_value(&self, term: Term) -> bool {
        term.as_boolean().is_some() || !matches!(self.view(term), View::Symbol(_) | View::Application(..))
    }

    /// `ABSENT` if the term is plainly normal.
    fn layout(&mut self, theory: &Theory, rewrites: &impl Rewrites, term: Term) -> Outcome {
        let is_rewritten = rewrites(self.key(term));
        let is_active = match self.view(term) {
            View::Map | View::Set => return self.plain(theory, term),
            View::Application(sym::BAG, _) => true,
            View::Application(head, parts) if head.computes() => {
                is_rewritten || parts.iter().any(|&part| self.is_value(part))
            }
            View::Application(..) | View::Cons(..) => is_rewritten,
            _ => return Ok(if is_rewritten { term } else { Term::ABSENT }),
        };
        if !is_active && self.children(term).iter().all(|&part| !part.is_node() && !rewrites(part.0)) {
            return Ok(Term::ABSENT);
        }
        self.remembered(theory.as_ptr() as usize + 2, term, |store| {
            if let Some(operator) =
                theory.iter().find(|operator| operator.is_multiset() && store.is_sum(operator, term))
            {
                return store
                    .with_entries(|store, entries| store.sum_layout(theory, rewrites, operator, term, entries));
            }
            let mut is_normal = !is_active;
            for index in 0..store.children(term).len() {
                is_normal = is_normal && store.layout(theory, rewrites, store.children(term)[index])? == Term::ABSENT;
            }
            if is_normal {
                Ok(Term::ABSENT)
            } else {
                store.map_parts(term, |store, part| store.laid_out(theory, rewrites, part))
            }
        })
    }

    /// If no rule has the operator at its root, the operands that are normal stay together as one.
    fn sum_layout(
        &mut self,
        theory: &Theory,
        rewrites: &impl Rewrites,
        operator: &Operator,
        sum: Term,
        normal: &mut Vec<Entry>,
    ) -> Outcome {
        let (is_rewritten, mut others, mut kept) = (rewrites(operator.header.0), Vec::new(), 0);
        self.push_entries(operator, sum, normal);
        for index in 0..normal.len() {
            let (operand, count) = normal[index];
            if is_rewritten
                || operator.symbol.computes() && self.is_value(operand)
                || self.layout(theory, rewrites, operand)? != Term::ABSENT
            {
                let operand = self.laid_out(theory, rewrites, operand)?;
                others.push((self.doubled(operator, operand, count), 1));
            } else {
                (normal[kept], kept) = ((operand, count), kept + 1);
            }
        }
        if others.is_empty() {
            return Ok(Term::ABSENT);
        }
        let (others, normal) = (self.chain_of(operator, &others), self.sum_of(operator, &normal[..kept])?);
        let normal = self.sealed(normal);
        Ok(self.extend(operator, normal, others))
    }

    fn doubled(&mut self, operator: &Operator, operand: Term, count: u32) -> Term {
        if count == 1 {
            return operand;
        }
        let half = self.doubled(operator, operand, count / 2);
        let even = self.extend(operator, half, half);
        if count.is_multiple_of(2) { even } else { self.extend(operator, even, operand) }
    }
}

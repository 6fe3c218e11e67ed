//! Quick answers about small terms. To look at a few dozen nodes costs less than to remember what was seen, and the
//! states of a search are seldom seen twice. Each test gives `false` once its budget of nodes is spent.

use super::bag::LONGEST_CHAIN;
use super::descent::Rewrites;
use super::{Operator, Theory, operator_of};
use crate::term::heap::shape;
use crate::term::{Header, Store, Term, sym};
use std::cell::Cell;

pub(super) const GLANCE: u32 = 160;

/// Sums that were lately found to be canonical by some laws, which the systems of one search have in common.
pub(super) struct Passed {
    laws: Vec<Operator>,
    /// Only the entries with this number count.
    epoch: u64,
    entries: Box<[Cell<(u64, Term)>]>,
}

const PASSED_BITS: u32 = 10;

impl Default for Passed {
    fn default() -> Self {
        Self { laws: Vec::new(), epoch: 1, entries: vec![Cell::new((0, Term::ABSENT)); 1 << PASSED_BITS].into() }
    }
}

impl Passed {
    pub fn clear(&mut self) {
        self.epoch += 1;
    }

    #[inline]
    pub fn turn_to(&mut self, theory: &Theory) {
        if self.laws != theory {
            theory.clone_into(&mut self.laws);
            self.clear();
        }
    }

    #[inline(always)]
    fn slot(&self, sum: Term) -> &Cell<(u64, Term)> {
        &self.entries[(sum.0.wrapping_mul(0x9E37_79B1) >> (32 - PASSED_BITS)) as usize]
    }
}

#[inline(always)]
fn spend(budget: &mut u32) -> bool {
    *budget = budget.saturating_sub(1);
    *budget > 0
}

impl Store {
    #[inline(always)]
    pub(super) fn looks_canonical(&self, theory: &Theory, term: Term, budget: &mut u32) -> bool {
        !term.is_node() || self.node_looks_canonical(theory, term, budget)
    }

    fn node_looks_canonical(&self, theory: &Theory, term: Term, budget: &mut u32) -> bool {
        let header = Header(self.key(term));
        spend(budget)
            && match operator_of(theory, header.0) {
                Some(operator) => {
                    let (slot, entry) = (self.workspace.passed.slot(term), (self.workspace.passed.epoch, term));
                    let passes = slot.get() == entry || self.chain_looks_canonical(theory, operator, term, budget);
                    if passes {
                        slot.set(entry);
                    }
                    passes
                }
                None if header.shape() >= shape::FIRST_APPLICATION || header == Header::CONS => {
                    header == theory[0].tree
                        || self.children(term).iter().all(|&child| self.looks_canonical(theory, child, budget))
                }
                None => self.children(term).iter().all(|child| !child.is_node()),
            }
    }

    fn chain_looks_canonical(&self, theory: &Theory, operator: &Operator, mut chain: Term, budget: &mut u32) -> bool {
        if !operator.is_multiset() && !operator.is_sequence() {
            return false;
        }
        let mut outer = Term::ABSENT;
        for _ in 0..LONGEST_CHAIN {
            let (inner, operand) = self.split(operator, chain).unwrap_or((Term::ABSENT, chain));
            let is_ordered = !operator.commutative
                || outer == Term::ABSENT
                || if operand == outer {
                    !operator.idempotent
                } else {
                    self.compare(operand, outer).is_lt() == operator.leftward
                };
            let is_single = Some(operand) != operator.unit && !self.is_sum(operator, operand);
            if !(is_ordered && is_single && spend(budget) && self.looks_canonical(theory, operand, budget)) {
                return false;
            }
            if inner == Term::ABSENT {
                return true;
            }
            (chain, outer) = (inner, operand);
        }
        false
    }

    /// Whether no rule and no operator can change anything in a term.
    pub fn looks_inert(&self, rewrites: &impl Rewrites, term: Term) -> bool {
        self.is_inert(rewrites, term, &mut { GLANCE })
    }

    fn is_inert(&self, rewrites: &impl Rewrites, term: Term, budget: &mut u32) -> bool {
        let key = self.key(term);
        if rewrites(key) || !spend(budget) {
            return false;
        }
        if !term.is_node() {
            return true;
        }
        let parts = self.children(term);
        let is_passive = match self.signature(Header(key)) {
            Some((head, _)) if head.computes() => !parts.iter().any(|&part| self.is_value(part)),
            Some((head, _)) => head != sym::BAG,
            None => key == Header::CONS.0 || Header(key).shape() <= shape::RATIO,
        };
        is_passive
            && parts.iter().all(|&part| match part.is_node() {
                true => self.is_inert(rewrites, part, budget),
                false => !rewrites(part.0),
            })
    }
}

//! Noticing that a walk over a term as a tree keeps meeting the same subterms.

use super::heap::shape;
use super::{Store, Term, sym};
use rustc_hash::FxHashSet;

/// A walk as short as this is not looked at.
const SHORT_WALK: usize = 256;
const STRIDE: usize = 8;

/// Samples the nodes of a walk. At the latest it is convinced after `2 * STRIDE` visits for each distinct node.
#[derive(Default)]
pub struct Repeats {
    visits: usize,
    sampled: FxHashSet<u32>,
    repeated: usize,
}

impl Repeats {
    /// Counts a visit to the node that `name` tells from the others.
    #[inline]
    pub fn visit(&mut self, name: impl FnOnce() -> u32) {
        self.visits += 1;
        if self.visits > SHORT_WALK && self.visits.is_multiple_of(STRIDE) {
            self.repeated += usize::from(!self.sampled.insert(name()));
        }
    }

    /// Whether most visits are to nodes met before.
    #[inline]
    pub fn are_many(&self) -> bool {
        self.repeated > self.sampled.len()
    }
}

impl Store {
    /// Whether the term as a tree is several times as large as its distinct subterms. What `modulo` sealed is a leaf.
    pub fn is_repetitive(&self, mut term: Term) -> bool {
        if self.visits_left(term, SHORT_WALK).is_some() {
            return false;
        }
        let (mut repeats, mut pending) = (Repeats::default(), Vec::new());
        while !repeats.are_many() {
            repeats.visit(|| term.0);
            let is_leaf = matches!(self.shape(term), Some(shape::CLOSURE | shape::MEMBER))
                || matches!(self.arguments_of(term, sym::BAG), Some([_]));
            let parts = if is_leaf { &[] } else { self.children(term) };
            let mut nodes = parts.iter().copied().filter(|part| part.is_node());
            let Some(next) = nodes.next().or_else(|| pending.pop()) else { return false };
            pending.extend(nodes);
            term = next;
        }
        true
    }

    /// Most terms are small, and this walk allocates nothing.
    fn visits_left(&self, node: Term, most: usize) -> Option<usize> {
        let mut nodes = self.children(node).iter().filter(|part| part.is_node());
        nodes.try_fold(most.checked_sub(1)?, |left, &part| self.visits_left(part, left))
    }
}

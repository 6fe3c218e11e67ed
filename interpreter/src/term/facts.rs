//! Answers about nodes that are remembered for as long as the nodes live, and do not keep them alive.

use super::heap::shape;
use super::{Store, Term};
use rustc_hash::FxHashMap;

type Answers = FxHashMap<(Term, u32), bool>;

/// By generation, so that a young collection takes no time for the old ones.
#[derive(Default)]
pub(super) struct Facts {
    young: Answers,
    old: Answers,
}

impl Facts {
    /// Follows a collection. `moved` gives the new place of a node that is still alive.
    pub fn follow(&mut self, full: bool, moved: impl Fn(Term) -> Option<Term>) {
        let old = if full { std::mem::take(&mut self.old) } else { Answers::default() };
        let all = old.into_iter().chain(self.young.drain());
        self.old.extend(all.filter_map(|((node, question), answer)| Some(((moved(node)?, question), answer))));
    }

    pub fn bytes(&self) -> usize {
        13 * (self.young.capacity() + self.old.capacity())
    }
}

impl Store {
    /// The answer to the question with this number, if it was remembered for the node.
    #[inline]
    pub fn fact(&self, node: Term, question: u32) -> Option<bool> {
        let answers = if node.0 >= self.heap.young { &self.facts.young } else { &self.facts.old };
        answers.get(&(node, question)).copied()
    }

    pub fn remember(&mut self, node: Term, question: u32, answer: bool) {
        let answers = if node.0 >= self.heap.young { &mut self.facts.young } else { &mut self.facts.old };
        answers.insert((node, question), answer);
    }

    /// A map or a set is a tree of nodes that its versions share. Gives the key and the value if this is a leaf of one.
    pub fn as_entry(&self, node: Term) -> Option<(Term, Term)> {
        match *self.children(node) {
            [key, value] if self.shape(node) == Some(shape::ENTRY) => Some((key, value)),
            _ => None,
        }
    }
}

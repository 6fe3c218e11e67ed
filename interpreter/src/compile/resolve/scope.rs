//! The bindings that are visible at a point of a function.

use super::Binding;
use crate::term::Term;
use rustc_hash::FxHashMap;

/// A stack of bindings, with an index so that a look-up does not depend on how many there are.
#[derive(Default)]
pub(super) struct Scope {
    /// Innermost last, each with the position of the binding that it hides.
    bindings: Vec<(Binding, Option<usize>)>,
    innermost: FxHashMap<Term, usize>,
}

impl Scope {
    pub fn len(&self) -> usize {
        self.bindings.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().map(|(binding, _)| binding)
    }

    /// The innermost binding of a spelling, and its position.
    pub fn find(&self, spelling: Term) -> Option<(usize, &Binding)> {
        self.innermost.get(&spelling).map(|&position| (position, &self.bindings[position].0))
    }

    pub fn push(&mut self, binding: Binding) {
        let hidden = self.innermost.insert(binding.spelling, self.bindings.len());
        self.bindings.push((binding, hidden));
    }

    /// Removes the bindings from a position on, and gives them in their order.
    pub fn split_off(&mut self, position: usize) -> Vec<Binding> {
        let removed = self.bindings.split_off(position);
        for (binding, hidden) in removed.iter().rev() {
            match *hidden {
                Some(earlier) => self.innermost.insert(binding.spelling, earlier),
                None => self.innermost.remove(&binding.spelling),
            };
        }
        removed.into_iter().map(|(binding, _)| binding).collect()
    }

    /// Makes a spelling mean nothing here.
    pub fn hide(&mut self, spelling: Term) {
        self.innermost.remove(&spelling);
    }
}

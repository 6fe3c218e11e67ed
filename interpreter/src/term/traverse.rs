//! Walks over terms that use no machine stack and visit a shared subterm once.

use super::heap::PAYLOAD;
use super::{Header, Store, Term, View, sym};
use crate::fault::Outcome;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

impl Store {
    /// The subterms one level down: arguments, a list's first element and rest, a set's elements, or a map's keys
    /// and values in turn.
    #[inline]
    pub fn parts(&self, term: Term) -> Cow<'_, [Term]> {
        match self.view(term) {
            View::Application(_, arguments) => Cow::Borrowed(arguments),
            View::Cons(..) => Cow::Borrowed(self.children(term)),
            View::Map => self.map_entries(term).into_iter().flat_map(|(key, value)| [key, value]).collect(),
            View::Set => Cow::Owned(self.map_keys(term)),
            _ => Cow::Borrowed(&[]),
        }
    }

    /// `term` with as many other parts.
    pub fn with_parts(&mut self, term: Term, parts: &[Term]) -> Term {
        match self.view(term) {
            View::Application(..) | View::Cons(..) if self.children(term) != parts => {
                self.node(Header(self.key(term)), parts)
            }
            View::Map => self.compose(sym::MAP, parts),
            View::Set => self.set(parts),
            _ => term,
        }
    }

    /// Goes down through at most `most` applications with this key, which have one argument. Also says how many.
    pub fn descend(&self, mut term: Term, key: u32, most: usize) -> (Term, usize) {
        let mut count = 0;
        while count < most && term.is_node() && self.heap.word(term.0) == key {
            (term, count) = (Term(self.heap.word(term.0 + PAYLOAD)), count + 1);
        }
        (term, count)
    }

    /// The distinct subterms, each before its parts, from left to right.
    pub fn subterms(&self, term: Term) -> impl Iterator<Item = Term> {
        let (mut pending, mut seen) = (vec![term], FxHashSet::default());
        std::iter::from_fn(move || {
            let next = std::iter::from_fn(|| pending.pop()).find(|&term| seen.insert(term))?;
            pending.extend(self.parts(next).iter().rev());
            Some(next)
        })
    }

    /// The variables, in the order of their first occurrence.
    pub fn variables(&self, term: Term) -> Vec<Term> {
        self.subterms(term).filter(|term| term.as_variable().is_some()).collect()
    }

    /// Computes a value for each distinct subterm from the values of its parts, and gives that of `term`.
    pub fn summarise<T: Clone>(
        &mut self,
        term: Term,
        mut combine: impl FnMut(&mut Store, Term, &[T]) -> Outcome<T>,
    ) -> Outcome<T> {
        let mut known: FxHashMap<Term, T> = FxHashMap::default();
        let mut values: Vec<T> = Vec::new();
        // A term is met twice: without a position, and then with the position in `values` where its parts start.
        let mut pending: Vec<(Term, Option<u32>)> = vec![(term, None)];
        while let Some((term, start)) = pending.pop() {
            let value = match start {
                None if !term.is_node() => combine(self, term, &[])?,
                None if known.contains_key(&term) => known[&term].clone(),
                None => {
                    pending.push((term, Some(values.len() as u32)));
                    pending.extend(self.parts(term).iter().rev().map(|&part| (part, None)));
                    continue;
                }
                Some(start) => {
                    let value = combine(self, term, &values[start as usize..])?;
                    values.truncate(start as usize);
                    known.insert(term, value.clone());
                    value
                }
            };
            values.push(value);
        }
        Ok(values.swap_remove(0))
    }

    /// Rebuilds `term` from the leaves up, passing each subterm through `change` after its parts.
    pub fn transform(&mut self, term: Term, mut change: impl FnMut(&mut Store, Term) -> Outcome) -> Outcome {
        self.summarise(term, |store, term, parts: &[Term]| {
            let rebuilt = store.with_parts(term, parts);
            change(store, rebuilt)
        })
    }
}

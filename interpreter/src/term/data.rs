//! Strings, lists, tuples and options.

use super::heap::{Header, shape};
use super::{Store, Symbol, Term, View, sym};

impl Store {
    /// A string. Strings hold bytes, normally UTF-8, so that a file in another encoding survives an edit.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> Term {
        self.raw(shape::STRING, text.as_ref())
    }

    pub fn as_string(&self, term: Term) -> Option<&[u8]> {
        (self.shape(term) == Some(shape::STRING)).then(|| self.heap.raw_bytes(term.0))
    }

    pub(super) fn raw(&mut self, shape: u32, bytes: &[u8]) -> Term {
        let word = |chunk: &[u8]| Term(u32::from_ne_bytes(std::array::from_fn(|i| chunk.get(i).copied().unwrap_or(0))));
        let payload: Vec<Term> = std::iter::once(Term(bytes.len() as u32)).chain(bytes.chunks(4).map(word)).collect();
        self.hashed_any(Header::new(shape, 0), &payload, 0)
    }

    #[inline]
    pub fn cons(&mut self, first: Term, rest: Term) -> Term {
        self.node(Header::CONS, &[first, rest])
    }

    #[inline]
    pub fn as_cons(&self, term: Term) -> Option<(Term, Term)> {
        let &[first, rest] = (self.key(term) == Header::CONS.0).then(|| self.heap.payload(term.0, 2))? else {
            return None;
        };
        Some((first, rest))
    }

    pub fn is_list(&self, term: Term) -> bool {
        term == Term::NIL || self.key(term) == Header::CONS.0
    }

    pub fn list(&mut self, elements: &[Term]) -> Term {
        self.prepend(elements, Term::NIL)
    }

    /// `[elements, ..rest]`.
    pub fn prepend(&mut self, elements: &[Term], rest: Term) -> Term {
        elements.iter().rev().fold(rest, |list, &element| self.cons(element, list))
    }

    /// The elements of a list, and what follows them: `[]`, unless the list is open, as `[a, ..?rest]` is.
    pub fn open_list(&self, mut list: Term) -> (Vec<Term>, Term) {
        let mut elements = Vec::new();
        while let Some((first, rest)) = self.as_cons(list) {
            elements.push(first);
            list = rest;
        }
        (elements, list)
    }

    /// The elements of a list that ends in `[]`.
    pub fn as_list(&self, list: Term) -> Option<Vec<Term>> {
        let (elements, rest) = self.open_list(list);
        (rest == Term::NIL).then_some(elements)
    }

    pub fn tuple(&mut self, elements: &[Term]) -> Term {
        self.apply(sym::TUPLE, elements)
    }

    pub fn as_pair(&self, term: Term) -> Option<(Term, Term)> {
        match self.view(term) {
            View::Application(sym::TUPLE, &[first, second]) => Some((first, second)),
            _ => None,
        }
    }

    /// What the brackets or the symbol `head` make of these parts. A map's parts are its keys and values in turn.
    pub fn compose(&mut self, head: Symbol, parts: &[Term]) -> Term {
        match (head, parts) {
            (sym::LIST, _) => self.list(parts),
            (sym::OPEN_LIST, [elements @ .., rest]) => self.prepend(elements, *rest),
            (sym::MAP, _) => self.map(&parts.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect::<Vec<_>>()),
            (sym::SET, _) => self.set(parts),
            _ => self.apply(head, parts),
        }
    }

    /// `some(value)` or `none`.
    pub fn option(&mut self, value: Option<Term>) -> Term {
        value.map_or(Term::NONE, |value| self.apply(sym::SOME, &[value]))
    }
}

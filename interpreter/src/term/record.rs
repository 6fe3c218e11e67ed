//! The flat form of a map: one node of keys and values in turn, in the order of the keys' numbers.
//!
//! A map has this form exactly if it has from 1 to `MOST_FIELDS` entries and all its keys are symbols, so equal maps
//! are still one term. Since the node holds its keys, a guess at the place of a field is checked by one comparison,
//! and a program that makes ever new sets of keys leaves nothing behind.

use super::heap::{Header, shape};
use super::{Store, Term};

pub const MOST_FIELDS: usize = (Header::LARGE - 1) / 2;

impl Header {
    pub const fn record(fields: usize) -> Header {
        Header::new(shape::RECORD, 2 * fields)
    }
}

/// The entries of a flat map that is being made.
pub(super) struct Draft {
    entries: [[Term; 2]; MOST_FIELDS],
    count: usize,
}

impl Draft {
    #[inline]
    pub fn new(start: &[[Term; 2]]) -> Self {
        let mut draft = Self { entries: [[Term::ZERO; 2]; MOST_FIELDS], count: start.len() };
        draft.entries[..start.len()].copy_from_slice(start);
        draft
    }

    /// Says whether the map can stay flat. If not, nothing is changed.
    #[inline]
    pub fn put(&mut self, key: Term, value: Term) -> bool {
        let index = self.entries[..self.count].iter().position(|entry| entry[0].0 >= key.0).unwrap_or(self.count);
        if index == self.count || self.entries[index][0] != key {
            if self.count == MOST_FIELDS || key.as_symbol().is_none() {
                return false;
            }
            self.entries.copy_within(index..self.count, index + 1);
            self.count += 1;
        }
        self.entries[index] = [key, value];
        true
    }

    #[inline]
    pub fn finish(&self, store: &mut Store) -> Term {
        match self.count {
            0 => store.empty_map(),
            count => store.node(Header::record(count), self.entries[..count].as_flattened()),
        }
    }
}

impl Store {
    /// The keys and values of a map that is flat.
    #[inline]
    pub fn as_record(&self, term: Term) -> Option<&[[Term; 2]]> {
        let header = Header(self.key(term));
        (term.is_node() && header.shape() == shape::RECORD)
            .then(|| self.heap.payload(term.0, header.size()).as_chunks().0)
    }
}

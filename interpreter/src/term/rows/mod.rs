//! Rows: terms of one shape, packed as bytes outside the heap. A row means the same in every engine.
//!
//! Rows are written at the end and read from the front. If all the fields of the shape are small numbers, the rows have
//! one size. Otherwise each follows its length.

mod index;
mod ledger;
mod origins;
mod shape;

pub use ledger::Ledger;
pub use shape::{Draft, Shape};

use super::Object;
use crate::fault::Outcome;
use ledger::Account;
use std::sync::Arc;

/// Rows that take more than this give their memory back when they are cleared, and grow by small steps.
const LARGE: usize = 16 << 20;

pub struct Rows {
    pub shape: Arc<Shape>,
    bytes: Vec<u8>,
    /// Where the first unread row starts.
    front: usize,
    unread: usize,
    /// Only rows that serve as a set have slots here.
    index: index::Index,
    /// How many unread rows there were at the end of each group.
    groups: Vec<usize>,
    /// The part that each row went to, if they have been dealt.
    owners: Vec<u16>,
    account: Account,
}

impl Object for Rows {
    fn noun(&self) -> &'static str {
        "rows"
    }

    /// The ledger counts them all. This much makes the collector look for dead ones.
    fn bytes(&self) -> usize {
        self.bytes.capacity().min(64 << 10)
    }
}

/// Writes a number seven bits at a time, the lowest first.
#[inline]
fn write_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
fn read_number(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= usize::from(byte & 127) << shift;
        if byte < 128 {
            return Some(number);
        }
    }
    None
}

impl Rows {
    pub fn new(shape: Shape, ledger: Arc<Ledger>) -> Self {
        Self { account: Account::new(ledger), ..Self::blank(Arc::new(shape)) }
    }

    /// Rows that no ledger counts, to stand in for a moment.
    pub fn blank(shape: Arc<Shape>) -> Self {
        let (bytes, groups, owners, index, account) = Default::default();
        Self { shape, bytes, front: 0, unread: 0, index, groups, owners, account }
    }

    pub fn len(&self) -> usize {
        self.unread
    }

    /// The memory that is in use.
    pub fn memory(&self) -> usize {
        self.bytes.len() + self.index.bytes()
    }

    pub fn is_set(&self) -> bool {
        self.index.bytes() > 0
    }

    pub fn unread_bytes(&self) -> &[u8] {
        &self.bytes[self.front..]
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.shape.split(self.unread_bytes())
    }

    #[inline]
    fn make_room(&mut self, more: usize) -> Outcome<()> {
        if self.bytes.capacity() - self.bytes.len() < more { self.grow(more) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Outcome<()> {
        let length = self.bytes.len();
        let more = more + if length < LARGE { length } else { length / 16 };
        self.account.set(length + more + self.index.bytes())?;
        self.bytes.reserve_exact(more);
        Ok(())
    }

    /// Adds whole rows, which must be so many.
    #[inline]
    pub fn extend(&mut self, rows: &[u8], count: usize) -> Outcome<()> {
        self.make_room(rows.len())?;
        self.bytes.extend_from_slice(rows);
        self.unread += count;
        Ok(())
    }

    /// Reads at most so many rows. It gives their bytes, and how many they are.
    #[inline]
    pub fn read(&mut self, most: usize) -> (&[u8], usize) {
        if self.front > self.bytes.len() / 4 && self.front > 1 << 20 && !self.is_set() {
            self.bytes.drain(..std::mem::take(&mut self.front));
        }
        let (count, start) = (most.min(self.unread), self.front);
        self.front += match self.shape.size {
            Some(size) => count * size,
            None => self.iter().take(count).map(<[u8]>::len).sum(),
        };
        self.unread -= count;
        (&self.bytes[start..self.front], count)
    }

    pub fn clear(&mut self) {
        let mut bytes = self.take();
        if bytes.capacity() <= LARGE {
            bytes.clear();
            self.restore(bytes);
        }
    }

    /// Gives the unread rows away, and forgets everything.
    pub fn take(&mut self) -> Vec<u8> {
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes.drain(..std::mem::take(&mut self.front));
        (self.unread, self.index) = Default::default();
        self.groups.clear();
        self.owners.clear();
        self.account.note(0);
        bytes
    }

    /// Replaces everything with these bytes, and says so, if they are whole rows.
    pub fn restore(&mut self, bytes: Vec<u8>) -> bool {
        let Some(count) = self.shape.count(&bytes) else { return false };
        self.take();
        self.account.note(bytes.capacity());
        (self.bytes, self.unread) = (bytes, count);
        true
    }

    /// Makes each member of a set unread again.
    pub fn rewind(&mut self) {
        (self.front, self.unread) = (0, self.index.members);
    }

    /// Ends a group, and tells how many rows it has.
    #[inline]
    pub fn end_group(&mut self) -> usize {
        let start = self.groups.last().copied().unwrap_or(0);
        self.groups.push(self.unread);
        self.unread.saturating_sub(start)
    }

    /// Copies each row to one of the parts, by its hash.
    pub fn deal(&mut self, parts: &mut [Rows]) -> Outcome<()> {
        self.owners.clear();
        for row in self.shape.split(&self.bytes[self.front..]) {
            // The index takes its slot from the bits above these, and its tag from those below.
            let owner = (usize::from((index::hash(row) >> 16) as u16) * parts.len()) >> 16;
            self.owners.push(owner as u16);
            parts[owner].extend(row, 1)?;
        }
        Ok(())
    }
}

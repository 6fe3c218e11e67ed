//! How a term becomes a row, and a row a term.
//!
//! First come the bits of the fields that have a width, from the lowest bit of the first byte on. Each other field is
//! a number whose two lowest bits tell its kind, and whose others are a small integer or a count of bytes that follow.

use super::{Rows, read_number, write_number};
use crate::fault::Outcome;
use crate::term::heap::shape::INTEGER;
use crate::term::{Header, Store, Term, View};
use dashu_int::IBig;

const MOST_BITS: u8 = 30;
/// In place of a width.
const ANY: u8 = u8::MAX;

const NATURAL: usize = 0;
const NEGATIVE: usize = 1;
const LARGE_INTEGER: usize = 2;
const ENCODED: usize = 3;

#[derive(PartialEq, Eq)]
pub struct Shape {
    /// A row without one is its only field.
    header: Option<Header>,
    widths: Vec<u8>,
    /// How many bytes the fields with a width take: at least 1.
    fixed: usize,
    /// That of every row, if all the fields have a width.
    pub size: Option<usize>,
}

impl Shape {
    /// That of a width, of the symbol `any`, or of an application to such terms.
    pub fn of(store: &Store, model: Term) -> Option<Self> {
        let (header, fields) = match store.view(model) {
            View::Application(_, fields) => (Some(Header(store.key(model))), fields),
            _ => (None, std::slice::from_ref(&model)),
        };
        let width = |field: &Term| match field.as_symbol() {
            Some(symbol) => (store.name(symbol) == "any").then_some(ANY),
            None => u8::try_from(field.as_small()?).ok().filter(|&width| width <= MOST_BITS),
        };
        let widths: Vec<u8> = fields.iter().map(width).collect::<Option<_>>()?;
        let bits: usize = widths.iter().filter(|&&width| width != ANY).map(|&width| usize::from(width)).sum();
        let fixed = bits.div_ceil(8).max(1);
        Some(Self { header, fixed, size: (!widths.contains(&ANY)).then_some(fixed), widths })
    }

    /// The fields of a term, if it has the right head.
    #[inline]
    pub fn fields<'a>(&self, store: &'a Store, term: &'a Term) -> Option<&'a [Term]> {
        match self.header {
            Some(header) => (store.key(*term) == header.0).then(|| store.children(*term)),
            None => Some(std::slice::from_ref(term)),
        }
    }

    /// The whole rows at the start of some bytes.
    #[inline(always)]
    pub fn split<'a>(&self, mut bytes: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let size = self.size;
        std::iter::from_fn(move || {
            let length = size.or_else(|| {
                let mut rest = bytes;
                read_number(&mut rest)?.checked_add(bytes.len() - rest.len())
            })?;
            bytes.split_off(..length)
        })
    }

    /// How many rows some bytes are, unless a part of one is left over.
    pub fn count(&self, bytes: &[u8]) -> Option<usize> {
        let (count, length) = match self.size {
            Some(size) => (bytes.len() / size, bytes.len() / size * size),
            None => self.split(bytes).fold((0, 0), |(count, length), row| (count + 1, length + row.len())),
        };
        (length == bytes.len()).then_some(count)
    }

    /// Appends the fields that have a width. If one does not fit, it says so and leaves rubbish.
    #[inline(always)]
    fn write_bits(&self, fields: &[Term], bytes: &mut Vec<u8>) -> bool {
        let (end, mut pending, mut count, mut excess) = (bytes.len() + self.fixed, 0u64, 0, 0);
        for (field, &width) in fields.iter().zip(&self.widths).filter(|(_, width)| **width != ANY) {
            let number = field.as_small().map_or(u32::MAX, |number| number as u32);
            excess |= number >> width;
            pending |= u64::from(number) << count;
            count += width;
            if count >= 32 {
                bytes.extend_from_slice(&(pending as u32).to_le_bytes());
                (pending, count) = (pending >> 32, count - 32);
            }
        }
        bytes.extend_from_slice(&(pending as u32).to_le_bytes());
        bytes.truncate(end);
        excess == 0 && fields.len() == self.widths.len()
    }

    /// Appends a row without its length, and says whether the fields fit.
    pub fn write(&self, store: &mut Store, fields: &[Term], bytes: &mut Vec<u8>) -> Outcome<bool> {
        let fits = self.write_bits(fields, bytes);
        for (&field, _) in fields.iter().zip(&self.widths).filter(|(_, width)| **width == ANY) {
            let mut write = |kind: usize, body: &[u8]| {
                write_number(bytes, body.len() << 2 | kind);
                bytes.extend_from_slice(body);
            };
            match field.as_small() {
                Some(number @ 0..) => write_number(bytes, (number as usize) << 2 | NATURAL),
                Some(number) => write_number(bytes, (!number as usize) << 2 | NEGATIVE),
                None if store.shape(field) == Some(INTEGER) => write(LARGE_INTEGER, store.heap.raw_bytes(field.0)),
                None => write(ENCODED, &store.encode(field)?),
            }
        }
        Ok(fits)
    }

    /// Reads the fields that have a width, and puts `ABSENT` for each other. It gives the rest of the row.
    #[inline(always)]
    fn read_bits<'a>(&self, mut row: &'a [u8], fields: &mut Vec<Term>) -> Option<&'a [u8]> {
        if self.size.is_none() {
            read_number(&mut row)?;
        }
        let (mut bits, mut pending, mut count) = (row.split_off(..self.fixed)?.iter(), 0u64, 0);
        fields.clear();
        for &width in &self.widths {
            if width == ANY {
                fields.push(Term::ABSENT);
                continue;
            }
            while count < width {
                (pending, count) = (pending | u64::from(*bits.next()?) << count, count + 8);
            }
            fields.push(Term::small((pending & ((1 << width) - 1)) as i64)?);
            (pending, count) = (pending >> width, count - width);
        }
        Some(row)
    }
}

/// A row on its way to being a term, or a term to being a row. One is kept, so that this allocates nothing.
#[derive(Default)]
pub struct Draft {
    header: Option<Header>,
    pub fields: Vec<Term>,
    pub bytes: Vec<u8>,
    /// The fields of the row after it, or some earlier ones.
    following: Vec<Term>,
}

impl Draft {
    /// The term of what `Rows::read_into` has read, unless that is damaged.
    #[inline(always)]
    pub fn build(&mut self, store: &mut Store) -> Option<Term> {
        let mut rest = &self.bytes[..];
        for field in self.fields.iter_mut().filter(|field| **field == Term::ABSENT) {
            *field = read_any(store, &mut rest)?;
        }
        Some(match self.header {
            None => self.fields[0],
            // No child is a node, and the term is seldom a recent one.
            Some(header) if self.bytes.is_empty() => {
                store.foresee_node(header, &self.following);
                store.unowned_node(header, &self.fields)
            }
            Some(header) => store.node(header, &self.fields),
        })
    }
}

fn read_any(store: &mut Store, row: &mut &[u8]) -> Option<Term> {
    let opening = read_number(row)?;
    let number = opening >> 2;
    match opening & 3 {
        NATURAL => Term::small(number as i64),
        NEGATIVE => Term::small(!(number as i64)),
        LARGE_INTEGER => Some(store.integer(&IBig::from_le_bytes(row.split_off(..number)?))),
        _ => store.decode(row.split_off(..number)?),
    }
}

impl Rows {
    /// Reads a row, unless there is none or it is damaged.
    #[inline(always)]
    pub fn read_into(&mut self, draft: &mut Draft) -> Option<()> {
        let length = self.read(1).0.len();
        let rest = self.shape.read_bits(&self.bytes[self.front - length..self.front], &mut draft.fields)?;
        draft.header = self.shape.header;
        draft.bytes.clear();
        if !rest.is_empty() {
            draft.bytes.extend_from_slice(rest);
        } else if let Some(row) = self.iter().next() {
            self.shape.read_bits(row, &mut draft.following);
        }
        Some(())
    }

    /// Adds a row of a shape that has one size, and says so, if the fields fit.
    #[inline(always)]
    pub fn push_fixed(&mut self, fields: &[Term]) -> Outcome<bool> {
        let start = self.bytes.len();
        self.make_room(self.shape.fixed + 4)?;
        let fits = self.shape.write_bits(fields, &mut self.bytes);
        if fits {
            self.unread += 1
        } else {
            self.bytes.truncate(start)
        }
        Ok(fits)
    }

    /// Adds what `Shape::write` has made.
    pub fn push_written(&mut self, row: &[u8]) -> Outcome<()> {
        self.make_room(row.len() + 10)?;
        write_number(&mut self.bytes, row.len());
        self.extend(row, 1)
    }
}

//! Rows as a set. A slot holds where a member starts, plus 1, above some bits of its hash.
//!
//! Between two and four fifths of the slots are taken, so a member costs 10 to 20 bytes here. Nearly every probe of a
//! large set would wait for memory, so rows come in batches, whose slots are fetched ahead.

use super::Rows;
use crate::fault::Outcome;
use crate::term::prefetch;

const TAG_BITS: u32 = 16;
/// How many rows before its turn a row is hashed, and its slot fetched.
const AHEAD: usize = 16;

#[derive(Default)]
pub struct Index {
    slots: Vec<u64>,
    pub members: usize,
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// A number that differs for any two pieces of one length, which is at most 8.
#[inline(always)]
fn word(piece: &[u8]) -> u64 {
    match (piece.first_chunk(), piece.last_chunk()) {
        (Some(&first), Some(&last)) => u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << 32,
        _ => piece.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// It is the same on every computer.
#[inline(always)]
pub fn hash(mut row: &[u8]) -> u64 {
    const ODD: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];
    let mut state = ODD[1] ^ row.len() as u64;
    while let Some((&first, rest @ [_, ..])) = row.split_first_chunk() {
        (state, row) = (mix(state ^ u64::from_le_bytes(first), ODD[0]), rest);
    }
    mix(mix(state ^ word(row), ODD[0]), ODD[1])
}

#[inline(always)]
fn starts_with(bytes: &[u8], row: &[u8]) -> bool {
    bytes.get(..row.len()).is_some_and(|start| if row.len() <= 8 { word(start) == word(row) } else { start == row })
}

/// The rows whose turn is near, each with its hash.
struct Window<'a, Rest> {
    rest: Rest,
    near: [(&'a [u8], u64); AHEAD],
    /// How many have gone out, and how many have come in.
    gone: usize,
    come: usize,
}

impl<'a, Rest: Iterator<Item = &'a [u8]>> Window<'a, Rest> {
    #[inline(always)]
    fn new(rest: Rest) -> Self {
        Self { rest, near: [(&[], 0); AHEAD], gone: 0, come: 0 }
    }

    /// The next row. The slots of those that come into the window are fetched.
    #[inline(always)]
    fn next(&mut self, index: &Index) -> Option<(&'a [u8], u64)> {
        while self.come - self.gone < AHEAD
            && let Some(row) = self.rest.next()
        {
            let hash = hash(row);
            let home = index.slots.as_ptr().wrapping_add(index.home(hash));
            prefetch(home);
            prefetch(home.wrapping_add(4));
            self.near[self.come % AHEAD] = (row, hash);
            self.come += 1;
        }
        (self.gone < self.come).then(|| {
            self.gone += 1;
            self.near[(self.gone - 1) % AHEAD]
        })
    }

    /// The hash of a row whose slot has probably arrived.
    #[inline(always)]
    fn middle(&self) -> u64 {
        self.near[(self.gone + AHEAD / 3) % AHEAD].1
    }
}

impl Index {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// The first slot for this hash that is empty, or has its tag and a start that passes the test.
    #[inline(always)]
    fn find(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> usize {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot == 0 || slot as u16 == hash as u16 && is_wanted((slot >> TAG_BITS) as usize - 1) {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    fn fill(&mut self, at: usize, hash: u64, start: usize) {
        self.slots[at] = (start as u64 + 1) << TAG_BITS | u64::from(hash as u16);
        self.members += 1;
    }
}

impl Rows {
    /// Adds the rows of `offered` that are not yet members, and writes for each a byte that is 1 if it was added. The
    /// rows must be empty or a set.
    pub fn admit(&mut self, offered: &Rows, marks: &mut Rows) -> Outcome<()> {
        marks.make_room(offered.len())?;
        let mut window = Window::new(offered.iter());
        while let Some((row, hash)) = window.next(&self.index) {
            if 5 * self.index.members >= 4 * self.index.slots.len() {
                self.enlarge_index()?;
            }
            let likely = self.index.slots[self.index.home(window.middle())];
            prefetch(self.bytes.as_ptr().wrapping_add((likely >> TAG_BITS) as usize));
            let at = self.index.find(hash, |start| starts_with(&self.bytes[start..], row));
            let is_new = self.index.slots[at] == 0;
            if is_new {
                self.extend(row, 1)?;
                self.index.fill(at, hash, self.bytes.len() - row.len());
            }
            marks.bytes.push(is_new.into());
            marks.unread += 1;
        }
        Ok(())
    }

    /// The new slots are filled from the rows, so the old ones can go first.
    #[cold]
    fn enlarge_index(&mut self) -> Outcome<()> {
        let slots = (2 * self.index.slots.len()).max(64);
        self.account.set(self.bytes.capacity() + slots * size_of::<u64>())?;
        self.index = Index::default();
        self.index.slots = vec![0; slots];
        let (mut window, mut start) = (Window::new(self.shape.split(&self.bytes)), 0);
        while let Some((row, hash)) = window.next(&self.index) {
            self.index.fill(self.index.find(hash, |_| false), hash, start);
            start += row.len();
        }
        Ok(())
    }
}

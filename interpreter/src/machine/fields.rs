//! Reading a field of a flat map. Each `Field` instruction guesses that the field is where it last found it.

use super::Machine;
use crate::compile::code::Service;
use crate::fault::Outcome;
use crate::term::heap::{Heap, PAYLOAD};
use crate::term::{Header, Symbol, Term};

/// Later instructions share the guesses of earlier ones, which is only slower.
const GUESSES: usize = 1 << 12;

/// A node with this header has a key at this offset, and its value after it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Guess {
    pub header: u32,
    pub offset: u32,
}

#[repr(C)]
pub struct Guesses {
    pub all: [Guess; GUESSES],
    given: usize,
}

impl Default for Guesses {
    fn default() -> Self {
        Self { all: [Guess { header: Header::record(1).0, offset: PAYLOAD }; GUESSES], given: 0 }
    }
}

impl Guesses {
    pub fn give(&mut self) -> u16 {
        self.given += 1;
        (self.given % GUESSES) as u16
    }

    /// The field, if the guess is right.
    #[inline(always)]
    pub fn read(&self, heap: &Heap, guess: u16, record: Term, name: Symbol) -> Option<Term> {
        let Guess { header, offset } = self.all[usize::from(guess) % GUESSES];
        let node = record.bits();
        // SAFETY: a register holds a live term, and a node with that header has those two words.
        unsafe {
            (record.is_node() && heap.read(node) == header && heap.read(node + offset) == Term::symbol(name).bits())
                .then(|| Term::from_bits(heap.read(node + offset + 4)))
        }
    }
}

impl Machine {
    /// Reads the field of anything that has one, and guesses anew.
    #[inline]
    pub(super) fn find_field(&mut self, guess: u16, subject: Term, name: Symbol) -> Outcome {
        let (key, entries) = (Term::symbol(name), self.store.as_record(subject).unwrap_or(&[]));
        let Some(index) = entries.iter().position(|entry| entry[0] == key) else {
            return self.run_primitive(self.services[&Service::At], &[subject, key]);
        };
        self.guesses.all[usize::from(guess)] =
            Guess { header: self.store.key(subject), offset: PAYLOAD + 8 * index as u32 };
        Ok(entries[index][1])
    }
}

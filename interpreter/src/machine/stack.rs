//! The registers of every active call, the way back from each, and the handlers.

use crate::term::Term;

/// How many registers past those in use are kept ready.
const SPARE: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Catches {
    Raised,
    Mistakes,
    Limits,
}

pub(super) struct Handler {
    pub catches: Catches,
    /// The address of the `Try` instruction.
    pub at: usize,
    pub frame: usize,
    pub depth: usize,
    pub choices: usize,
}

#[derive(Default)]
pub(super) struct Stack {
    /// All hold terms, and reach at least `widest` past the running frame. Stale ones are kept alive until they are
    /// overwritten or forgotten, which spares every call the clearing of its frame.
    pub values: Vec<Term>,
    /// The address of each call under way. Its capacity is at least the length of `values`, and no frame starts at its
    /// caller's register 0, so it cannot overflow first.
    pub calls: Vec<usize>,
    pub handlers: Vec<Handler>,
    /// Where the running frame starts.
    pub frame: usize,
    /// The address of the next instruction.
    pub next: usize,
    /// The most registers that any routine has.
    pub widest: usize,
}

impl Stack {
    /// The last place where a frame may start.
    pub fn limit(&self) -> usize {
        self.values.len() - self.widest
    }

    /// Makes room for the running frame and some more. False if the system has no memory for it.
    pub fn make_room(&mut self) -> bool {
        let needed = self.frame + self.widest;
        if self.values.len() < needed + SPARE / 2 {
            let size = needed + SPARE.max(self.frame / 8);
            if self.values.try_reserve_exact(size - self.values.len()).is_err()
                || self.calls.try_reserve_exact(size - self.calls.len()).is_err()
            {
                return false;
            }
            self.values.resize(size, Term::ZERO);
        }
        true
    }

    /// Moves nothing.
    pub fn forget_dead_registers(&mut self) {
        let (live, size) = (self.frame + self.widest, self.values.len());
        self.values.truncate(live);
        self.values.resize(size.min(live + SPARE), Term::ZERO);
    }

    pub fn bytes(&self) -> usize {
        4 * self.values.len() + 8 * self.calls.len() + size_of::<Handler>() * self.handlers.len()
    }
}

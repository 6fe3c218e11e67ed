//! Mutable arrays and insertion-ordered hash tables of terms.

use super::{Object, Store, Term, Visitor};

/// A vector of terms that knows which of them a young collection must look at.
#[derive(Default)]
pub struct Array {
    terms: Vec<Term>,
    /// The terms from here on were added since the last collection.
    settled: usize,
    /// The positions before `settled` that were given a node since then.
    written: Vec<u32>,
}

impl Array {
    pub fn new(terms: Vec<Term>) -> Self {
        Self { terms, ..Self::default() }
    }

    #[inline]
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    #[inline]
    pub fn set(&mut self, index: usize, term: Term) {
        self.terms[index] = term;
        if term.is_node() && index < self.settled {
            self.written.push(index as u32);
            if self.written.len() > self.settled {
                self.settled = 0;
                self.written.clear();
            }
        }
    }

    #[inline]
    pub fn push(&mut self, term: Term) {
        self.terms.push(term);
    }

    pub fn pop(&mut self) -> Option<Term> {
        let last = self.terms.pop();
        self.settled = self.settled.min(self.terms.len());
        last
    }
}

impl Object for Array {
    fn noun(&self) -> &'static str {
        "array"
    }

    fn bytes(&self) -> usize {
        4 * (self.terms.capacity() + self.written.capacity())
    }

    fn visit(&mut self, visitor: Visitor) {
        self.terms.iter_mut().for_each(visitor);
    }

    fn visit_recent(&mut self, visitor: Visitor) {
        self.written.retain(|&index| (index as usize) < self.settled);
        self.written.sort_unstable();
        self.written.dedup();
        for &index in &self.written {
            visitor(&mut self.terms[index as usize]);
        }
        self.terms[self.settled..].iter_mut().for_each(visitor);
    }

    fn settle(&mut self) {
        self.settled = self.terms.len();
        self.written.clear();
    }
}

/// A key, with the word that tables file it under.
#[derive(Clone, Copy)]
pub struct Hashed {
    term: Term,
    identity: u32,
}

impl Store {
    #[inline]
    pub fn hashed_key(&mut self, term: Term) -> Hashed {
        Hashed { term, identity: self.identity(term) }
    }
}

/// The slots to try for an identity. Nodes get their numbers in the order in which they become keys, and start at
/// that number: a search then fills its table in order, and finds its recent states in the cache.
#[inline]
fn probes(identity: u32, capacity: usize) -> impl Iterator<Item = usize> {
    let mixed = u64::from(identity).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let first = if Term::from_bits(identity).is_node() { identity as usize >> 2 } else { (mixed >> 32) as usize };
    let stride = mixed.swap_bytes() as usize | 1;
    (0usize..).map(move |round| first.wrapping_add(round.wrapping_mul(stride)) & (capacity - 1))
}

/// A hash table whose entries have positions, in the order of their insertion.
#[derive(Default)]
pub struct Table {
    /// A removed entry leaves `ABSENT` here until the table is compacted.
    keys: Array,
    values: Array,
    removed: usize,
    /// Open-addressed: an identity above a position plus one, or 0.
    slots: Vec<u64>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.keys.terms.len() - self.removed
    }

    /// The entry's position, or the empty slot where it would go. There is at least one slot.
    #[inline]
    fn find(&self, key: Hashed) -> Result<usize, usize> {
        let ending = probes(key.identity, self.slots.len()).find_map(|index| match self.slots[index] {
            0 => Some(Err(index)),
            slot if (slot >> 32) as u32 != key.identity => None,
            slot => Some(slot as u32 as usize - 1).filter(|&position| self.keys.terms[position] == key.term).map(Ok),
        });
        ending.expect("a table is never full")
    }

    #[inline]
    fn locate(&self, key: Hashed) -> Option<usize> {
        if self.slots.is_empty() { None } else { self.find(key).ok() }
    }

    #[inline]
    pub fn get(&self, key: Hashed) -> Option<Term> {
        self.locate(key).map(|position| self.values.terms[position])
    }

    /// Adds an entry if the key is absent, and says whether it was. Otherwise replaces the value, if asked to.
    #[inline]
    pub fn insert(&mut self, key: Hashed, value: Term, replace: bool) -> bool {
        if 8 * self.keys.terms.len() >= 5 * self.slots.len() {
            self.rebuild((2 * self.len() + 4).next_power_of_two());
        }
        match self.find(key) {
            Ok(position) => {
                if replace {
                    self.values.set(position, value);
                }
                false
            }
            Err(index) => {
                self.keys.push(key.term);
                self.values.push(value);
                self.slots[index] = u64::from(key.identity) << 32 | self.keys.terms.len() as u64;
                true
            }
        }
    }

    pub fn remove(&mut self, key: Hashed) -> bool {
        let Some(position) = self.locate(key) else { return false };
        self.keys.set(position, Term::ABSENT);
        self.values.set(position, Term::ABSENT);
        self.removed += 1;
        true
    }

    pub fn position(&mut self, key: Hashed) -> Option<usize> {
        self.close_gaps();
        self.locate(key)
    }

    /// The keys and the values, by position.
    #[inline]
    pub fn columns(&mut self) -> (&[Term], &[Term]) {
        self.close_gaps();
        (&self.keys.terms, &self.values.terms)
    }

    #[inline]
    fn close_gaps(&mut self) {
        if self.removed > 0 {
            self.rebuild(self.slots.len());
        }
    }

    #[cold]
    fn rebuild(&mut self, capacity: usize) {
        let mut slots = std::mem::replace(&mut self.slots, vec![0; capacity]);
        if self.removed > 0 {
            slots.retain(|&slot| slot != 0 && self.keys.terms[slot as u32 as usize - 1] != Term::ABSENT);
            slots.sort_unstable_by_key(|&slot| slot as u32);
            for (position, slot) in slots.iter_mut().enumerate() {
                *slot = *slot >> 32 << 32 | (position as u64 + 1);
            }
            for column in [&mut self.keys, &mut self.values] {
                *column = Array::new(column.terms.iter().copied().filter(|&term| term != Term::ABSENT).collect());
            }
            self.removed = 0;
        }
        for slot in slots.into_iter().filter(|&slot| slot != 0) {
            let index = probes((slot >> 32) as u32, capacity).find(|&index| self.slots[index] == 0);
            let index = index.expect("a table is never full");
            self.slots[index] = slot;
        }
    }
}

impl Object for Table {
    fn noun(&self) -> &'static str {
        "table"
    }

    fn bytes(&self) -> usize {
        self.keys.bytes() + self.values.bytes() + 8 * self.slots.len()
    }

    fn visit(&mut self, visitor: Visitor) {
        self.keys.visit(visitor);
        self.values.visit(visitor);
    }

    fn visit_recent(&mut self, visitor: Visitor) {
        self.keys.visit_recent(visitor);
        self.values.visit_recent(visitor);
    }

    fn settle(&mut self) {
        self.keys.settle();
        self.values.settle();
    }
}

//! Results of recent operations. A new entry overwrites whatever shares its place.

use super::nodes::{Edge, Nodes, hash};

const MAX_SIZE: usize = 1 << 25;

/// The third word of a key is an edge (if-then-else), an edge with this bit (and-exists), or an [`Operator`].
const QUANTIFIED: u32 = 1 << 31;

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Operator {
    Substitute = u32::MAX - 4,
    And,
    Xor,
    Intersects,
    Simplify,
}

/// An operation with its operands. The first operand is never `TRUE`, so a key of zeros matches nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Key(u32, u32, u32);

impl Key {
    pub fn binary(operator: Operator, f: Edge, g: Edge) -> Key {
        Key(f.0, g.0, operator as u32)
    }

    pub fn ite(f: Edge, g: Edge, h: Edge) -> Key {
        Key(f.0, g.0, h.0)
    }

    pub fn and_exists(f: Edge, g: Edge, cube: Edge) -> Key {
        Key(f.0, g.0, cube.0 | QUANTIFIED)
    }

    pub fn substitute(f: Edge, substitution: u32) -> Key {
        Key(f.0, substitution, Operator::Substitute as u32)
    }

    /// Substitutions are numbered afresh after a collection, so their entries never survive one.
    fn survives(self, nodes: &Nodes) -> bool {
        let in_use = |word| nodes.is_in_use(Edge(word));
        let third = self.2 > Operator::Substitute as u32;
        self.2 != Operator::Substitute as u32
            && in_use(self.0)
            && in_use(self.1)
            && (third || in_use(self.2 & !QUANTIFIED))
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Entry {
    key: Key,
    result: u32,
}

pub struct Cache {
    entries: Vec<Entry>,
}

impl Cache {
    pub fn new() -> Cache {
        Cache { entries: vec![Entry::default()] }
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> usize {
        self.entries.len() * size_of::<Entry>()
    }

    #[inline(always)]
    fn place(&self, key: Key) -> usize {
        (hash(key.0, key.1, key.2) >> 32) as usize & (self.entries.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Edge> {
        let entry = &self.entries[self.place(key)];
        (entry.key == key).then_some(Edge(entry.result))
    }

    #[inline(always)]
    pub fn put(&mut self, key: Key, result: Edge) {
        let place = self.place(key);
        self.entries[place] = Entry { key, result: result.0 };
    }

    /// Doubles the cache, keeping its entries.
    pub fn grow(&mut self) {
        if self.entries.len() < MAX_SIZE {
            // An entry belongs in its old place or in the same place of the new half. The other copy is never found.
            self.entries.extend_from_within(..);
        }
    }

    pub fn clear(&mut self) {
        self.entries.fill(Entry::default());
    }

    /// Forgets the entries that mention a node that was just freed.
    pub fn sweep(&mut self, nodes: &Nodes) {
        for entry in &mut self.entries {
            if !(nodes.is_in_use(Edge(entry.result)) && entry.key.survives(nodes)) {
                *entry = Entry::default();
            }
        }
    }
}

//! The nodes of all diagrams of one manager, each stored once.
//!
//! A function is an [`Edge`]: a node and a bit that negates it. A node's `high` edge is never negated, which makes the
//! form canonical. Nodes never move, so an edge stays valid, and keeps its meaning, while it is given as a root to
//! every [`Nodes::sweep`].

use std::ops::Not;

/// A boolean function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge(pub u32);

impl Edge {
    pub const TRUE: Edge = Edge(0);
    pub const FALSE: Edge = Edge(1);

    pub fn to(index: u32) -> Edge {
        Edge(index << 1)
    }

    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_constant(self) -> bool {
        self.0 < 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, condition: bool) -> Edge {
        Edge(self.0 ^ u32::from(condition))
    }

    fn moved(self, places: &[u32]) -> Edge {
        Edge::to(places[self.index()]).negated_if(self.is_negated())
    }

    pub fn regular(self) -> Edge {
        Edge(self.0 & !1)
    }
}

impl Not for Edge {
    type Output = Edge;

    fn not(self) -> Edge {
        Edge(self.0 ^ 1)
    }
}

/// The level of the one leaf, below every variable.
pub const LEAF_LEVEL: u32 = u32::MAX;

/// Leaves the top bit of an edge, and the largest values under it, to the cache.
pub const MAX_NODES: usize = (1 << 30) - (1 << 20);

const FIRST_TABLE_SIZE: usize = 4;

#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Node {
    pub level: u32,
    pub low: Edge,
    pub high: Edge,
    /// Zero between operations. A traversal marks it, and sifting counts references in it.
    pub scratch: u32,
}

impl Node {
    fn moved(self, places: &[u32]) -> Node {
        Node { level: self.level, low: self.low.moved(places), high: self.high.moved(places), scratch: 0 }
    }
}

pub struct Nodes {
    pub arena: Vec<Node>,
    /// Unused places of the arena, the lowest last.
    free: Vec<u32>,
    /// Open addressing. The bits of a slot that an index does not need hold part of the hash, so that a probe rarely
    /// reads a node that it does not want. Zero is an empty slot.
    table: Vec<u32>,
}

pub fn hash(a: u32, b: u32, c: u32) -> u64 {
    let pair = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (pair ^ (pair >> 32) ^ u64::from(c)).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl Nodes {
    pub fn new() -> Nodes {
        let leaf = Node { level: LEAF_LEVEL, low: Edge::TRUE, high: Edge::TRUE, scratch: 0 };
        Nodes { arena: vec![leaf], free: Vec::new(), table: vec![0; FIRST_TABLE_SIZE] }
    }

    /// How many decision nodes there are, garbage included.
    pub fn used(&self) -> usize {
        self.arena.len() - self.free.len() - 1
    }

    pub fn bytes(&self) -> usize {
        self.arena.len() * size_of::<Node>() + (self.free.len() + self.table.len()) * size_of::<u32>()
    }

    #[inline(always)]
    pub fn level(&self, f: Edge) -> u32 {
        self.arena[f.index()].level
    }

    /// The level of the top variable of `f`, and `f` with that variable false and true.
    #[inline(always)]
    pub fn open(&self, f: Edge) -> (u32, Edge, Edge) {
        let node = &self.arena[f.index()];
        (node.level, node.low.negated_if(f.is_negated()), node.high.negated_if(f.is_negated()))
    }

    /// `f` with the variable at `level` false and true. No variable of `f` may be above that level.
    #[inline(always)]
    pub fn cofactors(&self, f: Edge, level: u32) -> (Edge, Edge) {
        let (top, low, high) = self.open(f);
        if top == level { (low, high) } else { (f, f) }
    }

    /// The function that is `high` where the variable at `level` is true and `low` elsewhere. Both lie below `level`.
    #[inline(always)]
    pub fn make(&mut self, level: u32, low: Edge, high: Edge) -> Edge {
        if low == high {
            return low;
        }
        let negated = high.is_negated();
        self.intern(level, low.negated_if(negated), high.regular()).negated_if(negated)
    }

    #[inline]
    fn intern(&mut self, level: u32, low: Edge, high: Edge) -> Edge {
        let mask = (self.table.len() - 1) as u32;
        let (mut place, tag) = locate(level, low, high, mask);
        loop {
            let slot = self.table[place as usize];
            if slot == 0 {
                break;
            }
            if slot & !mask == tag {
                let node = &self.arena[(slot & mask) as usize];
                if node.low == low && node.high == high && node.level == level {
                    return Edge::to(slot & mask);
                }
            }
            place = (place + 1) & mask;
        }
        let index = self.allocate(Node { level, low, high, scratch: 0 });
        self.table[place as usize] = tag | index;
        if self.arena.len() * 2 > self.table.len() {
            self.rebuild_table();
        }
        Edge::to(index)
    }

    /// Stores a node without entering it in the table.
    #[inline(always)]
    pub fn allocate(&mut self, node: Node) -> u32 {
        if let Some(index) = self.free.pop() {
            self.arena[index as usize] = node;
            return index;
        }
        self.arena.push(node);
        (self.arena.len() - 1) as u32
    }

    /// Gives up a node without taking it from the table.
    pub fn release(&mut self, index: u32) {
        self.arena[index as usize].level = LEAF_LEVEL;
        self.free.push(index);
    }

    pub fn is_in_use(&self, f: Edge) -> bool {
        f.is_constant() || self.level(f) != LEAF_LEVEL
    }

    #[cold]
    pub fn rebuild_table(&mut self) {
        let size = (self.arena.len() * 2).next_power_of_two().max(FIRST_TABLE_SIZE);
        self.table.clear();
        self.table.resize(size, 0);
        let mask = (size - 1) as u32;
        for (index, node) in self.arena.iter().enumerate().filter(|(_, node)| node.level != LEAF_LEVEL) {
            let (mut place, tag) = locate(node.level, node.low, node.high, mask);
            while self.table[place as usize] != 0 {
                place = (place + 1) & mask;
            }
            self.table[place as usize] = tag | index as u32;
        }
    }

    /// Marks the decision nodes under `roots`, and lists them.
    fn mark(&mut self, roots: &[Edge]) -> Vec<u32> {
        let mut found = Vec::new();
        let mut pending = roots.to_vec();
        while let Some(edge) = pending.pop() {
            let node = &mut self.arena[edge.index()];
            if !edge.is_constant() && node.scratch == 0 {
                node.scratch = 1;
                found.push(edge.index() as u32);
                pending.extend([node.low, node.high]);
            }
        }
        found
    }

    /// The decision nodes under `roots`.
    pub fn descendants(&mut self, roots: &[Edge]) -> Vec<u32> {
        let found = self.mark(roots);
        for &index in &found {
            self.arena[index as usize].scratch = 0;
        }
        found
    }

    /// A copy with no gaps and no table, in which the nodes of a level lie together; and `roots` in the copy.
    pub fn packed(&self, roots: &[Edge]) -> (Nodes, Vec<Edge>) {
        let mut by_level: Vec<usize> = (1..self.arena.len()).filter(|&i| self.arena[i].level != LEAF_LEVEL).collect();
        by_level.sort_by_key(|&index| self.arena[index].level);
        let mut places = vec![0; self.arena.len()];
        for (place, &index) in (1..).zip(&by_level) {
            places[index] = place;
        }
        let mut copy = Nodes::new();
        copy.arena.extend(by_level.iter().map(|&index| self.arena[index].moved(&places)));
        (copy, roots.iter().map(|root| root.moved(&places)).collect())
    }

    /// Takes the nodes of a packed copy in place of its own, with each root back where it was.
    pub fn unpack(&mut self, copy: &Nodes, copied_roots: &[Edge], roots: &[Edge]) {
        let mut places = vec![0; copy.arena.len()];
        let mut is_taken = vec![false; self.arena.len().max(copy.arena.len())];
        for (copied, root) in copied_roots.iter().zip(roots) {
            (places[copied.index()], is_taken[root.index()]) = (root.index() as u32, true);
        }
        let in_use = || (1..copy.arena.len()).filter(|&index| copy.arena[index].level != LEAF_LEVEL);
        self.free = (1..is_taken.len() as u32).rev().filter(|&index| !is_taken[index as usize]).collect();
        for index in in_use() {
            if places[index] == 0 {
                places[index] = self.free.pop().expect("there are as many places as in the copy");
            }
        }
        self.arena = vec![self.arena[0]; is_taken.len()];
        for index in in_use() {
            self.arena[places[index] as usize] = copy.arena[index].moved(&places);
        }
    }

    /// Frees every node that is not under one of `roots`. The table must be rebuilt before the next `make`.
    pub fn sweep(&mut self, roots: &[Edge]) {
        self.mark(roots);
        self.free.clear();
        for index in (1..self.arena.len()).rev() {
            if std::mem::take(&mut self.arena[index].scratch) == 0 {
                self.release(index as u32);
            }
        }
    }
}

/// The first slot to probe for a node, and the tag that its slot carries.
#[inline(always)]
fn locate(level: u32, low: Edge, high: Edge, mask: u32) -> (u32, u32) {
    let hash = hash(low.0, high.0, level);
    ((hash >> 32) as u32 & mask, hash as u32 & !mask)
}

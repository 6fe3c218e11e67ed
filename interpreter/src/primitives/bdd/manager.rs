//! A manager: its variables, and the decisions of when to collect garbage, reorder and grow the cache.
//!
//! Collection and sifting happen only between operations. An operation that outgrows its allowance is abandoned, and
//! started again after them with twice the allowance. Effort is counted in cache misses, never in seconds, so that a
//! run can be repeated.

use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::nodes::{Edge, MAX_NODES, Nodes};
use super::sifting::sift;
use crate::machine::Signal;

/// Bounds the depth of recursion.
pub const MAX_VARIABLES: usize = 1 << 16;

const MISSES_PER_REVIEW: u64 = 1 << 12;
const FIRST_CACHE: usize = 1 << 14;
const FIRST_COLLECTION: usize = 1 << 16;
const FIRST_SIFTING: usize = 1 << 14;

/// Why an operation was abandoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It has built so much that the order should be looked at first.
    Crowded,
    /// The signal was raised, or memory ran out.
    Stopped,
}

pub struct Manager {
    pub(super) nodes: Nodes,
    pub(super) cache: Cache,
    /// Oldest first.
    pub(super) variables: Vec<Edge>,
    /// The parts that an abandoned operation had finished.
    pub(super) unfinished: Vec<Edge>,
    /// Numbers the substitutions, for the cache.
    pub(super) substitutions: FxHashMap<Vec<Edge>, u32>,
    pub reorders: bool,
    /// An operation stops when the manager holds more bytes than this.
    pub byte_limit: usize,
    by_level: Vec<Edge>,
    /// The sizes of the runs of levels that stay together, from the top.
    groups: Vec<u32>,
    signal: Signal,
    misses: u64,
    /// `misses` and `nodes.used()` when the present operation began.
    start: (u64, usize),
    /// How many nodes one operation may build before it is abandoned.
    allowance: usize,
    collect_at: usize,
    sift_at: usize,
    /// Sifting is also due when this many misses have been counted: by then it costs less than the work so far.
    sift_after: u64,
}

impl Manager {
    pub fn new(signal: Signal) -> Manager {
        Manager {
            nodes: Nodes::new(),
            cache: Cache::new(),
            variables: Vec::new(),
            unfinished: Vec::new(),
            substitutions: FxHashMap::default(),
            reorders: true,
            byte_limit: usize::MAX,
            by_level: Vec::new(),
            groups: Vec::new(),
            signal,
            misses: 0,
            start: (0, 0),
            allowance: FIRST_COLLECTION,
            collect_at: FIRST_COLLECTION,
            sift_at: FIRST_SIFTING,
            sift_after: 1 << 20,
        }
    }

    /// A group of new variables below all others; `None` if there would be more than `MAX_VARIABLES`.
    pub fn add_variables(&mut self, count: usize) -> Option<Vec<Edge>> {
        let first = self.variables.len();
        if count > MAX_VARIABLES - first {
            return None;
        }
        while self.cache.size() < FIRST_CACHE {
            self.cache.grow();
        }
        let new: Vec<Edge> =
            (first..first + count).map(|level| self.nodes.make(level as u32, Edge::FALSE, Edge::TRUE)).collect();
        self.variables.extend(&new);
        self.by_level.extend(&new);
        self.groups.extend((count > 0).then_some(count as u32));
        Some(new)
    }

    pub fn order(&self) -> &[Edge] {
        &self.by_level
    }

    pub(super) fn variable_at(&self, level: u32) -> Edge {
        self.by_level[level as usize]
    }

    pub fn node_count(&self) -> usize {
        self.nodes.used()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.cache.bytes()
    }

    /// Whether `tidy` should be called before the next operation.
    pub fn is_untidy(&self) -> bool {
        self.nodes.used() >= self.collect_at || (self.reorders && self.misses >= self.sift_after)
    }

    /// Runs one operation. After `Pause::Crowded`, call `tidy` and run it again.
    pub fn run(&mut self, operation: impl FnOnce(&mut Manager) -> Result<Edge, Pause>) -> Result<Edge, Pause> {
        self.unfinished.clear();
        self.start = (self.misses, self.nodes.used());
        operation(self)
    }

    #[inline(always)]
    pub(super) fn count_miss(&mut self) -> Result<(), Pause> {
        self.misses += 1;
        if self.misses.is_multiple_of(MISSES_PER_REVIEW) { self.review() } else { Ok(()) }
    }

    #[cold]
    fn review(&mut self) -> Result<(), Pause> {
        // An operation that misses more often than the cache has places is forgetting what it will need again.
        let size = self.cache.size();
        let is_small = (self.misses - self.start.0) as usize > size / 2 || self.nodes.used() > 2 * size;
        if is_small && self.bytes() + 2 * self.cache.bytes() < self.byte_limit {
            self.cache.grow();
        }
        if self.nodes.arena.len() > MAX_NODES || self.bytes() > self.byte_limit || self.signal.is_raised() {
            return Err(Pause::Stopped);
        }
        if self.reorders && self.nodes.used() - self.start.1 > self.allowance.max(self.sift_at) {
            self.allowance = 2 * self.allowance.max(self.sift_at);
            return Err(Pause::Crowded);
        }
        Ok(())
    }

    /// Frees the nodes that no function in `roots` needs, and sifts if that is due.
    pub fn tidy(&mut self, roots: Vec<Edge>) {
        let roots = self.sweep(roots);
        if self.reorders && (self.nodes.used() >= self.sift_at || self.misses >= self.sift_after) {
            self.sift(&roots);
        } else {
            self.cache.sweep(&self.nodes);
        }
        self.resume();
    }

    /// Like `tidy`, but always sifts.
    pub fn reorder(&mut self, roots: Vec<Edge>) {
        let roots = self.sweep(roots);
        self.sift(&roots);
        self.resume();
    }

    fn sweep(&mut self, mut roots: Vec<Edge>) -> Vec<Edge> {
        roots.append(&mut self.unfinished);
        roots.extend(&self.variables);
        self.nodes.sweep(&roots);
        self.substitutions.clear();
        roots
    }

    fn sift(&mut self, roots: &[Edge]) {
        let before = self.nodes.used();
        sift(&mut self.nodes, roots, &mut self.groups, || !self.signal.is_raised());
        self.by_level.sort_by_key(|&variable| self.nodes.level(variable));
        self.cache.clear();

        // Sifting that gained little is put off for longer.
        let after = self.nodes.used();
        let patience = if after * 4 <= before * 3 { 2 } else { 4 };
        self.sift_at = FIRST_SIFTING.max(after * patience);
        self.sift_after = self.misses * patience as u64 + (after * self.groups.len()) as u64;
    }

    fn resume(&mut self) {
        self.nodes.rebuild_table();
        let live = self.nodes.used();
        // A collection takes time in proportion to the arena and the cache, so it must win room in proportion.
        self.collect_at = (2 * live).max(live + FIRST_COLLECTION).max(self.nodes.arena.len() / 2);
        self.collect_at = self.collect_at.max(live + self.cache.size() / 2);
    }
}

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
const FIRST_SIFTING: usize = 50_000;
const FIRST_SIFTING_BY_EFFORT: u64 = 1 << 20;

/// Why an operation was abandoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It has built so much that the order should be looked at first.
    Crowded,
    /// `misses` has passed `miss_limit`.
    Costly,
    /// The signal was raised, or memory ran out.
    Stopped,
}

pub struct Manager {
    pub(super) nodes: Nodes,
    pub(super) cache: Cache,
    /// Oldest first.
    pub(super) variables: Vec<Edge>,
    /// The position of each in `variables`.
    pub(super) ages: FxHashMap<Edge, usize>,
    /// The parts that an abandoned operation had finished.
    pub(super) unfinished: Vec<Edge>,
    /// Numbers the substitutions, for the cache.
    pub(super) substitutions: FxHashMap<Vec<(Edge, Edge)>, u32>,
    pub reorders: bool,
    /// An operation stops when the manager holds more bytes than this.
    pub byte_limit: usize,
    by_level: Vec<Edge>,
    /// The sizes of the runs of levels that stay together, from the top.
    groups: Vec<u32>,
    signal: Signal,
    /// The work done so far: how many results were not found in the cache.
    pub misses: u64,
    pub miss_limit: u64,
    /// `misses` and `nodes.used()` when the present operation began.
    start: (u64, usize),
    /// How many nodes one operation may build before it is abandoned.
    allowance: usize,
    collect_at: usize,
    sift_at: usize,
    /// Sifting is also due when this many misses have been counted: by then it costs less than the work so far.
    sift_after: u64,
    /// `misses` at the last sifting.
    last_sifted: u64,
}

impl Manager {
    pub fn new(signal: Signal) -> Manager {
        Manager {
            nodes: Nodes::new(),
            cache: Cache::new(),
            variables: Vec::new(),
            ages: FxHashMap::default(),
            unfinished: Vec::new(),
            substitutions: FxHashMap::default(),
            reorders: true,
            byte_limit: usize::MAX,
            by_level: Vec::new(),
            groups: Vec::new(),
            signal,
            misses: 0,
            miss_limit: u64::MAX,
            start: (0, 0),
            allowance: FIRST_COLLECTION,
            collect_at: FIRST_COLLECTION,
            sift_at: FIRST_SIFTING,
            sift_after: FIRST_SIFTING_BY_EFFORT,
            last_sifted: 0,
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
        self.ages.extend(new.iter().copied().zip(first..));
        self.by_level.extend(&new);
        self.groups.extend((count > 0).then_some(count as u32));
        Some(new)
    }

    pub fn order(&self) -> &[Edge] {
        &self.by_level
    }

    pub fn level(&self, variable: Edge) -> u32 {
        self.nodes.level(variable)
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
        let outcome = operation(self);
        if outcome != Err(Pause::Crowded) {
            self.unfinished.clear();
        }
        outcome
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
            self.miss_limit = u64::MAX;
            return Err(Pause::Stopped);
        }
        if self.misses > self.miss_limit {
            return Err(Pause::Costly);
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
            // A whole pass looks at about this many nodes. Sifting may spend a tenth of that, and as much as the
            // operations have since the last time; it earns more by what it saves.
            let (before, pass) = (self.nodes.used(), self.nodes.used() * self.groups.len());
            let grant = pass / 10 + (self.misses - self.last_sifted) as usize;
            let reward = 3 * self.groups.len();
            self.sift(&roots, |effort, size| effort < grant + reward * before.saturating_sub(size));
        } else {
            self.cache.sweep(&self.nodes);
        }
        self.resume();
    }

    /// Like `tidy`, but always sifts, and to the end.
    pub fn reorder(&mut self, roots: Vec<Edge>) {
        let roots = self.sweep(roots);
        self.sift(&roots, |_, _| true);
        self.resume();
    }

    fn sweep(&mut self, mut roots: Vec<Edge>) -> Vec<Edge> {
        roots.append(&mut self.unfinished);
        roots.extend(&self.variables);
        self.nodes.sweep(&roots);
        self.substitutions.clear();
        roots
    }

    /// Sifts for as long as `is_worthwhile(nodes looked at, nodes now)`.
    fn sift(&mut self, roots: &[Edge], is_worthwhile: impl Fn(usize, usize) -> bool) {
        let before = self.nodes.used();
        let proceed = |effort, size| is_worthwhile(effort, size) && !self.signal.is_raised();
        sift(&mut self.nodes, roots, &mut self.groups, proceed);
        self.by_level.sort_by_key(|&variable| self.nodes.level(variable));
        self.cache.clear();

        // Sifting that gained little is put off for longer.
        let after = self.nodes.used();
        let patience = if after * 4 <= before * 3 { 2 } else { 4 };
        self.sift_at = FIRST_SIFTING.max(after * patience);
        self.sift_after = self.misses * patience as u64 + (after * self.groups.len()) as u64;
        self.last_sifted = self.misses;
    }

    fn resume(&mut self) {
        self.nodes.rebuild_table();
        let live = self.nodes.used();
        // A collection takes time in proportion to the arena and the cache, so it must win room in proportion.
        self.collect_at = (2 * live).max(live + FIRST_COLLECTION).max(self.nodes.arena.len() / 2);
        self.collect_at = self.collect_at.max(live + self.cache.size() / 2);
    }
}

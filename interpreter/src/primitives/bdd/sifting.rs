//! Rudell's sifting: each group of variables in turn is moved through the order and left where the nodes are fewest.
//!
//! It works on a packed copy of the nodes, which the processor's caches hold better, and rewrites them in place, so
//! every edge keeps its meaning. In the copy a node's `level` holds its variable (numbered by the level that it had at
//! the start) and its `scratch` counts the references to it.

use super::nodes::{Edge, LEAF_LEVEL, Node, Nodes, hash};

/// A group stops moving in one direction when there are this many percent more nodes than at its best place.
const MAX_GROWTH_PERCENT: usize = 8;

/// Reorders `groups`, the sizes of the runs of levels that stay together, and the nodes with them. There must be no
/// garbage in `nodes`, whose table is left to be rebuilt. `proceed` is asked before each group is moved, and is told
/// how many nodes the swaps have looked at and how many there are now.
pub fn sift(nodes: &mut Nodes, roots: &[Edge], groups: &mut Vec<u32>, proceed: impl Fn(usize, usize) -> bool) {
    let (mut packed, packed_roots) = nodes.packed(roots);
    let mut sifter = Sifter::new(&mut packed, &packed_roots, groups);
    let mut largest_first = sifter.groups.clone();
    largest_first.sort_by_key(|&group| std::cmp::Reverse(sifter.weight(group)));
    for group in largest_first {
        // A group that has only the nodes of its variables is as good in one place as in another.
        if sifter.weight(group) > group.size as usize && proceed(sifter.effort, sifter.nodes.used()) {
            sifter.sift_group(group);
        }
    }
    *groups = sifter.groups.iter().map(|group| group.size).collect();
    sifter.finish();
    nodes.unpack(&packed, &packed_roots, roots);
}

#[derive(Clone, Copy, PartialEq)]
struct Group {
    first: u32,
    size: u32,
}

struct Sifter<'a> {
    nodes: &'a mut Nodes,
    /// From the top down.
    groups: Vec<Group>,
    /// The nodes of each variable.
    members: Vec<Vec<u32>>,
    /// During a swap: the upper variable's nodes that test the lower one next.
    entangled: Vec<u32>,
    /// During a swap: the upper variable's other nodes, by open addressing.
    table: Vec<u32>,
    /// How many nodes the swaps have looked at.
    effort: usize,
}

impl<'a> Sifter<'a> {
    fn new(nodes: &'a mut Nodes, roots: &[Edge], sizes: &[u32]) -> Sifter<'a> {
        let mut groups = Vec::new();
        let mut members = Vec::new();
        for &size in sizes {
            groups.push(Group { first: members.len() as u32, size });
            members.resize(members.len() + size as usize, Vec::new());
        }
        for index in 1..nodes.arena.len() {
            let node = nodes.arena[index];
            if node.level != LEAF_LEVEL {
                members[node.level as usize].push(index as u32);
                nodes.arena[node.low.index()].scratch += 1;
                nodes.arena[node.high.index()].scratch += 1;
            }
        }
        for root in roots {
            nodes.arena[root.index()].scratch += 1;
        }
        Sifter { nodes, groups, members, entangled: Vec::new(), table: Vec::new(), effort: 0 }
    }

    fn finish(self) {
        let variables = self.groups.iter().flat_map(|group| group.first..group.first + group.size);
        for (level, variable) in variables.enumerate() {
            for &index in &self.members[variable as usize] {
                self.nodes.arena[index as usize].level = level as u32;
            }
        }
    }

    fn weight(&self, group: Group) -> usize {
        self.members[group.first as usize..][..group.size as usize].iter().map(Vec::len).sum()
    }

    fn sift_group(&mut self, group: Group) {
        let mut place = self.groups.iter().position(|&other| other == group).expect("groups only change places");
        let mut best = (self.nodes.used(), place);
        let nearer_the_bottom = place * 2 > self.groups.len();
        let start = place;
        for downwards in [nearer_the_bottom, !nearer_the_bottom] {
            self.move_to(&mut place, start);
            // The groups left behind keep their nodes, whatever happens further on.
            let behind = if downwards { &self.groups[..place] } else { &self.groups[place + 1..] };
            let mut settled: usize = behind.iter().map(|&other| self.weight(other)).sum();
            while place != if downwards { self.groups.len() - 1 } else { 0 } && settled < best.0 {
                let passed = place;
                self.move_to(&mut place, if downwards { passed + 1 } else { passed - 1 });
                settled += self.weight(self.groups[passed]);
                let size = self.nodes.used();
                if size < best.0 {
                    best = (size, place);
                } else if size * 100 > best.0 * (100 + MAX_GROWTH_PERCENT) {
                    break;
                }
            }
        }
        self.move_to(&mut place, best.1);
    }

    fn move_to(&mut self, place: &mut usize, target: usize) {
        while *place < target {
            self.swap_groups(*place);
            *place += 1;
        }
        while *place > target {
            *place -= 1;
            self.swap_groups(*place);
        }
    }

    /// Exchanges the group at `place` with the one below it.
    fn swap_groups(&mut self, place: usize) {
        let (upper, lower) = (self.groups[place], self.groups[place + 1]);
        for rising in lower.first..lower.first + lower.size {
            for sinking in (upper.first..upper.first + upper.size).rev() {
                self.swap(sinking, rising);
            }
        }
        self.groups.swap(place, place + 1);
    }

    /// Exchanges two neighbouring variables.
    fn swap(&mut self, upper: u32, lower: u32) {
        let mut staying = std::mem::take(&mut self.members[upper as usize]);
        let mut entangled = std::mem::take(&mut self.entangled);
        let arena = &self.nodes.arena;
        self.effort += staying.len();
        // Whether a node is entangled is hard to predict, so it is written to both lists and counted in one.
        entangled.resize(staying.len(), 0);
        let mut kept = 0;
        for place in 0..staying.len() {
            let index = staying[place];
            let node = &arena[index as usize];
            let tests_lower = (arena[node.low.index()].level == lower) | (arena[node.high.index()].level == lower);
            (staying[kept], entangled[place - kept]) = (index, index);
            kept += usize::from(!tests_lower);
        }
        entangled.truncate(staying.len() - kept);
        staying.truncate(kept);
        if !entangled.is_empty() {
            self.index(&staying, 2 * entangled.len());
            for &index in &entangled {
                let Node { low, high, .. } = self.nodes.arena[index as usize];
                let (low_low, low_high) = self.nodes.cofactors(low, lower);
                let (high_low, high_high) = self.nodes.cofactors(high, lower);
                let new_low = self.refer(upper, low_low, high_low, &mut staying);
                let new_high = self.refer(upper, low_high, high_high, &mut staying);
                self.unrefer(low);
                self.unrefer(high);
                let node = &mut self.nodes.arena[index as usize];
                (node.level, node.low, node.high) = (lower, new_low, new_high);
            }
            self.release_unused(lower);
            self.members[lower as usize].append(&mut entangled);
        }
        self.members[upper as usize] = staying;
        self.entangled = entangled;
    }

    /// Fills the table with `present`, leaving room for `more`.
    fn index(&mut self, present: &[u32], more: usize) {
        self.table.clear();
        self.table.resize((2 * (present.len() + more)).next_power_of_two(), 0);
        for &index in present {
            let Node { low, high, .. } = self.nodes.arena[index as usize];
            let place = self.probe(low, high);
            self.table[place] = index;
        }
    }

    /// The slot of the node with these children, or the empty slot where it belongs.
    #[inline(always)]
    fn probe(&self, low: Edge, high: Edge) -> usize {
        let mask = self.table.len() - 1;
        let mut place = (hash(low.0, high.0, 0) >> 32) as usize & mask;
        loop {
            let index = self.table[place] as usize;
            if index == 0 || (self.nodes.arena[index].low == low && self.nodes.arena[index].high == high) {
                return place;
            }
            place = (place + 1) & mask;
        }
    }

    /// A new reference to the function that chooses between `low` and `high` by `variable`.
    #[inline(always)]
    fn refer(&mut self, variable: u32, low: Edge, high: Edge, members: &mut Vec<u32>) -> Edge {
        let mut result = low;
        if low != high {
            let negated = high.is_negated();
            let (low, high) = (low.negated_if(negated), high.regular());
            let place = self.probe(low, high);
            if self.table[place] == 0 {
                self.table[place] = self.nodes.allocate(Node { level: variable, low, high, scratch: 0 });
                members.push(self.table[place]);
                self.nodes.arena[low.index()].scratch += 1;
                self.nodes.arena[high.index()].scratch += 1;
            }
            result = Edge::to(self.table[place]).negated_if(negated);
        }
        self.nodes.arena[result.index()].scratch += 1;
        result
    }

    #[inline(always)]
    fn unrefer(&mut self, f: Edge) {
        self.nodes.arena[f.index()].scratch -= 1;
    }

    /// Only nodes of the variable that rose can have lost their last reference: their children were adopted.
    fn release_unused(&mut self, variable: u32) {
        let mut members = std::mem::take(&mut self.members[variable as usize]);
        members.retain(|&index| {
            let node = self.nodes.arena[index as usize];
            if node.scratch == 0 {
                self.unrefer(node.low);
                self.unrefer(node.high);
                self.nodes.release(index);
            }
            node.scratch != 0
        });
        self.members[variable as usize] = members;
    }
}

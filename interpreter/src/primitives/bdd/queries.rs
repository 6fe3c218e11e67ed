//! Questions about a function that build no nodes. No answer but `size` depends on the order of the variables.

use dashu_int::UBig;
use rustc_hash::{FxHashMap, FxHashSet};

use super::manager::Manager;
use super::nodes::{Edge, Nodes};

impl Manager {
    pub fn size(&mut self, f: Edge) -> usize {
        self.nodes.descendants(&[f]).len()
    }

    pub fn is_variable(&self, f: Edge) -> bool {
        let (_, low, high) = self.nodes.open(f);
        (low, high) == (Edge::FALSE, Edge::TRUE)
    }

    /// Whether `f` is a conjunction of variables.
    pub fn is_cube(&self, mut f: Edge) -> bool {
        while let (_, Edge::FALSE, high) = self.nodes.open(f)
            && !f.is_constant()
        {
            f = high;
        }
        f == Edge::TRUE
    }

    /// The variables on which `f` depends, oldest first.
    pub fn support(&mut self, f: Edge) -> Vec<Edge> {
        let nodes = self.nodes.descendants(&[f]);
        let levels: FxHashSet<u32> = nodes.into_iter().map(|index| self.nodes.arena[index as usize].level).collect();
        let mut variables: Vec<Edge> = levels.into_iter().map(|level| self.variable_at(level)).collect();
        variables.sort_by_cached_key(|variable| self.ages[variable]);
        variables
    }

    /// How many assignments to `variables` satisfy `f`; `None` if it depends on another variable.
    pub fn count(&mut self, f: Edge, variables: &[Edge]) -> Option<UBig> {
        let mut levels: Vec<u32> = variables.iter().map(|&variable| self.nodes.level(variable)).collect();
        levels.sort_unstable();
        levels.dedup();
        let mut members = self.nodes.descendants(&[f]);
        members.sort_by_key(|&index| self.nodes.arena[index as usize].level);

        // Every node is counted over all the variables, so a node's count is the mean of its children's.
        let everything = UBig::ONE << levels.len();
        let mut counts = FxHashMap::from_iter([(0, everything.clone())]);
        let count_of = |counts: &FxHashMap<usize, UBig>, edge: Edge| {
            if edge.is_negated() { &everything - &counts[&edge.index()] } else { counts[&edge.index()].clone() }
        };
        for &index in members.iter().rev() {
            let node = self.nodes.arena[index as usize];
            levels.binary_search(&node.level).ok()?;
            counts.insert(index as usize, (count_of(&counts, node.low) + count_of(&counts, node.high)) >> 1);
        }
        Some(count_of(&counts, f))
    }

    /// The lexicographically least values of `variables` that are part of a solution of `f`.
    pub fn pick(&self, f: Edge, variables: &[Edge]) -> Option<Vec<bool>> {
        let mut search = Search {
            nodes: &self.nodes,
            chosen: vec![None; self.variables.len()],
            solution: vec![false; self.variables.len()],
            dead_ends: FxHashSet::default(),
        };
        search.solve(f).then_some(())?;
        Some(variables.iter().map(|&variable| search.choose(f, self.nodes.level(variable) as usize)).collect())
    }
}

/// A search for solutions that agree with the values chosen so far, of which `solution` is always one.
struct Search<'a> {
    nodes: &'a Nodes,
    chosen: Vec<Option<bool>>,
    solution: Vec<bool>,
    dead_ends: FxHashSet<Edge>,
}

impl Search<'_> {
    /// Fixes the variable at `level`, to false if that leaves a solution.
    fn choose(&mut self, f: Edge, level: usize) -> bool {
        if let Some(value) = self.chosen[level] {
            return value;
        }
        self.chosen[level] = Some(false);
        let value = self.solution[level] && !self.solve(f);
        self.chosen[level] = Some(value);
        self.solution[level] = value;
        value
    }

    fn solve(&mut self, f: Edge) -> bool {
        self.dead_ends.clear();
        self.descend(f)
    }

    fn descend(&mut self, f: Edge) -> bool {
        if f == Edge::TRUE {
            // The variables that the path skips are best left false.
            self.solution.fill(false);
            return true;
        }
        if f == Edge::FALSE || self.dead_ends.contains(&f) {
            return false;
        }
        let (level, low, high) = self.nodes.open(f);
        for (value, branch) in [(false, low), (true, high)] {
            if self.chosen[level as usize] != Some(!value) && self.descend(branch) {
                self.solution[level as usize] = value;
                return true;
            }
        }
        self.dead_ends.insert(f);
        false
    }
}

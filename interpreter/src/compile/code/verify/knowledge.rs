//! What holds on every way to an instruction.

use super::{Flaw, Verdict, require};
use crate::compile::code::{Reg, Row};

#[derive(Clone, Default, PartialEq)]
pub struct Knowledge {
    /// A bit for each register that has been written and not spoilt since.
    written: Vec<u64>,
    /// Registers that hold a node with at least so many children.
    nodes: Vec<(Reg, usize)>,
    /// How many `Try`s are open.
    pub handlers: usize,
}

impl Knowledge {
    pub fn is_written(&self, mut row: Row) -> bool {
        row.all(|reg| self.written.get(reg / 64).is_some_and(|bits| bits >> (reg % 64) & 1 == 1))
    }

    pub fn write(&mut self, row: Row) {
        self.nodes.retain(|&(reg, _)| !row.contains(&reg.into()));
        self.written.resize(self.written.len().max(row.end.div_ceil(64)), 0);
        row.for_each(|reg| self.written[reg / 64] |= 1 << (reg % 64));
    }

    pub fn forget_from(&mut self, first: usize) {
        self.nodes.retain(|&(reg, _)| usize::from(reg) < first);
        self.written.truncate(first / 64 + 1);
        if let Some(bits) = self.written.get_mut(first / 64) {
            *bits &= (1 << (first % 64)) - 1;
        }
    }

    pub fn children(&self, reg: Reg) -> usize {
        self.nodes.iter().filter(|node| node.0 == reg).map(|node| node.1).max().unwrap_or(0)
    }

    pub fn learn_children(&mut self, reg: Reg, count: usize) {
        if count > self.children(reg) {
            self.nodes.retain(|node| node.0 != reg);
            self.nodes.insert(self.nodes.partition_point(|node| node.0 < reg), (reg, count));
        }
    }

    /// Keeps what holds on the other way too.
    pub fn join(&mut self, other: &Knowledge) -> Verdict {
        self.written.truncate(other.written.len());
        self.written.iter_mut().zip(&other.written).for_each(|(bits, others)| *bits &= others);
        self.nodes.retain_mut(|(reg, count)| {
            *count = other.children(*reg).min(*count);
            *count > 0
        });
        require(self.handlers == other.handlers, Flaw::UnbalancedTry)
    }
}

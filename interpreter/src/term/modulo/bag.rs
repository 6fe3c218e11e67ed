//! The sums of an associative and commutative operator.
//!
//! A short one is a chain of applications. A longer one is a treap with a node for each distinct operand, in which an
//! operand is found, added or removed in logarithmic time. Priorities depend only on the operands, so equal sums are the
//! same tree. Here `ABSENT` is the empty sum.

use super::{Entry, Operator};
use crate::fault::{Limit, Outcome};
use crate::term::{Store, Term, sym};
use std::cmp::Ordering;

/// A sum of more operands than this is a tree.
pub(super) const LONGEST_CHAIN: u32 = 40;
/// Counts are small integers.
const MOST_OPERANDS: u32 = (1 << 29) - 1;
/// The operator, then the fields of a [`Branch`].
pub(super) const FIELDS: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub left: Term,
    pub operand: Term,
    pub count: u32,
    pub right: Term,
    /// The sum of the counts in this tree.
    pub size: u32,
}

fn number(count: u32) -> Term {
    Term(count << 1 | 1)
}

impl Store {
    #[inline]
    pub(super) fn is_tree(&self, operator: &Operator, term: Term) -> bool {
        self.key(term) == operator.tree.0 && self.heap.payload(term.0, 1)[0] == Term::symbol(operator.symbol)
    }

    /// The root of a tree, unless it is empty.
    #[inline]
    pub(super) fn branch(&self, tree: Term) -> Option<Branch> {
        let &[_, left, operand, count, right, size] = self.children(tree) else { return None };
        Some(Branch { left, operand, count: count.0 >> 1, right, size: size.0 >> 1 })
    }

    #[inline]
    pub(super) fn tree_size(&self, tree: Term) -> u32 {
        self.branch(tree).map_or(0, |root| root.size)
    }

    /// The number of operands of a canonical sum.
    #[inline]
    pub(super) fn sum_size(&self, operator: &Operator, mut sum: Term) -> u32 {
        if self.is_tree(operator, sum) {
            return self.tree_size(sum);
        }
        let mut size = u32::from(sum != Term::ABSENT && Some(sum) != operator.unit);
        while let Some((inner, _)) = self.split(operator, sum) {
            (sum, size) = (inner, size + 1);
        }
        size
    }

    /// Adds the distinct operands of a canonical sum, in order.
    pub(super) fn push_entries(&self, operator: &Operator, mut sum: Term, entries: &mut Vec<Entry>) {
        if self.is_tree(operator, sum) {
            return self.push_tree(sum, entries);
        }
        let start = entries.len();
        while sum != Term::ABSENT && Some(sum) != operator.unit {
            let (inner, operand) = self.split(operator, sum).unwrap_or((Term::ABSENT, sum));
            match entries[start..].last_mut() {
                Some((last, count)) if *last == operand => *count += 1,
                _ => entries.push((operand, 1)),
            }
            sum = inner;
        }
        if operator.leftward {
            entries[start..].reverse();
        }
    }

    pub(super) fn push_tree(&self, mut tree: Term, entries: &mut Vec<Entry>) {
        while let Some(root) = self.branch(tree) {
            self.push_tree(root.left, entries);
            entries.push((root.operand, root.count));
            tree = root.right;
        }
    }

    /// Orders two trees by their operands, since their shapes depend on when terms were collected.
    #[cold]
    pub(in crate::term) fn compare_trees(&self, left: Term, right: Term) -> Ordering {
        let [left, right] = [left, right].map(|tree| {
            let mut entries = vec![(self.children(tree)[0], 0)];
            self.push_tree(tree, &mut entries);
            entries
        });
        match left.iter().zip(&right).find(|(a, b)| a != b) {
            Some((a, b)) => crate::term::deeper(|| self.compare(a.0, b.0)).then(a.1.cmp(&b.1)),
            None => left.len().cmp(&right.len()),
        }
    }

    /// The canonical sum of distinct operands that are in order.
    pub(super) fn sum_of(&mut self, operator: &Operator, entries: &[Entry]) -> Outcome {
        match entries.iter().map(|entry| u64::from(entry.1)).sum::<u64>() {
            size if size <= LONGEST_CHAIN.into() => Ok(self.chain_of(operator, entries)),
            size if size <= MOST_OPERANDS.into() => Ok(self.tree_of(operator, entries)),
            _ => Err(Limit::Memory.into()),
        }
    }

    pub(super) fn chain_of(&mut self, operator: &Operator, entries: &[Entry]) -> Term {
        let add = |sum, &(operand, count): &Entry| (0..count).fold(sum, |sum, _| self.extend(operator, sum, operand));
        if operator.leftward { entries.iter().fold(Term::ABSENT, add) } else { entries.iter().rfold(Term::ABSENT, add) }
    }

    fn tree_of(&mut self, operator: &Operator, entries: &[Entry]) -> Term {
        self.workspace.has_made_trees = true;
        let Some(top) = (0..entries.len()).max_by_key(|&index| self.priority(entries[index].0)) else {
            return Term::ABSENT;
        };
        let (left, right) = (self.tree_of(operator, &entries[..top]), self.tree_of(operator, &entries[top + 1..]));
        self.fork(operator, left, entries[top], right)
    }

    /// Distinct operands have distinct priorities, since each step here can be undone.
    #[inline]
    fn priority(&mut self, operand: Term) -> u32 {
        let mix = |word: u32| (word ^ word >> 15).wrapping_mul(0x9E37_79B1);
        mix(mix(mix(self.identity(operand))))
    }

    #[inline]
    fn fork(&mut self, operator: &Operator, left: Term, (operand, count): Entry, right: Term) -> Term {
        let size = self.tree_size(left) + count + self.tree_size(right);
        self.node(operator.tree, &[Term::symbol(operator.symbol), left, operand, number(count), right, number(size)])
    }

    fn insert(&mut self, operator: &Operator, tree: Term, entry: Entry) -> Term {
        let Some(root) = self.branch(tree) else { return self.fork(operator, tree, entry, tree) };
        let own = (root.operand, root.count);
        if root.operand == entry.0 {
            let count = if operator.idempotent { 1 } else { root.count + entry.1 };
            return self.fork(operator, root.left, (root.operand, count), root.right);
        }
        if self.priority(entry.0) > self.priority(root.operand) {
            let (left, right) = self.cut(operator, tree, entry.0);
            return self.fork(operator, left, entry, right);
        }
        if self.compare(entry.0, root.operand).is_lt() {
            let left = self.insert(operator, root.left, entry);
            return self.fork(operator, left, own, root.right);
        }
        let right = self.insert(operator, root.right, entry);
        self.fork(operator, root.left, own, right)
    }

    /// The operands below and above one that the tree does not have.
    fn cut(&mut self, operator: &Operator, tree: Term, operand: Term) -> (Term, Term) {
        let Some(root) = self.branch(tree) else { return (tree, tree) };
        if self.compare(operand, root.operand).is_lt() {
            let (below, above) = self.cut(operator, root.left, operand);
            return (below, self.fork(operator, above, (root.operand, root.count), root.right));
        }
        let (below, above) = self.cut(operator, root.right, operand);
        (self.fork(operator, root.left, (root.operand, root.count), below), above)
    }

    fn remove(&mut self, operator: &Operator, tree: Term, entry: Entry) -> Term {
        let Some(Branch { mut left, operand, mut count, mut right, .. }) = self.branch(tree) else { return tree };
        match self.compare(entry.0, operand) {
            Ordering::Less => left = self.remove(operator, left, entry),
            Ordering::Greater => right = self.remove(operator, right, entry),
            Ordering::Equal if count > entry.1 => count -= entry.1,
            Ordering::Equal => return self.glue(operator, left, right),
        }
        self.fork(operator, left, (operand, count), right)
    }

    fn glue(&mut self, operator: &Operator, below: Term, above: Term) -> Term {
        match (self.branch(below), self.branch(above)) {
            (None, _) => above,
            (_, None) => below,
            (Some(low), Some(high)) if self.priority(low.operand) > self.priority(high.operand) => {
                let right = self.glue(operator, low.right, above);
                self.fork(operator, low.left, (low.operand, low.count), right)
            }
            (_, Some(high)) => {
                let left = self.glue(operator, below, high.left);
                self.fork(operator, left, (high.operand, high.count), high.right)
            }
        }
    }

    /// The canonical sum that is left of a tree without these operands.
    pub(super) fn tree_without(
        &mut self,
        operator: &Operator,
        tree: Term,
        entries: impl Iterator<Item = Entry>,
    ) -> Term {
        let tree = entries.fold(tree, |tree, entry| self.remove(operator, tree, entry));
        if self.tree_size(tree) > LONGEST_CHAIN {
            return tree;
        }
        let mut entries = Vec::new();
        self.push_tree(tree, &mut entries);
        self.chain_of(operator, &entries)
    }

    /// The sum of two canonical sums, neither of which is empty.
    pub(super) fn merge(&mut self, operator: &Operator, a: Term, b: Term) -> Outcome {
        let sizes = [a, b].map(|sum| self.sum_size(operator, sum));
        if sizes[0] + sizes[1] <= LONGEST_CHAIN {
            return Ok(self.merge_chains(operator, a, b));
        }
        if sizes[0] + sizes[1] > MOST_OPERANDS {
            return Err(Limit::Memory.into());
        }
        let (small, large) = if sizes[0] < sizes[1] { (a, b) } else { (b, a) };
        self.with_entries(|store, entries| {
            store.push_entries(operator, small, entries);
            if store.is_tree(operator, large) {
                return Ok(entries.iter().fold(large, |tree, &entry| store.insert(operator, tree, entry)));
            }
            store.push_entries(operator, large, entries);
            store.tally(operator, entries);
            store.sum_of(operator, entries)
        })
    }

    /// Only the operands nearer to the open end than some operand of the other chain are put in place again.
    fn merge_chains(&mut self, operator: &Operator, a: Term, b: Term) -> Term {
        if a == Term::ABSENT || b == Term::ABSENT {
            return if a == Term::ABSENT { b } else { a };
        }
        let [(inner_a, end_a), (inner_b, end_b)] =
            [a, b].map(|sum| self.split(operator, sum).unwrap_or((Term::ABSENT, sum)));
        let (a, b, end) = match self.compare(end_a, end_b) {
            Ordering::Equal if operator.idempotent => (inner_a, inner_b, end_a),
            order if order.is_gt() == operator.leftward => (inner_a, b, end_a),
            _ => (a, inner_b, end_b),
        };
        let inner = self.merge_chains(operator, a, b);
        self.extend(operator, inner, end)
    }

    /// Sorts entries, and makes one of those with the same operand.
    pub(super) fn tally(&self, operator: &Operator, entries: &mut Vec<Entry>) {
        entries.sort_by(|a, b| self.compare(a.0, b.0));
        entries.dedup_by(|later, kept| {
            if later.0 == kept.0 && !operator.idempotent {
                kept.1 = kept.1.saturating_add(later.1);
            }
            later.0 == kept.0
        });
    }

    /// Lends an empty vector that has been used before, which is quicker than a new one.
    #[inline]
    pub(super) fn with_entries<T>(&mut self, work: impl FnOnce(&mut Store, &mut Vec<Entry>) -> T) -> T {
        let mut entries = self.workspace.entries.pop().unwrap_or_default();
        let result = work(self, &mut entries);
        entries.clear();
        self.workspace.entries.push(entries);
        result
    }

    /// Takes every copy of one operand out of a canonical sum: the least one, or else whichever is quickest. Gives the
    /// operand, the sum of its copies, and the rest.
    pub(super) fn peel(&mut self, operator: &Operator, sum: Term, least: bool) -> Outcome<[Term; 3]> {
        if self.is_tree(operator, sum)
            && let Some(mut root) = self.branch(sum)
        {
            while least && let Some(lower) = self.branch(root.left) {
                root = lower;
            }
            let entry = (root.operand, root.count);
            let rest = self.tree_without(operator, sum, std::iter::once(entry));
            return Ok([root.operand, self.sum_of(operator, &[entry])?, rest]);
        }
        let (inner, end) = self.split(operator, sum).unwrap_or((Term::ABSENT, sum));
        if inner == Term::ABSENT || !least {
            return Ok([end, end, inner]);
        }
        self.with_entries(|store, entries| {
            store.push_entries(operator, sum, entries);
            Ok([entries[0].0, store.chain_of(operator, &entries[..1]), store.chain_of(operator, &entries[1..])])
        })
    }

    /// The least operand of a canonical sum.
    pub(super) fn least_operand(&self, operator: &Operator, mut sum: Term) -> Term {
        if self.is_tree(operator, sum) {
            let roots = std::iter::successors(self.branch(sum), |root| self.branch(root.left));
            return roots.last().map_or(sum, |root| root.operand);
        }
        while self.key(sum) == operator.header.0 {
            sum = self.children(sum)[0];
        }
        sum
    }

    /// Whether this is a node of a tree of any operator.
    pub(in crate::term) fn is_any_tree(&self, term: Term) -> bool {
        self.arguments_of(term, sym::BAG).is_some_and(|fields| fields.len() == FIELDS)
    }
}

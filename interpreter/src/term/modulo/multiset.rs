//! Matching under an associative and commutative operator.
//!
//! The rigid items each take an operand, and then the variables share what is left. Equal operands are one option. In a
//! tree, an item is tried only on a range of the operands; see `range`.

use super::Entry;
use super::pattern::{End, Group, Item, Node};
use super::range::Range;
use super::search::{Next, Search};
use crate::term::Term;
use std::cmp::Ordering;

/// The operands of one subject. A position is an index into `State::entries`, or a count of operands in a tree.
#[derive(Clone, Copy)]
struct Pool<'g> {
    group: &'g Group,
    /// The subject if it is a tree, and otherwise `ABSENT`.
    tree: Term,
    start: u32,
    end: u32,
    size: u32,
    /// Where its part of `State::taken` starts.
    taken: usize,
    /// The item that has the anchor, or that was matched out of turn.
    anchored: Option<usize>,
}

/// A variable that is being given operands.
#[derive(Clone, Copy)]
struct Share {
    index: usize,
    variable: usize,
    times: u32,
    /// Where its part of `State::taken` starts.
    taken: usize,
}

impl<'s> Search<'s> {
    pub(super) fn multiset(&mut self, group: &Group, subject: Term, next: Next<'_, 's>) -> bool {
        let (first, taken) = (self.state.entries.len(), self.state.taken.len());
        let pool = if self.store.is_tree(&group.operator, subject) {
            let size = self.store.tree_size(subject);
            Pool { group, tree: subject, start: 0, end: size, size, taken, anchored: None }
        } else {
            self.store.push_entries(&group.operator, subject, &mut self.state.entries);
            let (end, size) = (self.state.entries.len() as u32, self.state.entries[first..].iter().map(|e| e.1).sum());
            Pool { group, tree: Term::ABSENT, start: first as u32, end, size, taken, anchored: None }
        };
        let stopped = match self.attempt.anchor {
            _ if pool.size < group.fewest => false,
            anchor if group.is_root && anchor != Term::ABSENT => self.anchored(pool, anchor, next),
            _ => self.rarest_first(pool, next),
        };
        self.state.entries.truncate(first);
        stopped
    }

    /// In a tree, starts with the item that has the fewest operands to try. What it binds narrows the others.
    fn rarest_first(&mut self, pool: Pool, next: Next<'_, 's>) -> bool {
        let rigid = pool.group.items.iter().enumerate().filter_map(|(index, item)| match item {
            Item::Rigid(node) if pool.tree != Term::ABSENT => Some((index, node, self.range(pool.tree, node))),
            _ => None,
        });
        let Some((index, node, range)) = rigid.min_by_key(|(.., range)| range.end - range.start) else {
            return self.rigid_items(&pool, 0, next);
        };
        let pool = Pool { anchored: Some(index), ..pool };
        self.rigid_item(&pool, node, range, &mut |search| search.rigid_items(&pool, 0, next))
    }

    fn anchored(&mut self, pool: Pool, anchor: Term, next: Next<'_, 's>) -> bool {
        let (group, copies) = (pool.group, self.count(&pool, anchor));
        let has_rest = group.ends[0] == End::Rest;
        let items = &group.items[..group.items.len() - usize::from(has_rest)];
        if copies == 0 {
            return false;
        }
        // Were the anchor in the rest, there would be a match without it, unless that left the rest empty.
        if has_rest && group.operator.unit.is_none() {
            let width = items.iter().try_fold(0, |width, item| match *item {
                Item::Rigid(_) => Some(width + 1),
                Item::Variable { variable, times } => {
                    self.matcher.variables[variable].is_single.then_some(width + times)
                }
            });
            if width.is_none_or(|width| pool.size - copies <= width) {
                return self.rigid_items(&pool, 0, next);
            }
        }
        self.any(0, items.len() as u32, |search, index| {
            let pool = Pool { anchored: Some(index as usize), ..pool };
            match &items[index as usize] {
                Item::Rigid(node) => {
                    search.may_match(node, anchor)
                        && search.taking(&pool, (anchor, 1), &mut |search| {
                            search.node(node, anchor, &mut |search| search.rigid_items(&pool, 0, next))
                        })
                }
                Item::Variable { times, .. } => copies >= *times && search.rigid_items(&pool, 0, next),
            }
        })
    }

    /// The entry at a position, and the next position.
    #[inline]
    fn entry(&self, pool: &Pool, position: u32) -> (Entry, u32) {
        match self.store.entry_at(pool.tree, position) {
            Some((entry, first)) => (entry, first + entry.1),
            None => (self.state.entries.get(position as usize).copied().unwrap_or((Term::UNIT, 0)), position + 1),
        }
    }

    fn count(&self, pool: &Pool, operand: Term) -> u32 {
        if pool.tree == Term::ABSENT {
            let entries = &self.state.entries[pool.start as usize..pool.end as usize];
            return entries.iter().find(|entry| entry.0 == operand).map_or(0, |entry| entry.1);
        }
        let mut tree = pool.tree;
        while let Some(root) = self.store.branch(tree) {
            tree = match self.store.compare(operand, root.operand) {
                Ordering::Less => root.left,
                Ordering::Equal => return root.count,
                Ordering::Greater => root.right,
            };
        }
        0
    }

    /// What was taken from the pool, in a range of `State::taken`.
    #[inline]
    fn taken(&self, pool: &Pool, from: usize, until: usize) -> impl Iterator<Item = Entry> {
        let number = pool.group.number;
        self.state.taken[from..until].iter().filter(move |taken| taken.0 == number).map(|taken| taken.1)
    }

    /// The copies that were not among the first `until` taken. With idempotence, an operand is never used up.
    #[inline]
    fn available(&self, pool: &Pool, (operand, count): Entry, until: usize) -> u32 {
        if pool.group.operator.idempotent {
            return count;
        }
        count - self.taken(pool, pool.taken, until).filter(|taken| taken.0 == operand).map(|taken| taken.1).sum::<u32>()
    }

    #[inline]
    fn taking(&mut self, pool: &Pool, entry: Entry, next: Next<'_, 's>) -> bool {
        self.state.taken.push((pool.group.number, entry));
        let stopped = next(self);
        self.state.taken.pop();
        stopped
    }

    fn rigid_items(&mut self, pool: &Pool, index: usize, next: Next<'_, 's>) -> bool {
        let Some(Item::Rigid(node)) = pool.group.items.get(index) else { return self.bound_items(pool, index, next) };
        if pool.anchored == Some(index) {
            return self.rigid_items(pool, index + 1, next);
        }
        let range = match pool.tree {
            Term::ABSENT => Range { start: self.next_candidate(pool, node, pool.start), end: pool.end, found: None },
            tree => self.range(tree, node),
        };
        self.rigid_item(pool, node, range, &mut |search| search.rigid_items(pool, index + 1, next))
    }

    #[inline]
    fn rigid_item(&mut self, pool: &Pool, node: &Node, range: Range, next: Next<'_, 's>) -> bool {
        self.choose(range.start, range.end, |search, position| {
            let (entry, later) = match range.found {
                Some((first, entry)) if first == position => (entry, first + entry.1),
                _ => search.entry(pool, position),
            };
            let stopped = search.available(pool, entry, search.state.taken.len()) > 0
                && search.node(node, entry.0, &mut |search| search.taking(pool, (entry.0, 1), next));
            (!stopped).then(|| if pool.tree == Term::ABSENT { search.next_candidate(pool, node, later) } else { later })
        })
    }

    #[inline]
    fn next_candidate(&self, pool: &Pool, node: &Node, from: u32) -> u32 {
        let entries = &self.state.entries[from as usize..pool.end as usize];
        entries.iter().position(|entry| self.may_match(node, entry.0)).map_or(pool.end, |offset| from + offset as u32)
    }

    /// Takes the operands of the variables that are bound already.
    fn bound_items(&mut self, pool: &Pool, first: usize, next: Next<'_, 's>) -> bool {
        let (taken, entries, mut fits) = (self.state.taken.len(), self.state.entries.len(), true);
        for item in &pool.group.items[first..] {
            let &Item::Variable { variable, times } = item else { continue };
            let before = self.state.taken.len();
            self.store.push_entries(&pool.group.operator, self.state.values[variable], &mut self.state.entries);
            for index in entries..self.state.entries.len() {
                let (operand, count) = self.state.entries[index];
                let wanted = count.saturating_mul(times);
                fits = fits && self.available(pool, (operand, self.count(pool, operand)), before) >= wanted;
                self.state.taken.push((pool.group.number, (operand, wanted)));
            }
            self.state.entries.truncate(entries);
        }
        let stopped = fits && self.free_items(pool, first, next);
        self.state.taken.truncate(taken);
        stopped
    }

    fn next_share(&self, pool: &Pool, from: usize) -> Option<Share> {
        pool.group.items.iter().enumerate().skip(from).find_map(|(index, item)| match *item {
            Item::Variable { variable, times } if self.state.values[variable] == Term::ABSENT => {
                Some(Share { index, variable, times, taken: self.state.taken.len() })
            }
            _ => None,
        })
    }

    /// How many operands no item has taken.
    fn left_over(&self, pool: &Pool) -> u32 {
        let taken = self.taken(pool, pool.taken, self.state.taken.len());
        match pool.group.operator.idempotent {
            true => pool.size - taken.collect::<rustc_hash::FxHashSet<Entry>>().len() as u32,
            false => pool.size - taken.map(|taken| taken.1).sum::<u32>(),
        }
    }

    fn free_items(&mut self, pool: &Pool, from: usize, next: Next<'_, 's>) -> bool {
        let Some(share) = self.next_share(pool, from) else { return self.finish_multiset(pool, next) };
        let (operator, is_single) = (&pool.group.operator, self.matcher.variables[share.variable].is_single);
        let (is_last, left_over) = (self.next_share(pool, share.index + 1).is_none(), self.left_over(pool));
        if is_last && pool.group.ends[0] != End::Context {
            return (!is_single || left_over <= share.times) && self.all_that_is_left(pool, share, next);
        }
        let most = if operator.idempotent { pool.size } else { left_over / share.times };
        // The last variable is first tried with everything, and the others with one operand.
        let is_greedy = is_last && !is_single && share.times == 1 && left_over > 0;
        let most = if is_single { most.min(1) } else { most - u32::from(is_greedy && !operator.idempotent) };
        let anchor = (self.attempt.anchor, share.times);
        let is_anchored = pool.anchored == Some(share.index);
        if is_anchored && self.available(pool, (anchor.0, self.count(pool, anchor.0)), share.taken) < share.times {
            return false;
        }
        self.choose(u32::from(!is_greedy), most + 2, |search, size| {
            let mut exists = size == 0;
            let mut then = |search: &mut Self| {
                exists = true;
                search.bind_share(pool, share, &mut |search| search.free_items(pool, share.index + 1, next))
            };
            let stopped = match size {
                0 => search.all_that_is_left(pool, share, next),
                _ if size > most => !is_anchored && then(search),
                _ if is_anchored => search
                    .taking(pool, anchor, &mut |search| search.subsets(pool, share, pool.start, size - 1, &mut then)),
                _ => search.subsets(pool, share, pool.start, size, &mut then),
            };
            (!stopped).then_some(if exists { size + 1 } else { size.max(most) + 1 })
        })
    }

    /// Takes `size` operands from the position `from` on, in every way.
    fn subsets(&mut self, pool: &Pool, share: Share, from: u32, size: u32, next: Next<'_, 's>) -> bool {
        if size == 0 {
            return next(self);
        }
        let enough = |search: &Self, from: u32| match pool.tree {
            tree if tree == Term::ABSENT || share.times == 1 => from,
            tree => search.store.next_repeated(tree, from, share.times).unwrap_or(pool.end),
        };
        self.choose(enough(self, from), pool.end, |search, position| {
            let (entry, later) = search.entry(pool, position);
            let most = (search.available(pool, entry, search.state.taken.len()) / share.times).min(size);
            let stopped = search.any(0, most, |search, fewer| {
                search.taking(pool, (entry.0, (most - fewer) * share.times), &mut |search| {
                    crate::term::deeper(|| search.subsets(pool, share, later, size - (most - fewer), next))
                })
            });
            (!stopped).then(|| enough(search, later))
        })
    }

    /// Binds a variable to the operands that it has taken.
    fn bind_share(&mut self, pool: &Pool, share: Share, next: Next<'_, 's>) -> bool {
        let operator = &pool.group.operator;
        let value = match self.state.taken[share.taken..] {
            [] => return operator.unit.is_some_and(|unit| self.bind(share.variable, unit, next)),
            [(_, (operand, count))] if count == share.times => Ok(operand),
            _ if !self.is_needed(share.variable) => Ok(Term::UNIT),
            ref taken => self.store.with_entries(|store, entries| {
                entries.extend(taken.iter().map(|&(_, (operand, count))| (operand, count / share.times)));
                store.tally(operator, entries);
                store.sum_of(operator, entries)
            }),
        };
        match value {
            Ok(value) => self.bind(share.variable, value, next),
            Err(fault) => self.stop(fault),
        }
    }

    /// The last variable takes every operand that no other item has.
    fn all_that_is_left(&mut self, pool: &Pool, share: Share, next: Next<'_, 's>) -> bool {
        let (operator, is_empty) = (&pool.group.operator, self.left_over(pool) == 0);
        if pool.group.is_root {
            self.context = [Term::ABSENT; 2];
        }
        let mut rest = match is_empty {
            true => Term::ABSENT,
            false if self.is_needed(share.variable) => self.remainder(pool),
            false => Term::UNIT,
        };
        if share.times > 1 && !is_empty {
            let divided = self.store.with_entries(|store, entries| {
                store.push_entries(operator, rest, entries);
                let divides = entries.iter().all(|entry| entry.1.is_multiple_of(share.times));
                entries.iter_mut().for_each(|entry| entry.1 /= share.times);
                divides.then(|| store.sum_of(operator, entries).ok()).flatten()
            });
            let Some(divided) = divided else { return false };
            rest = divided;
        }
        let mut shared = Vec::new();
        if operator.idempotent {
            shared.extend(self.taken(pool, pool.taken, share.taken));
            self.store.tally(operator, &mut shared);
        }
        self.with_some_of(pool, share.variable, rest, &shared, next)
    }

    /// Binds a variable to a sum and any of the operands that it may share with other items.
    fn with_some_of(&mut self, pool: &Pool, variable: usize, sum: Term, shared: &[Entry], next: Next<'_, 's>) -> bool {
        let operator = &pool.group.operator;
        let [(operand, _), later @ ..] = shared else {
            let value = if sum == Term::ABSENT { operator.unit } else { Some(sum) };
            return value.is_some_and(|value| self.bind(variable, value, next));
        };
        self.any(0, 2, |search, option| {
            match search.store.combine(operator, sum, if option == 0 { Term::ABSENT } else { *operand }) {
                Ok(sum) => crate::term::deeper(|| search.with_some_of(pool, variable, sum, later, next)),
                Err(fault) => search.stop(fault),
            }
        })
    }

    /// The sum of the operands that no item has taken, or `ABSENT`.
    fn remainder(&mut self, pool: &Pool) -> Term {
        let (operator, number) = (&pool.group.operator, pool.group.number);
        let taken = self.state.taken[pool.taken..].iter().filter(|taken| taken.0 == number).map(|taken| taken.1);
        if pool.tree != Term::ABSENT {
            return self.store.tree_without(operator, pool.tree, taken);
        }
        self.store.with_entries(|store, entries| {
            entries.extend(&self.state.entries[pool.start as usize..pool.end as usize]);
            for (operand, count) in taken {
                if let Some(entry) = entries.iter_mut().find(|entry| entry.0 == operand) {
                    entry.1 = entry.1.saturating_sub(count);
                }
            }
            store.chain_of(operator, entries)
        })
    }

    fn finish_multiset(&mut self, pool: &Pool, next: Next<'_, 's>) -> bool {
        let left_over = self.left_over(pool);
        if pool.group.ends[0] != End::Context {
            return left_over == 0 && next(self);
        }
        if left_over == pool.size {
            return false;
        }
        if self.matcher.reports_part {
            self.context[0] = self.store.with_entries(|store, entries| {
                entries.extend(self.state.taken[pool.taken..].iter().map(|taken| taken.1));
                store.tally(&pool.group.operator, entries);
                store.chain_of(&pool.group.operator, entries)
            });
            return next(self);
        }
        self.context[0] = if left_over > 0 && self.completes() { self.remainder(pool) } else { Term::ABSENT };
        next(self)
    }
}

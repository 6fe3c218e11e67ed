//! A quicker search for the commonest pattern: a few operands of a short multiset, and perhaps a variable for the rest.
//!
//! It finds what `multiset` would, in the same order. Nothing but the choice of operands can be undone, so it needs no
//! continuations, and its cursor is one small integer that holds their positions.

use super::Entry;
use super::bag::LONGEST_CHAIN;
use super::pattern::{End, Group, Item, Matcher, Node};
use super::search::Search;
use crate::term::Term;

const POSITION_BITS: usize = 6;
/// Keeps a search so short that it need not poll.
const MOST_ITEMS: usize = 4;
const _: () = assert!(LONGEST_CHAIN < 1 << POSITION_BITS && MOST_ITEMS * POSITION_BITS < 31);

/// Where a search is to go on.
struct Resume {
    cursor: u32,
    /// Whether the match at the cursor was found before.
    skips: bool,
}

fn position_in(cursor: u32, item: usize) -> usize {
    (cursor >> (POSITION_BITS * item)) as usize % (1 << POSITION_BITS)
}

/// Whether a pattern matches in one way at most, and is shallow enough to recurse on.
fn is_simple(node: &Node, depth: usize) -> bool {
    match node {
        Node::Any | Node::Variable(_) | Node::Constant(_) => true,
        Node::Free(_, parts) => depth < 16 && parts.iter().all(|part| is_simple(&part.1, depth + 1)),
        // A sequence such as `a.f(x).rest`, whose last variable takes whatever follows.
        Node::Group(group) if let [first @ .., Item::Variable { times: 1, .. }] = &group.items[..] => {
            let Group { operator, presets, afterwards, ends, .. } = &**group;
            operator.is_sequence()
                && !operator.leftward
                && presets.is_empty()
                && afterwards.is_empty()
                && *ends == [End::Closed; 2]
                && depth < 16
                && first.iter().all(|item| matches!(item, Item::Rigid(node) if is_simple(node, depth + 1)))
        }
        _ => false,
    }
}

impl Matcher {
    /// Whether the last input is a multiset of simple operands and at most a rest, and the other inputs are simple.
    pub(super) fn has_soup_shape(&self) -> bool {
        let Some(((_, Node::Group(group)), others)) = self.inputs.split_last() else { return false };
        let Group { operator, items, presets, afterwards, ends, .. } = &**group;
        let rigid = items.iter().take_while(|item| matches!(item, Item::Rigid(node) if is_simple(node, 0))).count();
        let takes_rest = match items[rigid..] {
            [] => true,
            [Item::Variable { variable, times: 1 }] => {
                ends[0] != End::Context && self.occurrences[variable] == 1 && !self.variables[variable].is_single
            }
            _ => false,
        };
        operator.commutative
            && !operator.idempotent
            && presets.is_empty()
            && afterwards.is_empty()
            && (1..=MOST_ITEMS).contains(&rigid)
            && takes_rest
            && others.iter().all(|input| is_simple(&input.1, 0))
    }
}

impl Search<'_> {
    /// The record of the next match, or `ABSENT`; or nothing if this is no case for the quicker search.
    #[inline]
    pub(super) fn soup(&mut self) -> Option<Term> {
        let (matcher, attempt) = (self.matcher, self.attempt);
        let ((input, Node::Group(group)), others) = matcher.inputs.split_last()? else { return None };
        let (operator, subject) = (&group.operator, attempt.inputs[*input]);
        if group.is_root && attempt.anchor != Term::ABSENT || self.store.is_tree(operator, subject) {
            return None;
        }
        // The rules of a system, and each match after a failed condition, look at the same subject.
        if self.state.soup.replace((operator.header, operator.unit, subject))
            != Some((operator.header, operator.unit, subject))
        {
            self.state.operands.clear();
            self.store.push_entries(operator, subject, &mut self.state.operands);
        }
        self.state.bound.clear();
        let cursor = attempt.cursor.as_small().map(|cursor| cursor as u32);
        let mut resume = Resume { cursor: cursor.unwrap_or(0), skips: cursor.is_some() && !attempt.repeats };
        let fits = others.iter().all(|(input, node)| self.fits(node, attempt.inputs[*input]));
        let found = if fits { self.place(group, subject, 0, 0, &mut resume) } else { None };
        Some(found.map_or(Term::ABSENT, |cursor| self.report(Term(cursor << 1 | 1))))
    }

    /// Finds operands for the items from `index` on. Gives the cursor of the match.
    fn place(&mut self, group: &Group, subject: Term, index: usize, cursor: u32, resume: &mut Resume) -> Option<u32> {
        let Some(Item::Rigid(node)) = group.items.get(index) else {
            return (!std::mem::take(&mut resume.skips) && self.share_out(group, subject, index, cursor))
                .then_some(cursor);
        };
        let (mut from, bound) = (position_in(resume.cursor, index), self.state.bound.len());
        while let Some(position) = self.next_free(node, from) {
            let (operand, copies) = self.state.operands[position];
            if self.fits(node, operand) {
                let cursor = cursor | (position as u32) << (POSITION_BITS * index);
                self.state.operands[position].1 = copies - 1;
                let found = self.place(group, subject, index + 1, cursor, resume);
                self.state.operands[position].1 = copies;
                if found.is_some() {
                    return found;
                }
            }
            for variable in self.state.bound.drain(bound..) {
                self.state.values[variable] = Term::ABSENT;
            }
            (from, resume.cursor) = (position + 1, 0);
        }
        None
    }

    /// The first position from `from` on with an operand that is not taken, and has the key that the item needs.
    #[inline]
    fn next_free(&self, node: &Node, from: usize) -> Option<usize> {
        let wanted = match *node {
            Node::Free(key, _) => Some(key),
            Node::Constant(constant) => Some(constant.0),
            _ => None,
        };
        let is_free =
            |&(operand, copies): &Entry| wanted.is_none_or(|key| self.store.key(operand) == key) && copies > 0;
        Some(from + self.state.operands[from..].iter().position(is_free)?)
    }

    /// Matches a simple pattern, and notes the variables that it binds.
    fn fits(&mut self, node: &Node, term: Term) -> bool {
        match node {
            &Node::Variable(variable) if self.state.values[variable] == Term::ABSENT => {
                self.state.values[variable] = term;
                self.state.bound.push(variable);
                term != self.matcher.variables[variable].excluded
            }
            Node::Free(key, parts) if self.store.key(term) == *key => {
                parts.iter().all(|(index, part)| self.fits(part, self.store.heap.payload(term.0, index + 1)[*index]))
            }
            Node::Group(group) => self.fits_sequence(group, term),
            _ => self.may_match(node, term),
        }
    }

    #[inline(never)]
    fn fits_sequence(&mut self, Group { operator, items, .. }: &Group, sequence: Term) -> bool {
        let mut rest = (Some(sequence) != operator.unit).then_some(sequence);
        items.iter().all(|item| match (item, rest) {
            (Item::Rigid(_), None) => false,
            (Item::Rigid(node), Some(chain)) => {
                let parts = self.store.split(operator, chain);
                rest = parts.map(|(inner, _)| inner);
                self.fits(node, parts.map_or(chain, |(_, operand)| operand))
            }
            (&Item::Variable { variable, .. }, _) => {
                rest.or(operator.unit).is_some_and(|value| self.fits(&Node::Variable(variable), value))
            }
        })
    }

    /// Gives the operands that `taken` items have left to the rest or to the context, if there is one for them.
    fn share_out(&mut self, group: &Group, subject: Term, taken: usize, cursor: u32) -> bool {
        let (operator, is_whole) = (&group.operator, self.state.operands.iter().all(|operand| operand.1 == 0));
        let part = |search: &mut Self| {
            let mut positions: [usize; MOST_ITEMS] = std::array::from_fn(|item| position_in(cursor, item));
            positions[..taken].sort_unstable();
            search.store.chain_of(operator, &positions.map(|position| (search.state.operands[position].0, 1))[..taken])
        };
        let rest = |search: &mut Self| {
            let part = part(search);
            search.store.edit_chain(operator, subject, part, Term::ABSENT)
        };
        match group.items.get(taken) {
            Some(&Item::Variable { variable, .. }) => {
                let value = match operator.unit {
                    None if is_whole => return false,
                    Some(unit) if is_whole => unit,
                    _ if self.is_needed(variable) => rest(self),
                    _ => Term::UNIT,
                };
                self.state.values[variable] = value;
                return value != self.matcher.variables[variable].excluded;
            }
            _ if group.ends[0] != End::Context => return is_whole,
            _ if self.matcher.reports_part => self.context[0] = part(self),
            _ if self.completes() => self.context[0] = rest(self),
            _ => {}
        }
        true
    }
}

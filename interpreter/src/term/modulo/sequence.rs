//! Matching under an operator that is associative but not commutative.
//!
//! The items take stretches of the operands, from left to right. With idempotence a stretch may begin inside those
//! before it, since `u v v w` is `u v w`.

use super::pattern::{End, Group, Item};
use super::search::{Next, Search};
use crate::term::{Term, deeper};

/// The operands of one subject: `length` of `State::letters`, from `first` on.
#[derive(Clone, Copy)]
struct Word<'g> {
    group: &'g Group,
    first: usize,
    length: u32,
    /// Whether the match must reach the open end.
    is_anchored: bool,
    /// Where the match begins.
    start: u32,
    spread: Spread,
}

/// How many operands the items before a tail take.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spread {
    Any,
    OneEach,
    NotOneEach,
}

const UNBOUNDED: u32 = u32::MAX;

impl<'s> Search<'s> {
    pub(super) fn sequence(&mut self, group: &Group, subject: Term, next: Next<'_, 's>) -> bool {
        let is_anchored = group.is_root && self.attempt.anchor != Term::ABSENT;
        let word = Word { group, first: 0, length: 0, is_anchored, start: 0, spread: Spread::Any };
        if !group.has_tail || group.operator.leftward || self.reach(&word) != UNBOUNDED {
            return self.word(word, subject, next);
        }
        // A rule such as `f(x.rest)` most often ends with its first match, and that needs only the first operands.
        self.may_begin(group, subject)
            && self.any(0, 2, |search, option| {
                let spread = if option == 0 { Spread::OneEach } else { Spread::NotOneEach };
                search.word(Word { spread, ..word }, subject, next)
            })
    }

    /// A quick test of the items before the first variable, for a chain that is open at its beginning.
    fn may_begin(&self, group: &Group, mut chain: Term) -> bool {
        for item in &group.items {
            let (Item::Rigid(node), Some((inner, operand))) = (item, self.store.split(&group.operator, chain)) else {
                break;
            };
            if !self.may_match(node, operand) {
                return false;
            }
            chain = inner;
        }
        true
    }

    /// The most operands that the items can take, but for one at the closed end that takes any rest.
    fn reach(&self, word: &Word) -> u32 {
        let Group { operator, items, ends, has_tail, .. } = word.group;
        let closed = usize::from(!operator.leftward);
        let skipped = (ends[closed] == End::Rest || *has_tail).then(|| closed * (items.len() - 1));
        let counted = (0..items.len()).filter(|&index| Some(index) != skipped);
        counted.fold(0, |width: u32, index| width.saturating_add(self.widths(word, index).1))
    }

    fn word(&mut self, mut word: Word, subject: Term, next: Next<'_, 's>) -> bool {
        let (Word { group, is_anchored, .. }, operator, width) = (word, &word.group.operator, self.reach(&word));
        // A match at the open end sees only as many operands as it can use. Those beyond them pass for one.
        let most = if is_anchored || group.has_tail { width } else { UNBOUNDED };
        (word.first, word.length) = self.spell(group, subject, most);
        let starts = match group.ends[0] {
            End::Context if !is_anchored => 0..word.length,
            End::Context if operator.leftward => word.length.saturating_sub(width)..word.length,
            _ => 0..1,
        };
        let end = self.state.letters.len();
        self.sequences += 1;
        let stopped =
            self.any(starts.start, starts.end, |search, start| search.items(&Word { start, ..word }, 0, start, next));
        self.sequences -= 1;
        if word.first > 0 {
            self.state.letters.truncate(end - word.length as usize);
        }
        stopped
    }

    /// Lays out the operands, of which only the `most` at the open end are told apart. Gives their place and number.
    /// The first sequence is kept for the next search, which after a failed condition is in the same one.
    fn spell(&mut self, group: &Group, subject: Term, most: u32) -> (usize, u32) {
        let (operator, state) = (&group.operator, &mut *self.state);
        if self.sequences == 0 {
            match state.flattened {
                Some((header, known, length)) if header == operator.header && known == subject && most == UNBOUNDED => {
                    return (0, length as u32);
                }
                _ => state.flattened = None,
            }
            state.letters.clear();
        }
        let (first, mut chain) =
            (state.letters.len(), if Some(subject) == operator.unit { Term::ABSENT } else { subject });
        while chain != Term::ABSENT {
            let parts = self.store.split(operator, chain).filter(|_| state.letters.len() - first < most as usize);
            let (inner, operand) = parts.unwrap_or((Term::ABSENT, chain));
            state.letters.push((operand, chain));
            chain = inner;
        }
        if operator.leftward {
            state.letters[first..].reverse();
        }
        if self.sequences == 0 && most == UNBOUNDED {
            state.flattened = Some((operator.header, subject, state.letters.len()));
        }
        (first, (state.letters.len() - first) as u32)
    }

    /// The fewest and the most operands that an item may take.
    #[inline]
    fn widths(&self, word: &Word, index: usize) -> (u32, u32) {
        let Group { operator, items, ends, .. } = word.group;
        let Item::Variable { variable, .. } = items[index] else { return (1, 1) };
        if word.spread == Spread::OneEach && index + 1 < items.len() {
            return (1, 1);
        }
        let about = &self.matcher.variables[variable];
        let fewest = u32::from(operator.unit.is_none_or(|unit| unit == about.excluded));
        let (open, open_index) = if operator.leftward { (1, items.len() - 1) } else { (0, 0) };
        // Were the rest at the open end any longer, there would be a match without the anchor.
        if word.is_anchored && ends[open] == End::Rest && index == open_index {
            return (fewest, fewest);
        }
        (fewest, if about.is_single { 1 } else { UNBOUNDED })
    }

    /// Matches the items from `index` on, when the operands before `position` are covered.
    fn items(&mut self, word: &Word, index: usize, position: u32, next: Next<'_, 's>) -> bool {
        let Group { operator, items, ends, .. } = word.group;
        let reaches_end = ends[1] != End::Context || word.is_anchored && operator.leftward;
        if index == items.len() {
            return (position == word.length || !reaches_end) && self.finish_sequence(word, position, next);
        }
        match word.spread {
            Spread::NotOneEach if position as usize != index => {
                return self.items(&Word { spread: Spread::Any, ..*word }, index, position, next);
            }
            Spread::NotOneEach if index + 1 == items.len() => return false,
            _ => {}
        }
        let (mut fewest, mut most) = self.widths(word, index);
        if operator.idempotent {
            return self.any(0, position - word.start + 1, |search, back| {
                let (fewest, most) = (fewest.max(back), most.min(word.length - position + back));
                search.item(word, index, position - back, (fewest, most), next)
            });
        }
        let later = (index + 1..items.len()).map(|later| self.widths(word, later));
        let later = later.fold((0, 0), |sum: (u32, u32), widths| (sum.0 + widths.0, sum.1.saturating_add(widths.1)));
        let Some(room) = (word.length - position).checked_sub(later.0) else { return false };
        most = most.min(room);
        if reaches_end {
            fewest = fewest.max((word.length - position).saturating_sub(later.1));
        }
        self.item(word, index, position, (fewest, most), next)
    }

    fn item(&mut self, word: &Word, index: usize, from: u32, (fewest, most): (u32, u32), next: Next<'_, 's>) -> bool {
        let Group { operator, items, .. } = word.group;
        if fewest > most {
            return false;
        }
        let variable = match &items[index] {
            Item::Rigid(node) => {
                let operand = self.state.letters[word.first + from as usize].0;
                return self.node(node, operand, &mut |search| search.items(word, index + 1, from + 1, next));
            }
            Item::Variable { variable, .. } => *variable,
        };
        let mut take = |search: &mut Self, width: u32| {
            let value = match width {
                0 => operator.unit.unwrap_or(Term::UNIT),
                2.. if !search.is_needed(variable) => Term::UNIT,
                _ => search.stretch(word, from, from + width),
            };
            search.bind(variable, value, &mut |search| deeper(|| search.items(word, index + 1, from + width, next)))
        };
        match self.state.values[variable] {
            Term::ABSENT if fewest == most => take(self, most),
            // The last variable is first tried with everything, and the others with one operand.
            Term::ABSENT if index + 1 == items.len() => {
                self.any(0, most - fewest + 1, |search, option| take(search, most - option))
            }
            Term::ABSENT => {
                let first = fewest.max(1);
                self.any(first, first + most - fewest + 1, |search, width| take(search, width % (most + 1)))
            }
            _ if operator.idempotent => self.any(fewest, most + 1, take),
            value => {
                let width = self.store.sum_size(operator, value);
                (fewest..=most).contains(&width) && take(self, width)
            }
        }
    }

    /// The sum of the operands from `from` until `until`, or `ABSENT`.
    fn stretch(&mut self, word: &Word, from: u32, until: u32) -> Term {
        let operator = &word.group.operator;
        let letters = &self.state.letters[word.first..][from as usize..until as usize];
        let add = |sum, letter: &(Term, Term)| match operator.idempotent {
            true if operator.leftward => self.store.combine(operator, sum, letter.0).unwrap_or(sum),
            true => self.store.combine(operator, letter.0, sum).unwrap_or(sum),
            false => self.store.extend(operator, sum, letter.0),
        };
        match (letters, operator.leftward) {
            ([.., last], true) if from == 0 && !operator.idempotent => last.1,
            ([first, ..], false) if until == word.length && !operator.idempotent => first.1,
            (_, true) => letters.iter().fold(Term::ABSENT, add),
            (_, false) => letters.iter().rfold(Term::ABSENT, add),
        }
    }

    fn finish_sequence(&mut self, word: &Word, end: u32, next: Next<'_, 's>) -> bool {
        if word.group.is_root && end == word.start {
            return false;
        }
        if word.group.is_root && self.completes() {
            self.context = [self.stretch(word, 0, word.start), self.stretch(word, end, word.length)];
        }
        next(self)
    }
}

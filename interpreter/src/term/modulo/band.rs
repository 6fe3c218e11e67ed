//! Words under an operator that is associative and idempotent, but not commutative.
//!
//! A word has endless spellings, and a match may need a longer one than the canonical: `x c a y` matches `a b c`, which
//! is `a b c c a a b c`. What `sequence` cannot find among stretches is found here. Since `w u w = w` whenever the letters
//! of `u` are in `w`, some items can be completed to a match just if they match with `w` for each other item.

use super::Entry;
use super::pattern::{Group, Item, Need};
use super::search::{Next, Search};
use crate::fault::Fault;
use crate::term::{Term, deeper};
use rustc_hash::{FxHashMap, FxHashSet};

/// There are 332,380 distinct words of up to four letters, and more than 10^12 of five.
const MOST_LETTERS: usize = 4;

pub(super) fn canonical_word(word: &[Entry]) -> Vec<Entry> {
    reduced(word, &mut FxHashMap::default())
}

/// Green and Rees showed that two words are equal if their *heads* are, the shortest prefixes that hold every letter, and
/// their *tails*, the shortest such suffixes. So the canonical form is made of those two.
fn reduced<'w>(word: &'w [Entry], known: &mut FxHashMap<&'w [Entry], Vec<Entry>>) -> Vec<Entry> {
    if let Some(form) = known.get(word) {
        return form.clone();
    }
    let mut seen = FxHashSet::default();
    let newest = (0..word.len()).filter(|&index| seen.insert(word[index])).last();
    let Some(last) = newest.filter(|_| seen.len() < word.len()) else { return word.to_vec() };
    let first = (0..word.len()).rev().filter(|&index| seen.remove(&word[index])).last().unwrap_or(0);
    let mut form = deeper(|| reduced(&word[..last], known));
    form.push(word[last]);
    let suffix = [vec![word[first]], deeper(|| reduced(&word[first + 1..], known))].concat();
    let overlap = (0..=suffix.len()).rev().find(|&length| form.ends_with(&suffix[..length])).unwrap_or(0);
    form.extend(&suffix[overlap..]);
    known.insert(word, form.clone());
    form
}

/// How many heads hold just so many letters. A head is a word of all letters but one, and then that one.
fn head_count(letters: usize) -> u32 {
    if letters == 0 { 1 } else { letters as u32 * head_count(letters - 1).pow(2) }
}

/// The head with this number. Read backwards, it is the tail with that number.
fn head(letters: &[Entry], number: u32) -> Vec<Entry> {
    let Some(fewer) = letters.len().checked_sub(1) else { return Vec::new() };
    let (mut others, count) = (letters.to_vec(), head_count(fewer));
    let last = others.remove((number / count / count) as usize);
    let tail = head(&others, number % count).into_iter().rev();
    head(&others, number / count % count).into_iter().chain(tail).chain([last]).collect()
}

struct Subject<'g> {
    group: &'g Group,
    term: Term,
    word: Vec<Entry>,
    letters: Vec<Entry>,
}

impl<'s> Search<'s> {
    /// Every match of a whole word that is not the unit.
    pub(super) fn band(&mut self, group: &Group, term: Term, next: Next<'_, 's>) -> bool {
        let (mut word, mut seen) = (Vec::new(), FxHashSet::default());
        if let Err(fault) = self.store.push_leaves(&group.operator, term, &mut word) {
            return self.stop(fault);
        }
        if group.is_root {
            self.context = [Term::ABSENT; 2];
        }
        let letters = word.iter().copied().filter(|&letter| seen.insert(letter)).collect();
        self.band_items(&Subject { group, term, word, letters }, &mut Vec::new(), next)
    }

    /// `operands` are those that the rigid items have taken so far.
    fn band_items(&mut self, subject: &Subject, operands: &mut Vec<Entry>, next: Next<'_, 's>) -> bool {
        let (Group { operator, items, .. }, letters) = (subject.group, &subject.letters);
        if !self.may_complete(subject, operands, None) {
            return false;
        }
        let mut rigid = items.iter().filter_map(|item| if let Item::Rigid(node) = item { Some(node) } else { None });
        if let Some(node) = rigid.nth(operands.len()) {
            return self.any(0, letters.len() as u32, |search, option| {
                operands.push(letters[option as usize]);
                let stopped = search.node(node, letters[option as usize].0, &mut |search| {
                    deeper(|| search.band_items(subject, operands, next))
                });
                operands.pop();
                stopped
            });
        }
        let unbound = items.iter().filter_map(|item| match *item {
            Item::Variable { variable, .. } if self.state.values[variable] == Term::ABSENT => Some(variable),
            _ => None,
        });
        let Some(variable) = unbound.min_by_key(|&variable| !self.matcher.variables[variable].is_single) else {
            return next(self);
        };
        let (about, taken) = (self.matcher.variables[variable], operands.clone());
        let mut bind = |search: &mut Self, value: Term| {
            search.bind(variable, value, &mut |search| deeper(|| search.band_items(subject, operands, next)))
        };
        // If nothing tells its values apart, the whole word serves as well as any.
        let is_told = about.need == Need::Always || about.need == Need::Finally && self.matcher.wants_every;
        self.any(0, if about.is_single || is_told { 3 } else { 1 }, |search, option| match option {
            0 => !about.is_single && bind(search, subject.term),
            1 => operator.unit.is_some_and(|unit| bind(search, unit)),
            _ if about.is_single => {
                search.any(0, letters.len() as u32, |search, option| bind(search, letters[option as usize].0))
            }
            _ => search.every_word(subject, &taken, variable, &mut bind),
        })
    }

    /// Tries each word of the subject's letters as the value of a variable.
    fn every_word(
        &mut self,
        subject: &Subject,
        operands: &[Entry],
        variable: usize,
        bind: &mut dyn FnMut(&mut Self, Term) -> bool,
    ) -> bool {
        if subject.letters.len() > MOST_LETTERS {
            return self.stop(Fault::mistake(format!(
                "modulo `assoc` and `idem` without `comm`, a variable can stand for too many words to try them all \
                 once there are more than {MOST_LETTERS} distinct operands; test that it is one operand, or add `comm`"
            )));
        }
        self.any(1, 1 << subject.letters.len(), |search, subset| {
            let chosen = subject.letters.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
            let letters: Vec<Entry> = chosen.map(|(_, &letter)| letter).collect();
            let count = head_count(letters.len());
            search.any(0, count, |search, number| {
                // If a word with this head will do, so will the head followed by the whole.
                let head = head(&letters, number);
                search.may_complete(subject, operands, Some((variable, &[&head[..], &subject.word].concat())))
                    && search.any(0, count, |search, number| {
                        let tail = self::head(&letters, number).into_iter().rev();
                        let word = canonical_word(&head.iter().copied().chain(tail).collect::<Vec<Entry>>());
                        let value = search.store.chain_of(&subject.group.operator, &word);
                        bind(search, value)
                    })
            })
        })
    }

    /// Whether the items match, with the whole word for each that is not known. `guess` is a word for one variable.
    fn may_complete(&self, subject: &Subject, operands: &[Entry], guess: Option<(usize, &[Entry])>) -> bool {
        let (operator, mut operands, mut spelling) = (&subject.group.operator, operands.iter(), Vec::new());
        for item in &subject.group.items {
            let value = match (item, guess) {
                (&Item::Variable { variable, .. }, Some((guessed, word))) if variable == guessed => {
                    spelling.extend(word);
                    continue;
                }
                (&Item::Variable { variable, .. }, _) => self.state.values[variable],
                (Item::Rigid(_), _) => operands.next().map_or(Term::ABSENT, |operand| operand.0),
            };
            match value {
                Term::ABSENT => spelling.extend(&subject.word),
                _ => self.store.push_entries(operator, value, &mut spelling),
            }
        }
        canonical_word(&spelling) == subject.word
    }
}

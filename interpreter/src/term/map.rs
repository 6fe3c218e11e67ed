//! Canonical maps and sets: tries on the identity of the keys, so that equal contents give the same term.
//!
//! A map or set is its size and a trie. A trie is `[]`, an entry, or a branch on four bits of the hash with at least
//! two entries below it. Where all 32 bits agree it is a list of entries, ordered by the age of their keys.
//! A set is kept as a map to `()`, and every function here takes either. A small map whose keys are symbols is flat
//! instead; see `record`.

use super::heap::{Header, shape};
use super::record::{Draft, MOST_FIELDS};
use super::{Store, Term};

const ENTRY: Header = Header::new(shape::ENTRY, 2);

/// A bijection, so that only equal identities collide.
fn scramble(identity: u32) -> u32 {
    let product = identity.wrapping_mul(0x9E37_79B1);
    product ^ product >> 15
}

fn small(value: u32) -> Term {
    Term(value << 1 | 1)
}

impl Store {
    pub fn empty_map(&mut self) -> Term {
        self.node(Header::new(shape::MAP, 2), &[Term::ZERO, Term::NIL])
    }

    pub fn empty_set(&mut self) -> Term {
        self.node(Header::new(shape::SET, 2), &[Term::ZERO, Term::NIL])
    }

    /// A later entry replaces an earlier one with the same key.
    pub fn map(&mut self, entries: &[(Term, Term)]) -> Term {
        let mut draft = Draft::new(&[]);
        match entries.iter().all(|&(key, value)| draft.put(key, value)) {
            true => draft.finish(self),
            false => self.gather(shape::MAP, entries.iter().copied()),
        }
    }

    pub fn set(&mut self, elements: &[Term]) -> Term {
        self.gather(shape::SET, elements.iter().map(|&element| (element, Term::UNIT)))
    }

    fn gather(&mut self, shape: u32, entries: impl DoubleEndedIterator<Item = (Term, Term)>) -> Term {
        let mut hashed: Vec<(u32, Term, Term)> =
            entries.rev().map(|(key, value)| (scramble(self.identity(key)), key, value)).collect();
        hashed.sort_by_key(|&(hash, key, _)| (hash, key.0));
        hashed.dedup_by_key(|entry| entry.1);
        let trie = self.trie(&hashed, 0);
        self.node(Header::new(shape, 2), &[small(hashed.len() as u32), trie])
    }

    /// The trie of entries that are sorted by hash and agree in its first `depth` digits.
    fn trie(&mut self, entries: &[(u32, Term, Term)], depth: u32) -> Term {
        match *entries {
            [] => Term::NIL,
            [(_, key, value)] => self.node(ENTRY, &[key, value]),
            _ if depth == 8 => {
                let leaves: Vec<Term> =
                    entries.iter().map(|&(_, key, value)| self.node(ENTRY, &[key, value])).collect();
                self.list(&leaves)
            }
            _ => {
                let (mut present, mut fields) = (0, vec![Term::ZERO]);
                for group in entries.chunk_by(|a, b| digit(a.0, depth) == digit(b.0, depth)) {
                    present |= digit(group[0].0, depth);
                    fields.push(self.trie(group, depth + 1));
                }
                fields[0] = small(present);
                self.node(Header::new(shape::BRANCH, fields.len()), &fields)
            }
        }
    }

    pub fn map_size(&self, map: Term) -> usize {
        self.as_record(map).map_or_else(|| self.children(map)[0].0 as usize >> 1, <[_]>::len)
    }

    #[inline]
    pub fn map_get(&self, map: Term, key: Term) -> Option<Term> {
        match self.as_record(map) {
            Some(entries) => entries.iter().find(|entry| entry[0] == key).map(|entry| entry[1]),
            None => self.trie_get(map, key),
        }
    }

    fn trie_get(&self, map: Term, key: Term) -> Option<Term> {
        let hash = scramble(self.known_identity(key)?);
        let (mut trie, mut depth) = (self.children(map)[1], 0);
        loop {
            let fields = self.children(trie);
            match self.shape(trie)? {
                shape::ENTRY => return (fields[0] == key).then_some(fields[1]),
                shape::BRANCH => {
                    let (present, bit) = (fields[0].0 >> 1, digit(hash, depth));
                    if present & bit == 0 {
                        return None;
                    }
                    (trie, depth) = (fields[1 + (present & (bit - 1)).count_ones() as usize], depth + 1);
                }
                _ => return self.trie_entries(trie).into_iter().find(|entry| entry.0 == key).map(|entry| entry.1),
            }
        }
    }

    pub fn map_put(&mut self, map: Term, key: Term, value: Term) -> Term {
        self.map_put_all(map, &[[key, value]])
    }

    pub fn map_put_all(&mut self, map: Term, changes: &[[Term; 2]]) -> Term {
        let mut draft = match self.as_record(map) {
            Some(entries) => Draft::new(entries),
            None if self.map_size(map) == 0 => Draft::new(&[]),
            None => return changes.iter().fold(map, |map, &[key, value]| self.update(map, key, Some(value))),
        };
        if changes.iter().all(|&[key, value]| draft.put(key, value)) {
            return draft.finish(self);
        }
        let entries = self.unordered_entries(map).into_iter().chain(changes.iter().map(|&[key, value]| (key, value)));
        self.gather(shape::MAP, entries)
    }

    pub fn set_add(&mut self, set: Term, element: Term) -> Term {
        self.update(set, element, Some(Term::UNIT))
    }

    pub fn map_remove(&mut self, map: Term, key: Term) -> Term {
        let smaller = if self.as_record(map).is_some() { map } else { self.update(map, key, None) };
        let is_flat = self.as_record(map).is_some()
            || self.shape(map) == Some(shape::MAP)
                && self.map_size(smaller) <= MOST_FIELDS
                && self.has_only_symbols(self.children(smaller)[1]);
        if !is_flat {
            return smaller;
        }
        let mut entries = self.unordered_entries(smaller);
        entries.retain(|entry| entry.0 != key);
        self.map(&entries)
    }

    fn has_only_symbols(&self, trie: Term) -> bool {
        match self.as_entry(trie) {
            Some((key, _)) => key.as_symbol().is_some(),
            None => self.children(trie).iter().all(|&field| self.has_only_symbols(field)),
        }
    }

    fn update(&mut self, map: Term, key: Term, value: Option<Term>) -> Term {
        let before = self.map_get(map, key);
        if before == value {
            return map;
        }
        let size = self.map_size(map) + usize::from(value.is_some()) - usize::from(before.is_some());
        let hash = scramble(self.identity(key));
        let trie = self.update_trie(self.children(map)[1], 0, hash, key, value);
        self.node(Header(self.key(map)), &[small(size as u32), trie])
    }

    fn update_trie(&mut self, trie: Term, depth: u32, hash: u32, key: Term, value: Option<Term>) -> Term {
        if self.shape(trie) != Some(shape::BRANCH) {
            let others = self.trie_entries(trie).into_iter().filter(|entry| entry.0 != key);
            let mut entries: Vec<(u32, Term, Term)> = others
                .chain(value.map(|value| (key, value)))
                .map(|(key, value)| (scramble(self.identity(key)), key, value))
                .collect();
            entries.sort_by_key(|&(hash, key, _)| (hash, key.0));
            return self.trie(&entries, depth);
        }
        let mut fields: Vec<Term> = Vec::with_capacity(17);
        fields.extend_from_slice(self.children(trie));
        let (present, bit) = (fields[0].0 >> 1, digit(hash, depth));
        let index = 1 + (present & (bit - 1)).count_ones() as usize;
        let below = if present & bit == 0 { Term::NIL } else { fields.remove(index) };
        let below = self.update_trie(below, depth + 1, hash, key, value);
        fields[0] = small(if below == Term::NIL { present & !bit } else { present | bit });
        if below != Term::NIL {
            fields.insert(index, below);
        }
        match fields[1..] {
            [only] if self.key(only) == ENTRY.0 => only,
            _ => self.node(Header::new(shape::BRANCH, fields.len()), &fields),
        }
    }

    fn trie_entries(&self, trie: Term) -> Vec<(Term, Term)> {
        fn gather(store: &Store, trie: Term, entries: &mut Vec<(Term, Term)>) {
            match *store.children(trie) {
                [key, value] if store.key(trie) == ENTRY.0 => entries.push((key, value)),
                ref fields => fields.iter().for_each(|&field| gather(store, field, entries)),
            }
        }
        let mut entries = Vec::new();
        gather(self, trie, &mut entries);
        entries
    }

    /// The entries in an order that no result may depend on.
    pub fn unordered_entries(&self, map: Term) -> Vec<(Term, Term)> {
        match self.as_record(map) {
            Some(entries) => entries.iter().map(|&[key, value]| (key, value)).collect(),
            None => self.trie_entries(self.children(map)[1]),
        }
    }

    /// The entries in the order of their keys.
    pub fn map_entries(&self, map: Term) -> Vec<(Term, Term)> {
        let mut entries = self.unordered_entries(map);
        entries.sort_unstable_by(|a, b| self.compare(a.0, b.0));
        entries
    }

    /// The keys of a map or the elements of a set, in order.
    pub fn map_keys(&self, map: Term) -> Vec<Term> {
        self.map_entries(map).into_iter().map(|entry| entry.0).collect()
    }
}

/// The bit that stands for this hash in a branch at this depth.
fn digit(hash: u32, depth: u32) -> u32 {
    1 << (hash >> (28 - 4 * depth) & 15)
}

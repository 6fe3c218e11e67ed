//! Unification, matching and substitution, in time linear in the number of distinct subterms.
//!
//! Two maps are compared value by value if they have the same keys. Two sets agree only if they are equal.

use super::{Store, Term, View, sym};
use crate::fault::Outcome;
use rustc_hash::{FxHashMap, FxHashSet};

/// Classes of terms found equal: each term that is not the representative of its class points to another.
#[derive(Default)]
struct Classes(FxHashMap<Term, Term>);

impl Classes {
    fn find(&mut self, mut term: Term) -> Term {
        while let Some(&parent) = self.0.get(&term) {
            let Some(&grandparent) = self.0.get(&parent) else { return parent };
            self.0.insert(term, grandparent);
            term = grandparent;
        }
        term
    }
}

impl Store {
    /// Adds the pairs of corresponding parts of two distinct terms, first pair last, if their outer layers agree.
    fn decompose(&self, left: Term, right: Term, pairs: &mut Vec<(Term, Term)>) -> bool {
        let agree = self.key(left) == self.key(right)
            && match self.view(left) {
                View::Application(..) | View::Cons(..) => true,
                View::Map => self.map_keys(left) == self.map_keys(right),
                _ => false,
            };
        if agree {
            pairs.extend(self.parts(left).iter().copied().zip(self.parts(right).iter().copied()).rev());
        }
        agree
    }

    /// The bindings of an idempotent most general unifier.
    pub fn unify(&mut self, left: Term, right: Term) -> Option<Vec<(Term, Term)>> {
        let (mut classes, mut bound, mut pairs) = (Classes::default(), Vec::new(), vec![(left, right)]);
        while let Some((left, right)) = pairs.pop() {
            let (mut left, mut right) = (classes.find(left), classes.find(right));
            if left == right {
                continue;
            }
            if left.as_variable().is_none() && right.as_variable().is_some() {
                (left, right) = (right, left);
            }
            if left.as_variable().is_some() {
                bound.push(left);
            } else if !self.decompose(left, right, &mut pairs) {
                return None;
            }
            classes.0.insert(left, right);
        }
        let mut solved = FxHashMap::default();
        bound.into_iter().map(|variable| Some((variable, self.solve(variable, &mut classes, &mut solved)?))).collect()
    }

    /// The term that a class stands for, unless it contains itself. `solved` maps a class in progress to `ABSENT`.
    fn solve(&mut self, term: Term, classes: &mut Classes, solved: &mut FxHashMap<Term, Term>) -> Option<Term> {
        let mut values: Vec<Term> = Vec::new();
        let mut pending: Vec<(Term, Option<u32>)> = vec![(term, None)];
        while let Some((term, start)) = pending.pop() {
            if let Some(start) = start {
                let value = self.with_parts(term, &values[start as usize..]);
                values.truncate(start as usize);
                values.push(value);
                solved.insert(term, value);
                continue;
            }
            let term = classes.find(term);
            match solved.get(&term) {
                _ if !term.is_node() => values.push(term),
                Some(&Term::ABSENT) => return None,
                Some(&value) => values.push(value),
                None => {
                    solved.insert(term, Term::ABSENT);
                    pending.push((term, Some(values.len() as u32)));
                    pending.extend(self.parts(term).iter().rev().map(|&part| (part, None)));
                }
            }
        }
        values.pop()
    }

    /// The bindings that turn `pattern` into `subject`, whose own variables are constants.
    pub fn matching(&self, pattern: Term, subject: Term) -> Option<Vec<(Term, Term)>> {
        // Under one substitution a subpattern has one instance, so a second visit is a comparison.
        let mut instances: FxHashMap<Term, Term> = FxHashMap::default();
        let (mut bindings, mut pairs) = (Vec::new(), vec![(pattern, subject)]);
        while let Some((pattern, subject)) = pairs.pop() {
            let fits = match instances.insert(pattern, subject) {
                Some(earlier) => earlier == subject,
                None if pattern.as_variable().is_some() => {
                    bindings.push((pattern, subject));
                    true
                }
                None if pattern.is_node() && self.decompose(pattern, subject, &mut pairs) => true,
                None => {
                    pairs.extend(self.parts(pattern).iter().map(|&part| (part, part)));
                    pattern == subject
                }
            };
            if !fits {
                return None;
            }
        }
        Some(bindings)
    }

    /// Whether the terms differ only in the names of their variables.
    pub fn is_variant(&self, left: Term, right: Term) -> bool {
        let mut targets = FxHashSet::default();
        self.matching(left, right).is_some_and(|bindings| {
            bindings.iter().all(|&(_, target)| target.as_variable().is_some() && targets.insert(target))
        })
    }

    /// Replaces the variables that are keys of `bindings`, all at once. A variable may stand for a head.
    pub fn substitute(&mut self, term: Term, bindings: Term) -> Outcome {
        self.summarise(term, |store, term, parts: &[Term]| {
            Ok(match store.view(term) {
                View::Variable(_) => store.map_get(bindings, term).unwrap_or(term),
                View::Application(sym::CALL, [head, ..]) if head.as_variable().is_some() => {
                    match parts[0].as_symbol() {
                        Some(head) => store.apply(head, &parts[1..]),
                        None => store.with_parts(term, parts),
                    }
                }
                _ => store.with_parts(term, parts),
            })
        })
    }
}

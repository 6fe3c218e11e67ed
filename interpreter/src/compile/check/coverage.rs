//! Finds a term of the subject's sort that no rule matches.
//!
//! The rules are rows of patterns, one for each of some sorts. For each alternative of the first sort, the rows that may
//! match it go on with its arguments in its place. A rule counts as matching whatever it might: its condition is not
//! looked at, and neither are numbers, strings and collections. So a term that is found is certainly missed.

use super::Checker;
use crate::compile::sorts::{Head, Sort, SortId};
use crate::syntax::{Diagnostic, Kind, NodeId, Span};
use crate::term::{Symbol, deeper, sym};
use rustc_hash::FxHashMap;

/// The next pattern is last. `None` matches anything.
type Row = Vec<Option<NodeId>>;

/// The search gives up after this many cells of rows for each rule.
const CELLS_PER_RULE: usize = 2_000;

impl<'a> Checker<'a> {
    pub(super) fn check_coverage(&mut self, node: NodeId, rules: &'a [NodeId], name: Option<Symbol>, subject: SortId) {
        if !self.unit().is_linted || !self.module().uses_sorts || !self.enclosing().with_laws.is_empty() {
            return;
        }
        let rows: Vec<Row> = self.sides(rules).map(|[_, left, _]| vec![Some(left)]).collect();
        let mut search = Search { room: CELLS_PER_RULE * (rows.len() + 1), own_name: name, checker: self };
        let Some(missed) = search.missed(rows, vec![subject]) else { return };
        let term = self.sorts.show(self.store, missed[0]);
        let (span, is_case) = (self.tree().span(node), matches!(self.tree().kind(node), Kind::Form(sym::CASE, _)));
        let (keyword, message) = match is_case {
            true => ("case", format!("no arm of this `case` matches `{term}`")),
            false => ("rs", format!("no rule of this function matches `{term}`")),
        };
        let mut warning = Diagnostic::warning(Span { end: span.start + keyword.len() as u32, ..span }, message);
        warning.labels.extend(self.sorts.origin(self.store, subject));
        self.report(warning.hint("add a rule for it, or one for `_`"));
    }
}

struct Search<'s, 'a> {
    checker: &'s mut Checker<'a>,
    own_name: Option<Symbol>,
    room: usize,
}

impl<'a> Search<'_, 'a> {
    /// The pattern itself, or the argument of a left side that calls its system with one.
    fn unwrapped(&mut self, pattern: NodeId, is_root: bool) -> (NodeId, Option<(Symbol, &'a [NodeId])>) {
        match self.checker.own_arguments(pattern, self.own_name.filter(|_| is_root)) {
            Some(&[only]) => (only, self.checker.as_application(only)),
            Some(several) => (pattern, Some((sym::TUPLE, several))),
            None => (pattern, self.checker.as_application(pattern)),
        }
    }

    /// A term for each sort, as a sort with `_` for what does not matter, such that no row matches them.
    fn missed(&mut self, rows: Vec<Row>, mut sorts: Vec<SortId>) -> Option<Vec<SortId>> {
        let anything = self.checker.sorts.make(Head::Constructor(sym::WILDCARD), &[]);
        if rows.is_empty() {
            return sorts.iter().all(|&sort| sort != SortId::NEVER).then(|| vec![anything; sorts.len()]);
        }
        self.room = self.room.checked_sub(rows.len() * (sorts.len() + 1))?;
        let (sort, is_root) = (sorts.pop()?, self.own_name.is_some());
        let (mut applying, mut others) = (FxHashMap::<(Symbol, usize), Vec<Row>>::default(), Vec::new());
        for mut row in rows {
            match row.pop()?.map(|pattern| self.unwrapped(pattern, is_root)) {
                Some((_, Some((name, arguments)))) => {
                    row.extend(arguments.iter().rev().copied().map(Some));
                    applying.entry((name, arguments.len())).or_default().push(row);
                }
                pattern => {
                    others.push((pattern.map_or(SortId::ANY, |(pattern, _)| self.checker.outline(pattern)), row))
                }
            }
        }
        self.own_name = None;
        if others.iter().any(|(outline, row)| *outline == SortId::ANY && row.iter().all(Option::is_none)) {
            return None;
        }
        let is_open = self.checker.sorts.is_unknown(sort) || self.checker.is_unreduced(sort);
        let is_ignored = applying.is_empty() && others.iter().all(|(outline, _)| *outline == SortId::ANY);
        let alternatives = self.checker.sorts.alternatives(if is_open || is_ignored { SortId::ANY } else { sort });
        alternatives.all.iter().find_map(|&alternative| {
            let Sort { head, parts } = self.checker.sorts[alternative].clone();
            let fitting = others.iter().filter(|(outline, _)| self.checker.sorts.overlap(*outline, alternative));
            let mut rows: Vec<Row> = fitting.map(|(_, row)| row.clone()).collect();
            self.room = self.room.checked_sub(others.len())?;
            let Head::Constructor(name) = head else {
                let may_fit =
                    |&(name, arity): &(Symbol, usize)| self.checker.sorts.arguments(alternative, name, arity).is_some();
                let keys: Vec<(Symbol, usize)> = applying.keys().copied().filter(may_fit).collect();
                rows.extend(keys.iter().flat_map(|key| &applying[key]).map(|row| row[..sorts.len()].to_vec()));
                let mut missed = deeper(|| self.missed(rows, sorts.clone()))?;
                missed.push(if head == Head::Any { anything } else { alternative });
                return Some(missed);
            };
            rows.iter_mut().for_each(|row| row.resize(sorts.len() + parts.len(), None));
            rows.extend(applying.get(&(name, parts.len())).into_iter().flatten().cloned());
            let mut missed = deeper(|| self.missed(rows, sorts.iter().chain(parts.iter().rev()).copied().collect()))?;
            let arguments: Vec<SortId> = missed.drain(sorts.len()..).rev().collect();
            missed.push(self.checker.sorts.make(head, &arguments));
            Some(missed)
        })
    }
}

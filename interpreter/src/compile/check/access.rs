//! What is read out of a value: a field, a key or a position, and the elements of a loop.

use super::{Checker, Wanted};
use crate::compile::sorts::{Head, Sort, SortId};
use crate::syntax::{Kind, NodeId};
use crate::term::{Symbol, sym};

impl Checker<'_> {
    /// The union of what `read` gives for the alternatives of a sort, unless it gives nothing for any.
    fn read(&mut self, sort: SortId, mut read: impl FnMut(&mut Self, Sort) -> Option<SortId>) -> Option<SortId> {
        if self.sorts.is_unknown(sort) {
            return Some(if sort == SortId::NEVER { sort } else { SortId::ANY });
        }
        let alternatives = self.sorts.alternatives(sort);
        let found: Vec<SortId> =
            alternatives.all.iter().filter_map(|&sort| read(self, self.sorts[sort].clone())).collect();
        (!found.is_empty()).then(|| self.sorts.join(&found))
    }

    fn value_of(&mut self, sort: SortId, name: Symbol) -> Option<SortId> {
        let key = self.sorts.make(Head::Constructor(name), &[]);
        self.read(sort, |this, Sort { head, parts }| match head {
            Head::Record(fields) => fields.position(name).map(|position| parts[position]),
            Head::Map | Head::Table => this.sorts.overlap(key, parts[0]).then_some(parts[1]),
            Head::Handle => Some(SortId::ANY),
            _ => None,
        })
    }

    pub(super) fn field(&mut self, subject: NodeId, field: NodeId) -> SortId {
        let sort = self.expression(subject, Wanted::ANY);
        let Some(name) = self.tree().as_symbol(field) else { return SortId::ANY };
        if self.sorts.is_unknown(sort) {
            self.doubt_field(field, name);
        }
        self.value_of(sort, name).unwrap_or_else(|| {
            let is_open = |_: &mut Self, sort: Sort| {
                matches!(sort.head, Head::Record(fields) if fields.open).then_some(SortId::ANY)
            };
            let is_certain = self.read(sort, is_open).is_none();
            self.no_such_field(field, name, sort, is_certain)
        })
    }

    /// `subject#(key)`.
    pub(super) fn key(&mut self, subject: NodeId, key: NodeId) -> SortId {
        let (sort, int) = (self.expression(subject, Wanted::ANY), self.sorts.make(Head::Int, &[]));
        let keys = self.read(sort, |this, Sort { head, parts }| match head {
            Head::Map | Head::Table => Some(parts[0]),
            Head::Record(fields) if !fields.open => Some(this.sorts.make(Head::Symbol, &[])),
            Head::Record(_) | Head::Handle | Head::Unreduced => Some(SortId::ANY),
            Head::List | Head::Array | Head::Tuples => Some(int),
            Head::Constructor(_) if !parts.is_empty() => Some(int),
            _ => None,
        });
        self.argument(key, Wanted::ANY.with(keys.unwrap_or(SortId::ANY)));
        let (position, name) = (self.tree().as_small(key), self.as_key(key));
        let value = self.read(sort, |this, Sort { head, parts }| match head {
            Head::Record(fields) if let Some(position) = name.and_then(|name| fields.position(name)) => {
                Some(parts[position])
            }
            Head::Constructor(_) if let Some(position) = position => parts.get(position as usize).copied(),
            Head::Record(fields) if fields.open => Some(SortId::ANY),
            Head::Record(_) | Head::Constructor(_) if !parts.is_empty() => Some(this.sorts.join(&parts)),
            Head::Map | Head::Table | Head::List | Head::Array | Head::Tuples => parts.last().copied(),
            Head::Handle | Head::Unreduced => Some(SortId::ANY),
            _ => None,
        });
        value.unwrap_or_else(|| self.unfit_for(subject, sort, "has no such key or position"))
    }

    /// `for pattern in sequence`.
    pub(super) fn loop_over(&mut self, pattern: NodeId, sequence: NodeId) {
        let int = self.sorts.make(Head::Int, &[]);
        if let Kind::Form(sym::RANGE, bounds) = self.tree().kind(sequence) {
            bounds.iter().for_each(|&bound| _ = self.expression(bound, Wanted::ANY.with(int)));
            return self.pattern(pattern, int);
        }
        let sort = self.expression(sequence, Wanted::ANY);
        let element = self.read(sort, |this, Sort { head, parts }| match head {
            Head::List | Head::Set | Head::Array | Head::Map | Head::Table => Some(this.sorts.tuple(&parts)),
            Head::Record(_) => Some(this.sorts.tuple(&[SortId::ANY; 2])),
            Head::Constructor(sym::RANGE) => Some(int),
            Head::Handle => Some(SortId::ANY),
            _ => None,
        });
        let element =
            element.unwrap_or_else(|| self.unfit_for(sequence, sort, "has no elements for a loop to run over"));
        self.pattern(pattern, element);
    }
}

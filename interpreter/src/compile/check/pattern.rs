//! Patterns, which give their variables the sorts of the subject's parts.
//!
//! Where the subject's sort is not known, a constructor's declaration is taken to tell its arguments. But a term on its
//! way to a normal form has other symbols there too, so those sorts also get the alternative `Unreduced`.

use super::{Checker, Wanted};
use crate::compile::resolve::Meaning;
use crate::compile::sorts::{Head, Sort, SortId};
use crate::syntax::operator::is_operation;
use crate::syntax::{Kind, NodeId};
use crate::term::{Symbol, deeper, sym};

impl<'a> Checker<'a> {
    /// The symbol that a pattern applies, and its arguments.
    pub(super) fn as_application(&self, node: NodeId) -> Option<(Symbol, &'a [NodeId])> {
        match self.tree().kind(node) {
            Kind::Form(sym::CALL, [callee, arguments @ ..]) => Some((self.as_application(*callee)?.0, arguments)),
            Kind::Form(head, parts) if !head.is_construct() && !(sym::LIST..=sym::SET).contains(&head) => {
                Some((head, parts))
            }
            Kind::Name(sym::WILDCARD) => None,
            _ => Some((self.as_key(node)?, &[])),
        }
    }

    /// A sort that holds all that a pattern matches, by its outermost layer, unless that is an application.
    pub(super) fn outline(&mut self, node: NodeId) -> SortId {
        match (self.tree().kind(node), self.meaning(node)) {
            (_, Meaning::Binder(_, Some(sort))) => sort,
            (Kind::Literal(term), _) => self.sorts_of_literal(term)[0],
            (Kind::Form(sym::LIST | sym::OPEN_LIST, _), _) => self.sorts.make(Head::List, &[SortId::ANY]),
            (Kind::Form(sym::SET, _), _) => self.sorts.make(Head::Set, &[SortId::ANY]),
            (Kind::Form(sym::MAP, _), _) => self.sorts.make(Head::Map, &[SortId::ANY; 2]),
            (Kind::Form(sym::RECORD, [sort, ..]) | Kind::Form(sym::SORTED, [_, sort]), _) => {
                self.annotation(Some(sort)).map_or(SortId::ANY, |annotation| annotation.sort)
            }
            _ => SortId::ANY,
        }
    }

    pub(super) fn pattern(&mut self, node: NodeId, mut subject: SortId) {
        if let Some((name, arguments)) = self.as_application(node) {
            return deeper(|| self.application_pattern(node, name, arguments, subject));
        }
        let (tree, outline) = (self.tree(), self.outline(node));
        if !self.sorts.overlap(outline, subject) {
            self.never_matches(node, subject, None);
            subject = SortId::ANY;
        }
        deeper(|| match (tree.kind(node), self.meaning(node)) {
            (_, Meaning::Binder(serial, sort)) => {
                self.mention(node, sort.unwrap_or(subject));
                self.bind(serial, sort.unwrap_or(subject));
            }
            (_, Meaning::Local(_)) => self.mention(node, subject),
            (Kind::Form(sym::SORTED, [inner, sort]), _) => {
                self.bind_annotated(*inner, Wanted { sort: outline, asker: tree.span(*sort) })
            }
            (Kind::Form(sym::RECORD, [_, entries @ ..]), _) => self.record_pattern(entries, outline, subject),
            (Kind::Form(head @ (sym::LIST | sym::OPEN_LIST), items), _) => {
                let element = self.sorts.contents(subject, &Head::List).map_or(SortId::NEVER, |contents| contents[0]);
                let element = self.part_of(subject, element);
                let list =
                    if self.sorts.is_unknown(subject) { subject } else { self.sorts.make(Head::List, &[element]) };
                for (index, &item) in items.iter().enumerate() {
                    self.pattern(item, if head == sym::OPEN_LIST && index + 1 == items.len() { list } else { element });
                }
            }
            (Kind::Form(sym::CALL, [head, arguments @ ..]), _) => {
                self.pattern(*head, SortId::ANY);
                self.any_application(node, arguments, subject);
            }
            (Kind::Form(sym::QUOTE | sym::SPLICE, _), _) => self.splices(node),
            _ => {}
        });
    }

    fn part_of(&mut self, subject: SortId, part: SortId) -> SortId {
        if self.is_unreduced(subject) { self.sorts.join(&[part, SortId::UNREDUCED]) } else { part }
    }

    pub(super) fn application_pattern(&mut self, node: NodeId, name: Symbol, arguments: &[NodeId], subject: SortId) {
        let sorts = self.argument_sorts(node, name, arguments.len(), subject);
        for (index, &argument) in arguments.iter().enumerate() {
            self.pattern(argument, sorts.as_ref().map_or(SortId::ANY, |sorts| sorts[index]));
        }
    }

    /// An application whose head is a variable.
    fn any_application(&mut self, node: NodeId, arguments: &[NodeId], subject: SortId) {
        let alternatives = self.sorts.alternatives(subject);
        let may_fit = |&sort: &SortId| match &self.sorts[sort] {
            Sort { head: Head::Constructor(_), parts } => parts.len() == arguments.len(),
            Sort { head, .. } => matches!(head, Head::Tuples | Head::Unreduced | Head::Symbol),
        };
        if !alternatives.all.iter().any(may_fit) && !self.sorts.is_unknown(subject) {
            self.never_matches(node, subject, None);
        }
        arguments.iter().for_each(|&argument| self.pattern(argument, SortId::ANY));
    }

    fn argument_sorts(&mut self, node: NodeId, name: Symbol, arity: usize, subject: SortId) -> Option<Vec<SortId>> {
        let is_known = !self.sorts.is_unknown(subject);
        if self.enclosing().with_laws.contains(&name) {
            return None;
        }
        if is_known && let Some(sorts) = self.sorts.arguments(subject, name, arity) {
            return Some(sorts.into_iter().map(|sort| self.part_of(subject, sort)).collect());
        }
        if subject == SortId::NEVER && name == sym::TUPLE {
            return Some(vec![subject; arity]);
        }
        let is_quoted = matches!(self.tree().kind(node), Kind::Form(sym::QUOTE, _));
        if !is_quoted && self.has_wrong_arity(node, name, arity) {
            return None;
        }
        // Operators are common property, so their declarations say nothing of a term that may be of another sort.
        let declared = self.declared(name, arity).filter(|_| !is_operation(self.store, name, arity));
        if is_known && (declared.is_some() || name == sym::TUPLE || !self.is_unreduced(subject)) {
            self.never_matches(node, subject, Some((name, arity)));
            return None;
        }
        Some(declared?.arguments.iter().map(|&sort| self.sorts.join(&[sort, SortId::UNREDUCED])).collect())
    }

    fn record_pattern(&mut self, entries: &[NodeId], sort: SortId, subject: SortId) {
        // The subject may know the arguments of the sort.
        let sort = if self.sorts[subject].head == self.sorts[sort].head { subject } else { sort };
        let (tree, Some((fields, sorts))) = (self.tree(), self.sorts.as_record(sort)) else { return };
        for &entry in entries {
            if let parts @ (&[value] | &[_, value]) = tree.children(entry) {
                let position = tree.as_symbol(parts[0]).and_then(|name| fields.position(name));
                self.pattern(value, position.map_or(SortId::ANY, |position| sorts[position]));
            }
        }
    }
}

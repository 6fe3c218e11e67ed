//! What is built: applications of symbols, collections and records.

use super::call::Bindings;
use super::{Checker, Wanted};
use crate::compile::sorts::{BOOL, Constructor, Fields, Head, OPTION, SortId};
use crate::syntax::{Kind, NodeId, Span};
use crate::term::{Symbol, sym};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The applications of a constructor that more sorts have are `Any`.
const MOST_OWNERS: usize = 24;

/// A constructor at one arity, as all the sorts of a file give it.
#[derive(Clone)]
pub(super) struct Declared {
    pub arguments: Arc<[SortId]>,
    pub span: Span,
    /// For each sort that has it: its own sort, and the sort that its applications are taken to have.
    owners: Arc<[[SortId; 2]]>,
}

impl<'a> Checker<'a> {
    /// What the file's sorts and the built-in ones say of a symbol.
    pub(super) fn constructors_named(&self, name: Symbol) -> Vec<Constructor> {
        let built_in = [BOOL, OPTION].into_iter().flat_map(|sort| &self.sorts.declarations[sort].constructors);
        let own = self.module().constructors.get(&name).into_iter().flatten();
        built_in.filter(|constructor| constructor.name == name).chain(own).copied().collect()
    }

    pub(super) fn declared(&mut self, name: Symbol, arity: usize) -> Option<Declared> {
        let key = (self.unit().module, name, arity);
        if let Some(known) = self.constructors.get(&key) {
            return known.clone();
        }
        let (mut rows, mut owners, mut span) = (Vec::new(), Vec::new(), None);
        for constructor in self.constructors_named(name).into_iter().filter(|constructor| constructor.arity == arity) {
            let erased = self.sorts.erase(constructor.sort);
            rows.push(self.sorts[erased].parts.to_vec());
            let parameters = self.sorts.declarations[constructor.owner].parameters.clone();
            let parameters: Vec<SortId> =
                parameters.iter().map(|&name| self.sorts.make(Head::Parameter(name), &[])).collect();
            let owner = self.sorts.make(Head::Declared(constructor.owner), &parameters);
            let is_alternative = self.sorts.alternatives(owner).constructors(name, arity).contains(&constructor.sort);
            owners.push([constructor.sort, if is_alternative { owner } else { constructor.sort }]);
            span.get_or_insert(constructor.span);
        }
        let declared = self.sorts.columns(&rows).zip(span);
        let declared =
            declared.map(|(arguments, span)| Declared { arguments: arguments.into(), span, owners: owners.into() });
        self.constructors.insert(key, declared.clone());
        declared
    }

    /// Reports a constructor at an arity that neither a sort nor `marks` gives it, and says whether it did.
    pub(super) fn has_wrong_arity(&mut self, node: NodeId, name: Symbol, arity: usize) -> bool {
        if !self.module().uses_sorts || self.module().marks.contains(&name) || self.declared(name, arity).is_some() {
            return false;
        }
        let others = self.constructors_named(name);
        !others.is_empty() && {
            self.wrong_arity(node, &others, arity);
            true
        }
    }

    /// A symbol, with any arguments, or a tuple.
    pub(super) fn application(&mut self, node: NodeId, name: Symbol, arguments: &[NodeId], wanted: Wanted) -> SortId {
        let (arity, is_known) = (arguments.len(), !self.sorts.is_unknown(wanted.sort));
        let offered = if is_known { self.sorts.arguments(wanted.sort, name, arity) } else { None };
        let declared = self.declared(name, arity);
        let is_constructor = declared.is_some() || name == sym::TUPLE;
        let expected = match (offered, &declared) {
            (None, _) if self.has_wrong_arity(node, name, arity) => None,
            _ if self.is_rewritten(name, arity) => None,
            (Some(sorts), _) => Some((sorts, wanted.asker)),
            (None, _) if is_known && is_constructor => {
                self.no_such_constructor(node, name, arity, wanted);
                None
            }
            (None, Some(declared)) => Some((declared.arguments.to_vec(), declared.span)),
            (None, None) if is_constructor => Some((vec![SortId::ANY; arity], Span::NOWHERE)),
            (None, None) => {
                self.doubt_symbol(node, name, arity, wanted);
                None
            }
        };
        let Some((expected, asker)) = expected else {
            arguments.iter().for_each(|&argument| _ = self.argument(argument, Wanted::ANY));
            return SortId::UNREDUCED_OR_ANY;
        };
        let found: Vec<SortId> = arguments
            .iter()
            .zip(expected)
            .map(|(&argument, sort)| self.argument(argument, Wanted { sort, asker }))
            .collect();
        let exact = self.sorts.make(Head::Constructor(name), &found);
        match declared {
            _ if name == sym::TUPLE => exact,
            Some(declared) => self.widened(exact, &declared),
            None => SortId::ANY,
        }
    }

    /// The declared sorts that have an application. A local that starts as `none` is not thought to be only that.
    fn widened(&mut self, exact: SortId, declared: &Declared) -> SortId {
        let mut sorts = Vec::new();
        for &[own, owner] in declared.owners.iter().take(MOST_OWNERS) {
            if self.sorts.overlap(own, exact) {
                let mut bindings = Bindings::default();
                self.bind_parameters(own, exact, &mut bindings);
                sorts.push(
                    self.sorts.substitute(owner, &|name| Some(bindings.get(&name).copied().unwrap_or(SortId::NEVER))),
                );
            }
        }
        if sorts.is_empty() || declared.owners.len() > MOST_OWNERS {
            return SortId::ANY;
        }
        if self.sorts[exact].parts.clone().iter().any(|&part| self.is_unreduced(part)) {
            sorts.push(SortId::UNREDUCED);
        }
        self.sorts.join(&sorts)
    }

    pub(super) fn is_unreduced(&mut self, sort: SortId) -> bool {
        self.sorts.alternatives(sort).others.contains(&SortId::UNREDUCED)
    }

    pub(super) fn collection(&mut self, node: NodeId, brackets: Symbol, items: &[NodeId], wanted: Wanted) -> SortId {
        let (head, width) = match brackets {
            sym::MAP if let Some(sort) = self.map_as_record(node, items, wanted) => return sort,
            sym::MAP => (Head::Map, 2),
            sym::SET => (Head::Set, 1),
            _ => (Head::List, 1),
        };
        let (offered, mut rows) = (self.sorts.contents(wanted.sort, &head), vec![vec![SortId::NEVER; width]]);
        let expected = |index: usize| wanted.with(offered.as_ref().map_or(SortId::ANY, |sorts| sorts[index]));
        let (elements, rest) = items.split_at(items.len() - usize::from(brackets == sym::OPEN_LIST));
        for row in elements.chunks(width) {
            rows.push(row.iter().enumerate().map(|(index, &item)| self.argument(item, expected(index))).collect());
        }
        if let [rest] = *rest {
            let list = self.sorts.make(Head::List, &[expected(0).sort]);
            let is_list = offered.is_some() && !self.sorts.is_unknown(wanted.sort);
            let sort = self.expression(rest, if is_list { wanted.with(list) } else { Wanted::ANY });
            // What follows `..` need not be a list, and then neither is the whole.
            if sort != SortId::NEVER && !self.sorts.is_within(sort, |head| *head == Head::List) {
                rows.push(vec![SortId::ANY]);
            }
            rows.extend(self.sorts.contents(sort, &Head::List));
        }
        let contents = self.sorts.columns(&rows).unwrap_or_default();
        let sort = self.sorts.make(head, &contents);
        if offered.is_some() { sort } else { self.require(node, sort, wanted) }
    }

    /// The key of a map, if it is written as a symbol.
    pub(super) fn as_key(&self, node: NodeId) -> Option<Symbol> {
        match self.tree().kind(node) {
            Kind::Form(sym::QUOTE, &[quoted]) => self.tree().as_symbol(quoted),
            _ => self.as_symbol(node),
        }
    }

    /// A map whose keys are all written as symbols is a record, where nothing but a record is wanted of a map.
    fn map_as_record(&mut self, node: NodeId, items: &[NodeId], wanted: Wanted) -> Option<SortId> {
        let alternatives = self.sorts.alternatives(wanted.sort);
        let mut maps =
            alternatives.others.iter().filter(|&&sort| matches!(self.sorts[sort].head, Head::Map | Head::Record(_)));
        let (Some(&only), None, false) = (maps.next(), maps.next(), alternatives.is_any) else { return None };
        let (fields, sorts) = self.sorts.as_record(only)?;
        let names: Vec<Symbol> = items.iter().step_by(2).map(|&key| self.as_key(key)).collect::<Option<_>>()?;
        let first = self.here.findings.len();
        for (entry, &name) in items.chunks(2).zip(&names) {
            let position = fields.position(name);
            if position.is_none() && !fields.open {
                self.no_such_field(entry[0], name, wanted.sort, true);
            }
            self.expression(entry[1], wanted.with(position.map_or(SortId::ANY, |position| sorts[position])));
        }
        if self.here.findings.len() == first {
            let given: FxHashSet<Symbol> = names.into_iter().collect();
            self.require_fields(node, wanted.sort, &fields, |name| given.contains(&name));
        }
        Some(only)
    }

    /// The resolver has seen to it that the fields are the sort's, and that none is missing unless there is an `..old`.
    pub(super) fn record(&mut self, written: NodeId, entries: &[NodeId]) -> SortId {
        let Some(whole) = self.annotation(Some(&written)) else { return SortId::ANY };
        let Some((fields, sorts)) = self.sorts.as_record(whole.sort) else { return SortId::ANY };
        let (tree, asker) =
            (self.tree(), self.sorts.origin(self.store, whole.sort).map_or(Span::NOWHERE, |origin| origin.0));
        let (mut given, mut old) = (FxHashSet::default(), None);
        for &entry in entries {
            match tree.kind(entry) {
                Kind::Form(sym::REST, &[record]) => old = Some((record, self.expression(record, Wanted::ANY))),
                Kind::Form(_, parts @ (&[value] | &[_, value])) => {
                    let name = tree.as_symbol(parts[0]);
                    let position = name.and_then(|name| fields.position(name));
                    given.extend(name);
                    self.expression(
                        value,
                        Wanted { sort: position.map_or(SortId::ANY, |position| sorts[position]), asker },
                    );
                }
                _ => {}
            }
        }
        if let Some((node, sort)) = old {
            // The old record may lack the fields that are given, and what it has in them is replaced.
            let is_given: Vec<bool> = fields.names.iter().map(|name| given.contains(name)).collect();
            let optional = fields.optional.iter().zip(&is_given).map(|(&optional, &given)| optional || given).collect();
            let kept: Vec<SortId> =
                sorts.iter().zip(&is_given).map(|(&sort, &given)| if given { SortId::ANY } else { sort }).collect();
            let head = Head::Record(Fields { names: fields.names.clone(), optional, open: fields.open }.into());
            let (enough, wanted) = (self.sorts.make(head, &kept), Wanted { sort: whole.sort, asker });
            if !self.sorts.overlap(sort, enough) {
                self.misfit(node, sort, wanted);
            }
        }
        whole.sort
    }
}

//! Calls. A parameter of a sort, as in `(List[T]) -> T`, stands for the union of what the arguments have in its places.

use super::{Checker, Wanted};
use crate::compile::resolve::Meaning;
use crate::compile::sorts::{Head, Sort, SortId};
use crate::syntax::{Kind, NodeId, Span};
use crate::term::{Symbol, sym};
use rustc_hash::FxHashMap;

pub(super) type Bindings = FxHashMap<Symbol, SortId>;

/// How many aliases are looked through to find a sort's arguments.
const MOST_ALIASES: usize = 16;

impl Checker<'_> {
    /// Like `expression`, where a constructor may be passed without its arguments, as a function or as a head.
    pub(super) fn argument(&mut self, node: NodeId, wanted: Wanted) -> SortId {
        match self.as_symbol(node) {
            Some(name) if self.declared(name, 0).is_none() && self.sorts.arguments(wanted.sort, name, 0).is_some() => {
                SortId::UNREDUCED_OR_ANY
            }
            _ => self.expression(node, wanted),
        }
    }

    pub(super) fn call(&mut self, node: NodeId, callee: NodeId, arguments: &[NodeId]) -> SortId {
        let (sort, global) = match self.meaning(callee) {
            Meaning::Global(global) => {
                let sort = self.global(global);
                self.mention(callee, sort);
                (sort, Some(global))
            }
            _ => (self.expression(callee, Wanted::ANY), None),
        };
        let asker = global.map_or(Span::NOWHERE, |global| self.globals[global as usize].span);
        let ways = self.ways_to_call(node, callee, sort, arguments);
        let result = match ways.as_deref() {
            Some([only]) => self.apply(only, arguments, asker),
            _ => {
                arguments.iter().for_each(|&argument| _ = self.argument(argument, Wanted::ANY));
                SortId::ANY
            }
        };
        if self.sorts.overlap(result, SortId::BOOL) {
            arguments.iter().for_each(|&argument| _ = self.note_test(argument));
        }
        result
    }

    /// The parameters and the result of each function in the sort that takes these arguments, if all are known.
    fn ways_to_call(
        &mut self,
        node: NodeId,
        callee: NodeId,
        sort: SortId,
        arguments: &[NodeId],
    ) -> Option<Vec<Vec<SortId>>> {
        let (mut ways, mut counts, mut is_packed) = (Vec::new(), Vec::new(), false);
        for &alternative in &self.sorts.alternatives(sort).all {
            let Sort { head, parts } = self.sorts[alternative].clone();
            match (head, parts.split_last()) {
                (head @ (Head::Arrow | Head::Equations), Some((&result, parameters))) => {
                    counts.push(parameters.len());
                    let whole = self.sorts.tuple(parameters);
                    let parameters = match arguments.len() {
                        count if count == parameters.len() => Some(parameters.to_vec()),
                        _ if head == Head::Arrow => None,
                        1 => {
                            is_packed = true;
                            Some(vec![whole])
                        }
                        count => self.sorts.arguments(whole, sym::TUPLE, count),
                    };
                    ways.extend(parameters.map(|parameters| [parameters, vec![result]].concat()));
                }
                (Head::Any | Head::Parameter(_) | Head::Function | Head::Symbol | Head::Constructor(_), None) => {
                    return None;
                }
                _ => {}
            }
        }
        match (arguments, counts.is_empty()) {
            (_, true) if sort != SortId::NEVER => _ = self.unfit_for(callee, sort, "cannot be applied"),
            (_, false) if ways.is_empty() => self.wrong_count(node, callee, counts, true),
            // One argument may be the tuple of several, but only plain rules in their own file should count on that.
            (&[only], _) if is_packed && ways.len() == 1 && !self.may_be_packed(callee, only) => {
                self.wrong_count(node, callee, counts, false);
                return None;
            }
            _ => {}
        }
        Some(ways)
    }

    fn may_be_packed(&mut self, callee: NodeId, argument: NodeId) -> bool {
        let is_own = match self.meaning(callee) {
            Meaning::Global(global) => self.globals[global as usize].module == self.unit().module,
            _ => true,
        };
        let sort = self.name(argument).unwrap_or(SortId::ANY);
        is_own && !self.module().uses_sorts
            || matches!(self.tree().kind(argument), Kind::Form(sym::TUPLE, _))
            || self.sorts.is_within(sort, |head| *head == Head::Constructor(sym::TUPLE))
    }

    /// The functions among the arguments come last, so that their parameters get the sorts that the others give.
    fn apply(&mut self, signature: &[SortId], arguments: &[NodeId], asker: Span) -> SortId {
        let (mut bindings, mut callbacks, mut fed_back) = (Bindings::default(), Vec::new(), Bindings::default());
        for (&argument, &parameter) in arguments.iter().zip(signature) {
            if let Some((_, result)) = self.sorts.as_arrow(parameter).filter(|_| self.sorts.is_generic(parameter)) {
                self.bind_parameters(result, SortId::ANY, &mut fed_back);
                callbacks.push((argument, parameter));
                continue;
            }
            let sort = self.sorts.erase(parameter);
            let found = self.argument(argument, Wanted { sort, asker });
            self.bind_parameters(parameter, found, &mut bindings);
        }
        // What a function returns may come back to it, as in a fold, so that is not known beforehand.
        let known: Bindings = bindings.clone().into_iter().chain(fed_back).collect();
        for (argument, parameter) in callbacks {
            let sort = self.sorts.substitute(parameter, &|name| Some(known.get(&name).copied().unwrap_or(SortId::ANY)));
            let found = self.argument(argument, Wanted { sort, asker });
            self.bind_parameters(parameter, found, &mut bindings);
        }
        self.instantiate(signature[arguments.len()], &bindings)
    }

    /// The bindings tell what is there now. They do not bound what may be stored later, or given to a function.
    fn instantiate(&mut self, sort: SortId, bindings: &Bindings) -> SortId {
        match self.sorts[sort].clone() {
            _ if !self.sorts.is_generic(sort) => sort,
            Sort { head: Head::Parameter(name), .. } => bindings.get(&name).copied().unwrap_or(SortId::ANY),
            Sort { head: Head::Array | Head::Table, .. } => self.sorts.erase(sort),
            Sort { head: Head::Declared(_), .. } if self.may_take_in(sort) => self.sorts.erase(sort),
            Sort { head, parts } => {
                let part = |(index, &part): (usize, &SortId)| match head {
                    Head::Arrow if index + 1 < parts.len() => self.sorts.erase(part),
                    _ => self.instantiate(part, bindings),
                };
                let parts: Vec<SortId> = parts.iter().enumerate().map(part).collect();
                self.sorts.make(head, &parts)
            }
        }
    }

    /// Whether the sort is a handle or a function, or holds one at its top.
    fn may_take_in(&mut self, sort: SortId) -> bool {
        let alternatives = self.sorts.alternatives(sort);
        let parts = alternatives.all.iter().flat_map(|&sort| self.sorts[sort].parts.iter()).chain(&alternatives.all);
        parts
            .into_iter()
            .any(|&part| matches!(self.sorts[part].head, Head::Handle | Head::Array | Head::Table | Head::Arrow))
    }

    /// Adds to each parameter in `generic` what `found` has in its place.
    pub(super) fn bind_parameters(&mut self, generic: SortId, mut found: SortId, bindings: &mut Bindings) {
        if !self.sorts.is_generic(generic) {
            return;
        }
        let Sort { head, parts } = self.sorts[generic].clone();
        if let Head::Parameter(name) = head {
            let before = bindings.get(&name).copied().unwrap_or(found);
            bindings.insert(name, self.sorts.join(&[before, found]));
            return;
        }
        if let (Head::Declared(declaration), Head::List | Head::Set | Head::Array) = (&head, &self.sorts[found].head) {
            let body = self.sorts.unfold(*declaration, &parts);
            let alternatives = self.sorts.alternatives(body);
            return alternatives.all.iter().for_each(|&alternative| self.bind_parameters(alternative, found, bindings));
        }
        for _ in 0..MOST_ALIASES {
            match self.sorts[found].clone() {
                Sort { head: Head::Declared(other), parts }
                    if head != Head::Declared(other) && matches!(head, Head::Declared(_)) =>
                {
                    found = self.sorts.unfold(other, &parts)
                }
                _ => break,
            }
        }
        let candidates = match (&head, &self.sorts[found]) {
            (Head::Union, _) => return parts.iter().for_each(|&part| self.bind_parameters(part, found, bindings)),
            (Head::Declared(_), Sort { head: Head::Union, parts }) => parts.to_vec(),
            (Head::Declared(_), _) => vec![found],
            _ => self.sorts.alternatives(found).all.clone(),
        };
        for candidate in candidates {
            let other = self.sorts[candidate].clone();
            let places: Vec<SortId> = match (&head, &other.head) {
                (_, Head::Unreduced) => continue,
                (Head::Arrow, Head::Arrow | Head::Equations) => other.parts[other.parts.len() - 1..].to_vec(),
                (Head::Map, Head::Record(_)) => self.sorts.contents(candidate, &head).unwrap_or_default(),
                _ if head == other.head && parts.len() == other.parts.len() => other.parts.to_vec(),
                _ if !self.sorts.overlap(generic, candidate) => continue,
                (Head::Arrow, _) => vec![SortId::ANY],
                _ => vec![SortId::ANY; parts.len()],
            };
            parts
                .iter()
                .rev()
                .zip(places.into_iter().rev())
                .for_each(|(&part, place)| self.bind_parameters(part, place, bindings));
        }
    }
}

//! Expressions and statements.

use super::{Checker, Wanted};
use crate::compile::resolve::Meaning;
use crate::compile::sorts::{Head, SortId};
use crate::syntax::{Kind, NodeId};
use crate::term::{Symbol, Term, deeper, sym};

/// An inferred sort that nests more deeply than this becomes `Any`.
const DEEPEST: usize = 12;

impl<'a> Checker<'a> {
    /// The sort of an expression. After a mistake it is `Any`, so that each is reported once.
    pub(super) fn expression(&mut self, node: NodeId, wanted: Wanted) -> SortId {
        self.scoped(|this| this.narrowing(node, wanted))
    }

    pub(super) fn expressions(&mut self, nodes: &[NodeId]) -> Vec<SortId> {
        nodes.iter().map(|&node| self.expression(node, Wanted::ANY)).collect()
    }

    /// Runs `inside`, and forgets what its tests have found out about locals.
    pub(super) fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.here.narrowed.len();
        let result = inside(self);
        self.here.locals.extend(self.here.narrowed.drain(height..).rev());
        result
    }

    /// Like `expression`, but the code that follows knows what its tests have found out.
    pub(super) fn narrowing(&mut self, node: NodeId, wanted: Wanted) -> SortId {
        let sort = match self.tree().kind(node) {
            _ if let Some(name) = self.as_symbol(node) => self.application(node, name, &[], wanted),
            Kind::Variable(_) => SortId::UNREDUCED_OR_ANY,
            Kind::Literal(term) => self.literal(node, term, wanted),
            Kind::Name(_) | Kind::Form(sym::MEMBER, _) => {
                let sort = self.name(node).unwrap_or(SortId::ANY);
                self.require(node, sort, wanted)
            }
            Kind::Form(head, children) => deeper(|| self.form(node, head, children, wanted)),
        };
        self.mention(node, sort);
        if self.sorts.depth(sort) > DEEPEST { SortId::ANY } else { sort }
    }

    pub(super) fn condition(&mut self, node: NodeId) {
        self.narrowing(node, Wanted::ANY.with(SortId::BOOL));
    }

    /// The narrowest sort of a number or a string, and the sort that a local with this value gets.
    pub(super) fn sorts_of_literal(&mut self, term: Term) -> [SortId; 2] {
        let head = match term {
            _ if self.store.is_integer(term) => Head::Int,
            _ if self.store.is_number(term) => Head::Number,
            _ => Head::String,
        };
        [term.as_small().map_or(head.clone(), Head::Integer), head].map(|head| self.sorts.make(head, &[]))
    }

    fn literal(&mut self, node: NodeId, term: Term, wanted: Wanted) -> SortId {
        let [narrow, wide] = self.sorts_of_literal(term);
        let shown = if self.sorts.overlap(wide, wanted.sort) { narrow } else { wide };
        if self.require(node, shown, wanted) == shown { wide } else { SortId::ANY }
    }

    /// The forms that pass on to their parts what is wanted of them.
    fn form(&mut self, node: NodeId, head: Symbol, children: &'a [NodeId], wanted: Wanted) -> SortId {
        match (head, children) {
            (sym::CALL, &[callee, ref arguments @ ..]) if let Some(name) = self.as_symbol(callee) => {
                self.application(node, name, arguments, wanted)
            }
            (sym::TUPLE, _) => self.application(node, head, children, wanted),
            (sym::LIST | sym::OPEN_LIST | sym::SET | sym::MAP, _) => self.collection(node, head, children, wanted),
            (sym::GATHER, &[brackets, ref clauses @ ..]) => self.comprehension(brackets, clauses, wanted),
            (sym::QUOTE, &[quoted]) => self.quotation(quoted, wanted),
            (sym::PROC | sym::RS, _) => {
                let sort = self.function(node, None, wanted, false);
                self.sorts.erase(sort)
            }
            (sym::BLOCK, &[ref earlier @ .., last]) => {
                let ends = self.expressions(earlier).contains(&SortId::NEVER);
                self.expression(last, if ends { Wanted::ANY } else { wanted })
            }
            (sym::IF, &[condition, then, ref otherwise @ ..]) => {
                let then = self.scoped(|this| {
                    this.condition(condition);
                    this.expression(then, wanted)
                });
                let otherwise = match otherwise.first() {
                    Some(&otherwise) => self.expression(otherwise, wanted),
                    None => self.sorts.tuple(&[]),
                };
                self.sorts.join(&[then, otherwise])
            }
            (sym::CASE, &[subject, ref arms @ ..]) => self.case(node, subject, arms, wanted),
            (sym::TRY, &[body, ref arms @ ..]) => {
                let sorts = [self.expression(body, wanted), self.rules(arms, None, SortId::ANY, wanted)];
                self.sorts.join(&sorts)
            }
            _ => {
                let sort = self.own_sort(node, head, children, wanted);
                self.require(node, sort, wanted)
            }
        }
    }

    fn own_sort(&mut self, node: NodeId, head: Symbol, children: &[NodeId], wanted: Wanted) -> SortId {
        let (unit, returns) = (self.sorts.tuple(&[]), self.enclosing().returned.len());
        match (head, children) {
            (sym::CALL, &[callee, ref arguments @ ..]) => return self.call(node, callee, arguments),
            (sym::FIELD, &[subject, name]) => return self.field(subject, name),
            (sym::KEY, &[subject, key]) => return self.key(subject, key),
            (sym::RECORD, &[sort, ref entries @ ..]) => return self.record(sort, entries),
            (sym::IS, &[subject, pattern]) => return self.test(subject, pattern),
            (sym::TEXT, _) => {
                self.expressions(children);
                return self.sorts.make(Head::String, &[]);
            }
            (sym::RETURN, _) => {
                let wanted = self.enclosing().result;
                let sort = match children.first() {
                    Some(&value) => self.expression(value, wanted),
                    None => self.require(node, unit, wanted),
                };
                self.enclosing().returned.push(sort);
                return SortId::NEVER;
            }
            (sym::BREAK | sym::CONTINUE, _) => return SortId::NEVER,
            (sym::LET, &[target, value, ref sort @ ..]) => self.declaration(target, value, sort.first()),
            (sym::ASSIGN, &[target, value, ..]) => self.assignment(target, value),
            (sym::WHILE, &[condition, body]) => self.scoped(|this| {
                this.condition(condition);
                this.expression(body, Wanted::ANY);
            }),
            (sym::FOR, &[pattern, sequence, body]) => {
                self.loop_over(pattern, sequence);
                self.expression(body, Wanted::ANY);
            }
            _ => return self.operation(head, children, wanted),
        }
        match head {
            // A loop may always be left by its `return`, or by a `raise`.
            sym::WHILE => SortId::ANY,
            sym::FOR if self.enclosing().returned.len() > returns => SortId::ANY,
            _ => unit,
        }
    }

    fn comprehension(&mut self, brackets: NodeId, clauses: &[NodeId], wanted: Wanted) -> SortId {
        self.scoped(|this| {
            for &clause in clauses {
                match *this.tree().children(clause) {
                    [pattern, sequence] => this.loop_over(pattern, sequence),
                    ref conditions => conditions.iter().for_each(|&condition| this.condition(condition)),
                }
            }
            this.expression(brackets, wanted)
        })
    }

    /// Only a symbol is looked at: anything larger may be code, or a term that is still to be rewritten.
    fn quotation(&mut self, quoted: NodeId, wanted: Wanted) -> SortId {
        let Some(name) = self.tree().as_symbol(quoted) else {
            self.splices(quoted);
            return SortId::UNREDUCED_OR_ANY;
        };
        if !self.sorts.is_unknown(wanted.sort) && self.sorts.arguments(wanted.sort, name, 0).is_none() {
            return self.no_such_constructor(quoted, name, 0, wanted);
        }
        self.sorts.make(Head::Symbol, &[])
    }

    pub(super) fn splices(&mut self, quoted: NodeId) {
        let tree = self.tree();
        for node in tree.walk(quoted, |head| head != sym::SPLICE) {
            if let Kind::Form(sym::SPLICE, spliced) = tree.kind(node) {
                self.expressions(spliced);
            }
        }
    }

    /// `subject is pattern`.
    fn test(&mut self, subject: NodeId, pattern: NodeId) -> SortId {
        let sort = self.expression(subject, Wanted::ANY);
        self.note_test(subject);
        match (self.meaning(pattern), self.meaning(subject)) {
            (Meaning::Sort(narrower), Meaning::Local(serial)) if !self.here.assigned.contains_key(&serial) => {
                self.here.locals.insert(serial, narrower);
                self.here.narrowed.push((serial, sort));
            }
            (Meaning::Sort(_), _) => {}
            _ => self.pattern(pattern, if self.is_written_out(subject) { SortId::ANY } else { sort }),
        }
        SortId::BOOL
    }

    /// Returns whether a test had looked at one of these locals before.
    pub(super) fn note_test(&mut self, subject: NodeId) -> bool {
        let tree = self.tree();
        let mut was_tested = false;
        for node in tree.walk(subject, |head| matches!(head, sym::TUPLE | sym::FIELD)) {
            if let Meaning::Local(serial) = self.meaning(node) {
                was_tested |= !self.here.tested.insert(serial);
            }
        }
        was_tested
    }

    /// Whether the outermost layer of the value stands in the text, so that a test of it can only be a demonstration.
    pub(super) fn is_written_out(&self, node: NodeId) -> bool {
        match self.tree().kind(node) {
            Kind::Form(sym::CALL, &[callee, ..]) => self.as_symbol(callee).is_some(),
            Kind::Form(head, _) => (sym::LIST..=sym::SET).contains(&head) || head == sym::QUOTE,
            Kind::Name(_) => self.as_symbol(node).is_some(),
            Kind::Literal(_) | Kind::Variable(_) => true,
        }
    }
}

//! Records and comprehensions, as the maps and loops that they stand for.

use super::pattern::Binders;
use super::{Resolved, Resolver, Role};
use crate::compile::code::Service;
use crate::compile::expr::{Expr, Form, Local, Pattern};
use crate::compile::sorts::{Fields, SortId};
use crate::syntax::{Diagnostic, Kind, NodeId, Span};
use crate::term::{Symbol, Term, sym};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// `Sort{..old, name: value, name}`, with each name known to be a field.
pub(super) struct Record {
    pub sort: SortId,
    fields: Arc<Fields>,
    pub old: Option<NodeId>,
    pub entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub name: Symbol,
    pub value: NodeId,
    /// Whether the name stands alone, so that it is the value too.
    pub is_alone: bool,
    pub is_optional: bool,
}

impl Resolver<'_> {
    pub(super) fn read_record(&mut self, node: NodeId) -> Resolved<Record> {
        let tree = self.tree;
        let &[written, ref items @ ..] = tree.children(node) else { return Err(self.malformed(node)) };
        let sort = self.sort(written)?;
        let Some((fields, _)) = self.linker.program().1.sorts.as_record(sort) else {
            return Err(self.about_sort(tree.span(written), sort, "is not a record").into());
        };
        let mut record = Record { sort, fields: fields.clone(), old: None, entries: Vec::new() };
        let known: FxHashMap<Symbol, bool> =
            fields.names.iter().copied().zip(fields.optional.iter().copied()).collect();
        let mut seen = FxHashSet::default();
        for (index, &item) in items.iter().enumerate() {
            let (key, value) = match tree.kind(item) {
                Kind::Form(sym::REST, &[old]) if index == 0 => {
                    record.old = Some(old);
                    continue;
                }
                Kind::Form(sym::REST, _) => {
                    return Err(Diagnostic::error(tree.span(item), "the old record goes before the fields").into());
                }
                Kind::Form(sym::ENTRY, &[key]) => (key, key),
                Kind::Form(sym::ENTRY, &[key, value]) => (key, value),
                _ => return Err(self.malformed(item)),
            };
            let name = tree.as_symbol(key).ok_or_else(|| self.malformed(item))?;
            let Some(&is_optional) = known.get(&name) else {
                let text = self.text(name);
                let error = self.about_sort(tree.span(key), sort, &format!("has no field `{text}`"));
                let store = &*self.linker.store();
                return Err(error.suggest(&text, fields.names.iter().map(|&field| store.name(field))).into());
            };
            if !seen.insert(name) {
                return Err(Diagnostic::error(tree.span(key), "this field is given twice").into());
            }
            record.entries.push(Entry { name, value, is_alone: key == value, is_optional });
        }
        Ok(record)
    }

    fn about_sort(&mut self, span: Span, sort: SortId, complaint: &str) -> Diagnostic {
        let (store, program) = self.linker.program();
        let mut error = Diagnostic::error(span, format!("`{}` {complaint}", program.sorts.show(store, sort)));
        error.labels.extend(program.sorts.origin(store, sort));
        error
    }

    pub(super) fn record(&mut self, node: NodeId) -> Resolved {
        let (span, record) = (self.tree.span(node), self.read_record(node)?);
        let old = record.old.map(|old| self.expression(old)).transpose()?;
        let mut entries = Vec::new();
        for entry in &record.entries {
            let value = self.expression(entry.value)?;
            if entry.is_alone && matches!(value.form, Form::Apply(_)) {
                let name = self.text(entry.name);
                let error = Diagnostic::error(value.span, format!("there is no `{name}` to give this field its value"));
                return Err(error.hint(format!("write `{name}: value`")).into());
            }
            entries.push([Expr::immediate(Term::symbol(entry.name), span), value]);
        }
        let Some(old) = old else {
            self.check_whole(&record, span)?;
            return Ok(Expr { form: Form::Collection(sym::MAP), parts: entries.into_iter().flatten().collect(), span });
        };
        Ok(entries
            .into_iter()
            .fold(old, |map, [key, value]| self.call_primitive(Service::MapPut, vec![map, key, value], span)))
    }

    fn check_whole(&mut self, record: &Record, span: Span) -> Resolved<()> {
        let given: FxHashSet<Symbol> = record.entries.iter().map(|entry| entry.name).collect();
        match record.fields.lacking(self.linker.store(), |name| given.contains(&name)) {
            Some(complaint) => Err(self.about_sort(span, record.sort, &complaint).into()),
            None => Ok(()),
        }
    }

    /// A local that no identifier can name.
    pub(super) fn hidden_local(&mut self, purpose: &str) -> Local {
        let name = format!("{purpose} {}", self.frame().locals.len());
        let spelling = self.linker.store().symbol(&name);
        let local = self.new_local(spelling, Role::Local);
        let last = self.frame().visible.len() - 1;
        self.frame().visible.split_off(last);
        local
    }

    /// A loop that puts each element in front of a list, which is then turned round.
    pub(super) fn comprehension(&mut self, brackets: NodeId, clauses: &[NodeId], span: Span) -> Resolved {
        let Kind::Form(kind, element) = self.tree.kind(brackets) else { return Err(self.malformed(brackets)) };
        let finish: &[Service] = match (kind, element.len()) {
            (sym::LIST, 1) => &[Service::Reverse],
            (sym::SET, 1) => &[Service::SetOfList],
            (sym::MAP, 2) => &[Service::Reverse, Service::MapOfList],
            _ => return Err(self.malformed(brackets)),
        };
        let list = self.hidden_local("gathered");
        self.frame().locals[list as usize].assigned = true;
        let start = Expr { form: Form::Let(Pattern::Bind(list)), parts: vec![Expr::immediate(Term::NIL, span)], span };
        let gather = self.clauses(clauses, element, list, span)?;
        let gathered = Expr::leaf(Form::Local(list), span);
        let result = finish.iter().fold(gathered, |value, &step| self.call_primitive(step, vec![value], span));
        Ok(Expr { form: Form::Block, parts: vec![start, gather, result], span })
    }

    fn clauses(&mut self, clauses: &[NodeId], element: &[NodeId], list: Local, whole: Span) -> Resolved {
        let Some((&clause, later)) = clauses.split_first() else {
            let form = |form: Form, parts: Vec<Expr>| Expr { form, parts, span: whole };
            let mut parts = self.expressions(element)?;
            let element = if parts.len() == 1 { parts.remove(0) } else { form(Form::Apply(sym::TUPLE), parts) };
            let longer = form(Form::Collection(sym::OPEN_LIST), vec![element, form(Form::Local(list), Vec::new())]);
            return Ok(form(Form::SetLocal(list), vec![longer]));
        };
        let span = self.tree.span(clause);
        let rest = |this: &mut Self| this.nested(clause, |this| this.clauses(later, element, list, whole));
        let (form, parts) = match self.tree.kind(clause) {
            Kind::Form(sym::FOR, &[pattern, sequence]) => self.for_loop(pattern, sequence, rest)?,
            Kind::Form(sym::IF, &[condition]) => self.scoped(|this| {
                Ok((Form::If, vec![this.checked_condition(condition)?, rest(this)?, Expr::immediate(Term::UNIT, span)]))
            })?,
            _ => return Err(self.malformed(clause)),
        };
        Ok(Expr { form, parts, span })
    }

    pub(super) fn for_loop(
        &mut self,
        pattern: NodeId,
        sequence: NodeId,
        body: impl FnOnce(&mut Self) -> Resolved,
    ) -> Resolved<(Form, Vec<Expr>)> {
        let sequence = self.expression(sequence)?;
        self.scoped(|this| {
            let (pattern, statements) = this.pattern(pattern, Binders::Bare)?;
            this.frame().loops += 1;
            let body = body(this)?;
            this.frame().loops -= 1;
            Ok((Form::For(pattern), vec![sequence, body.after(statements)]))
        })
    }
}

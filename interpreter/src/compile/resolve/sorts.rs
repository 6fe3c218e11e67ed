//! Annotations, and the sort after `is`. An annotation leaves no code, unless the program is to test them as it runs.

use super::{Meaning, Resolved, Resolver, Setting};
use crate::compile::declare::read::{Parameters, Reader, built_in};
use crate::compile::expr::{Annotation, Expr, Form};
use crate::compile::sorts::SortId;
use crate::syntax::{Diagnostic, Kind, NodeId};
use crate::term::{Symbol, Term, deeper, sym};

/// What the annotation of a definition says of the function that it defines.
#[derive(Default)]
pub(super) struct Signature {
    pub parameters: Vec<Annotation>,
    pub result: Option<Annotation>,
}

impl Resolver<'_> {
    pub(super) fn reader<'r>(&'r mut self, parameters: Parameters<'r>) -> Reader<'r> {
        let module = if let Setting::File(module) = self.setting { Some(module) } else { None };
        Reader::new(self.linker.program(), self.tree, module, parameters)
    }

    fn read_sort(&mut self, node: NodeId, parameters: Parameters) -> Resolved<SortId> {
        let mut reader = self.reader(parameters);
        let sort = reader.sort(node)?;
        for (constructor, is_identifier) in reader.constructors {
            if is_identifier {
                self.check_marked(constructor.name, constructor.span)?;
            }
        }
        self.meanings.note(node, Meaning::Sort(sort));
        Ok(sort)
    }

    /// A sort that decides what the program does.
    pub(super) fn sort(&mut self, node: NodeId) -> Resolved<SortId> {
        self.read_sort(node, Parameters::Listed(&[]))
    }

    /// Reads an annotation, and gives it if it is to be tested.
    pub(super) fn annotation(&mut self, node: Option<&NodeId>) -> Resolved<Option<Annotation>> {
        let Some(&node) = node else { return Ok(None) };
        let sort = self.read_sort(node, Parameters::Letters)?;
        Ok(self.if_tested(Annotation { sort, span: self.tree.span(node) }))
    }

    pub(super) fn if_tested(&mut self, annotation: Annotation) -> Option<Annotation> {
        let program = self.linker.program().1;
        (program.check_sorts && !program.sorts.alternatives(annotation.sort).is_any).then_some(annotation)
    }

    pub(super) fn signature(&mut self, annotation: Option<Annotation>) -> Signature {
        let Some(Annotation { sort, span }) = annotation else { return Signature::default() };
        let Some((parameters, sort)) = self.linker.program().1.sorts.as_arrow(sort) else {
            return Signature::default();
        };
        let parameters = parameters.into_iter().map(|sort| Annotation { sort, span }).collect();
        Signature { parameters, result: self.if_tested(Annotation { sort, span }) }
    }

    /// The sort that the pattern after `is` names, if it names one.
    pub(super) fn sort_after_is(&mut self, pattern: NodeId) -> Resolved<Option<SortId>> {
        let head = match self.tree.kind(pattern) {
            Kind::Form(sym::INDEX, &[head, ..]) => head,
            _ => pattern,
        };
        let is_sort = match self.tree.kind(head) {
            Kind::Name(name) => self.names_sort(name, head),
            kind => matches!(kind, Kind::Form(sym::MEMBER | sym::SORT, _)),
        };
        is_sort.then(|| self.sort(pattern)).transpose()
    }

    fn names_sort(&mut self, name: Symbol, node: NodeId) -> bool {
        if self.find_local(Term::symbol(name)).is_some() {
            return false;
        }
        let module = if let Setting::File(module) = self.setting { Some(module) } else { None };
        let is_marked = self.module().is_some_and(|module| module.declares(name));
        let (store, program) = self.linker.program();
        if program.sort_named(module, name).is_some() {
            return true;
        }
        if is_marked || built_in(store, name).is_none() {
            return false;
        }
        let uses_sorts = program.sort_scopes(module).any(|module| module.uses_sorts);
        if !uses_sorts {
            let message = format!("`{}` is a symbol here, since this file uses no sort", store.name(name));
            let warning = Diagnostic::warning(self.tree.span(node), message);
            let hint = format!("declare a sort or write an annotation; write '{} for the symbol", store.name(name));
            program.warnings.push(warning.hint(hint));
        }
        uses_sorts
    }

    /// A sort in a quotation, which keeps the meaning that it has here.
    pub(super) fn quoted_sort(&mut self, node: NodeId) -> Resolved {
        let sort = self.read_sort(node, Parameters::Letters)?;
        let (store, program) = self.linker.program();
        let term = program.sorts.quoted(store, sort);
        Ok(self.constant(term, self.tree.span(node)))
    }

    /// Makes each value that the running function can give by this expression pass the annotation of its result. A
    /// call of the function itself will do that, and stays a tail call.
    pub(super) fn check_result(&mut self, expr: &mut Expr) {
        let Some(annotation) = self.frame().result else { return };
        deeper(|| match &mut expr.form {
            Form::Block if expr.parts.last().is_some_and(|last| !matches!(last.form, Form::Let(_))) => {
                expr.parts.iter_mut().rev().take(1).for_each(|last| self.check_result(last));
            }
            Form::If => expr.parts[1..].iter_mut().for_each(|branch| self.check_result(branch)),
            Form::Case(arms) => arms.iter_mut().for_each(|arm| self.check_result(&mut arm.right)),
            Form::Return => {}
            Form::Call if self.is_running(&expr.parts[0]) => {}
            _ => {
                let value = std::mem::replace(expr, Expr::immediate(Term::UNIT, annotation.span));
                *expr = value.checked(Some(annotation));
            }
        });
    }

    fn is_running(&mut self, callee: &Expr) -> bool {
        let name = self.frame().name;
        match callee.form {
            Form::Global(global) => {
                self.module().zip(name).is_some_and(|(module, name)| module.names.get(&name) == Some(&global))
            }
            _ => matches!(callee.form, Form::Itself),
        }
    }
}

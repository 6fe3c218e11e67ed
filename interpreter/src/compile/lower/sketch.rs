//! A right side as a term to show, before it has run.
//!
//! Under `normalize` no rule's result is ever built, so a trace builds this *sketch*: the right side with the values of
//! its variables put in and its arithmetic done. It calls no function. A construct such as `if` is shown as its text.

use super::test::binds;
use super::value::LONG_LIST;
use super::{Atom, Lowerer};
use crate::compile::code::{Instruction, Service};
use crate::compile::expr::{Expr, Form, Pattern};
use crate::syntax::print::verbatim;
use crate::term::{Header, Term, deeper, sym};

/// The most characters of source text that stand for a construct.
const MOST_QUOTED: usize = 60;

/// The expression without the conversions of a system with laws.
pub(super) fn unwrapped(mut expr: &Expr) -> &Expr {
    while let Form::Plain { .. } | Form::Canonical = expr.form {
        expr = &expr.parts[0];
    }
    expr
}

/// The parts that have a place in the sketch, each with the way to it through `Store::parts`.
pub(super) fn placed_parts(expr: &Expr) -> Vec<(&Expr, Vec<usize>)> {
    let parts = expr.parts.iter().enumerate();
    match expr.form {
        Form::Apply(_) | Form::Operator(_) if !binds(expr) => parts.map(|(index, part)| (part, vec![index])).collect(),
        Form::Call => parts.skip(1).map(|(index, part)| (part, vec![index - 1])).collect(),
        Form::Collection(head @ (sym::LIST | sym::OPEN_LIST)) if expr.parts.len() <= LONG_LIST => {
            let is_element = |index: usize| head == sym::LIST || index + 1 < expr.parts.len();
            let path = |index: usize| std::iter::repeat_n(1, index).chain(is_element(index).then_some(0)).collect();
            parts.map(|(index, part)| (part, path(index))).collect()
        }
        _ => Vec::new(),
    }
}

impl Lowerer<'_> {
    pub(super) fn sketch(&mut self, expr: &Expr) -> Atom {
        self.sketch_part(expr, false)
    }

    fn sketch_part(&mut self, expr: &Expr, is_operand: bool) -> Atom {
        let (expr, to) = (unwrapped(expr), self.out.free());
        match expr.form {
            Form::Constant(constant) => Atom::Constant(constant.get(self.request.pool)),
            Form::Local(local) => self.converted(Service::Plain, Atom::Reg(self.slots[&local].reg)),
            Form::Captured(_) => self.atom(expr, false),
            Form::Global(global) => {
                let arguments = [self.number(global as usize), self.source_text(expr, false)];
                self.hook(Service::SketchGlobal, &arguments)
            }
            Form::Apply(head) => {
                let parts = self.sketches(expr);
                self.application(head, &parts, to)
            }
            Form::Operator(operator) if !binds(expr) => {
                let arguments = [vec![Atom::Constant(Term::symbol(operator))], self.sketches(expr)].concat();
                self.hook(Service::SketchOperator, &arguments)
            }
            Form::Collection(head) | Form::Quoted(head) if expr.parts.len() <= LONG_LIST => {
                let parts = self.sketches(expr);
                let first = self.consecutive(&parts);
                self.result(Instruction::Compose { to, first, count: parts.len() as u16, head }, to)
            }
            Form::Call => {
                let arguments = [vec![self.source_text(&expr.parts[0], false)], self.sketches(expr)].concat();
                self.hook(Service::SketchCall, &arguments)
            }
            _ => self.source_text(expr, is_operand),
        }
    }

    fn sketches(&mut self, expr: &Expr) -> Vec<Atom> {
        let are_operands = matches!(expr.form, Form::Operator(_) | Form::Apply(sym::DOT));
        deeper(|| expr.parts.iter().map(|part| self.sketch_part(part, are_operands)).collect())
    }

    fn source_text(&mut self, expr: &Expr, enclosed: bool) -> Atom {
        let (store, program) = self.linker.program();
        let source = program.sources.text(expr.span.source).get(expr.span.start as usize..expr.span.end as usize);
        let mut characters = source.unwrap_or("").split_whitespace().flat_map(|word| " ".chars().chain(word.chars()));
        let mut text: String = characters.by_ref().skip(1).take(MOST_QUOTED).collect();
        if text.is_empty() || characters.next().is_some() {
            text.push('…');
        }
        Atom::Constant(verbatim(store, &if enclosed { format!("({text})") } else { text }))
    }

    /// A left side, with the names of its variables as symbols.
    pub(super) fn sketch_pattern(&mut self, pattern: &Pattern) -> Term {
        let mut sketches = |parts: &[Pattern]| -> Vec<Term> {
            deeper(|| parts.iter().map(|part| self.sketch_pattern(part)).collect())
        };
        match pattern {
            Pattern::Any => Term::symbol(sym::WILDCARD),
            Pattern::Bind(local) => Term::symbol(self.request.definition.locals[*local as usize].name),
            Pattern::Key(key, parts) if parts.is_empty() => Term::from_bits(*key),
            Pattern::Key(key, parts) => {
                let parts = sketches(parts);
                self.linker.store().node(Header(*key), &parts)
            }
            Pattern::Head(parts) => {
                let parts = sketches(parts);
                crate::syntax::quoted_form(self.linker.store(), sym::CALL, &parts)
            }
            Pattern::Modulo { inner, .. } => self.sketch_pattern(inner),
            Pattern::Equal(value) => match unwrapped(value).form {
                Form::Constant(constant) => constant.get(self.request.pool),
                Form::Local(local) => Term::symbol(self.request.definition.locals[local as usize].name),
                _ => verbatim(self.linker.store(), "…"),
            },
        }
    }
}

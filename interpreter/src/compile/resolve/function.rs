//! Procedures, rule systems and their rules.

use super::pattern::Binders;
use super::{Frame, Resolved, Resolver, Role, Setting};
use crate::compile::expr::{Body, Constant, Definition, Expr, Form, Pattern, Rule, System};
use crate::syntax::{Diagnostic, Kind, NodeId, Span};
use crate::term::{Header, Symbol, Term, sym};
use rustc_hash::FxHashSet;

/// A closure holds this many values beside its code.
const MOST_CAPTURES: usize = Header::LARGE - 4;

impl Resolver<'_> {
    /// The value given to a name. A function in it takes that name, and if `sees_itself`, can call itself by it.
    pub(super) fn defining(&mut self, node: NodeId, spelling: Term, sees_itself: bool) -> Resolved {
        let tree = self.tree;
        let is_system = |node: &NodeId| matches!(tree.kind(*node), Kind::Form(sym::RS, _));
        match tree.kind(node) {
            Kind::Form(sym::PROC | sym::RS, _) => {
                self.nested(node, |this| this.function(node, Some(spelling), sees_itself))
            }
            Kind::Form(sym::CALL, parts @ [_, arguments @ ..]) if arguments.iter().any(is_system) => {
                let resolve = |part: &NodeId| match is_system(part) {
                    true => self.defining(*part, spelling, false),
                    false => self.expression(*part),
                };
                Ok(Expr {
                    form: Form::Call,
                    parts: parts.iter().map(resolve).collect::<Resolved<_>>()?,
                    span: tree.span(node),
                })
            }
            _ => self.expression(node),
        }
    }

    /// Whether `node` is a call with an argument that calls the result by the name `spelling`. Any rule system does
    /// that by applying the name. A procedure does only under `rules::memo`, and only if the name is new: elsewhere it
    /// may run before there is a result, or mean an older function of that name.
    pub(super) fn wraps_itself(&mut self, node: NodeId, spelling: Term) -> bool {
        let tree = self.tree;
        let Kind::Form(sym::CALL, parts @ &[wrapper, ..]) = tree.kind(node) else { return false };
        let takes_procedures = parts.iter().any(|&part| matches!(tree.kind(part), Kind::Form(sym::PROC, _)))
            && self.find_local(spelling).is_none()
            && spelling.as_symbol().is_none_or(|name| self.find_global(name).is_none())
            && self.is_memo(wrapper);
        let functions = parts.iter().filter(|&&part| match tree.kind(part) {
            Kind::Form(sym::PROC, _) => takes_procedures,
            kind => matches!(kind, Kind::Form(sym::RS, _)),
        });
        functions.flat_map(|&function| tree.walk(function, |_| true)).any(|node| {
            matches!(tree.kind(node), Kind::Form(sym::CALL, &[callee, ..]) if self.spelling(callee) == Some(spelling))
        })
    }

    fn is_memo(&mut self, callee: NodeId) -> bool {
        let global = match self.tree.kind(callee) {
            Kind::Name(name) if self.find_local(Term::symbol(name)).is_none() => self.find_global(name),
            Kind::Form(sym::MEMBER, &[module, name]) => match self.member(callee, module, name) {
                Ok(Expr { form: Form::Global(global), .. }) => Some(global),
                _ => None,
            },
            _ => None,
        };
        let (store, program) = self.linker.program();
        global.is_some_and(|global| {
            store.name(program.globals[global as usize].name) == "memo"
                && program.is_standard(global, store.intern("rules"))
        })
    }

    pub(super) fn function(&mut self, node: NodeId, name: Option<Term>, sees_itself: bool) -> Resolved {
        let span = self.tree.span(node);
        self.frames.push(Frame { is_function: true, own_name: name.filter(|_| sees_itself), ..Frame::default() });
        let name = name.and_then(|name| name.as_symbol().or(name.as_variable()));
        let body = match self.tree.kind(node) {
            Kind::Form(sym::PROC, &[parameters, locals, body]) => {
                let arity = self.tree.children(parameters).len();
                for (index, spelling) in self.declared(&[parameters, locals])?.into_iter().enumerate() {
                    let local = self.new_local(spelling, Role::Local);
                    self.frame().locals[local as usize].starts_empty = index >= arity;
                }
                self.frame().visible.hide(Term::symbol(sym::WILDCARD));
                Body::Procedure { arity, body: self.expression(body)? }
            }
            Kind::Form(sym::RS, &[variables, ref rules @ ..]) => {
                for spelling in self.declared(&[variables])? {
                    self.introduce(spelling, Role::Declared);
                }
                Body::System(self.rules_of_system(rules, name.filter(|_| self.setting != Setting::Rule))?)
            }
            _ => return Err(self.malformed(node)),
        };
        if self.frame().captures.len() > MOST_CAPTURES {
            let error = Diagnostic::error(span, format!("a function may capture {MOST_CAPTURES} locals at most"));
            return Err(error.hint("put some of them in a tuple or a map").into());
        }
        let (prototype, parts) = self.finish_function(name, span, body);
        Ok(Expr { form: Form::Closure(Constant::new(prototype, &mut self.frame().constants)), parts, span })
    }

    fn declared(&mut self, groups: &[NodeId]) -> Resolved<Vec<Term>> {
        let (mut spellings, mut seen) = (Vec::new(), FxHashSet::default());
        for &node in groups.iter().flat_map(|&group| self.tree.children(group)) {
            let spelling = self.spelling(node).ok_or_else(|| self.malformed(node))?;
            if !seen.insert(spelling) && spelling != Term::symbol(sym::WILDCARD) {
                return Err(Diagnostic::error(self.tree.span(node), "this name is declared twice").into());
            }
            spellings.push(spelling);
        }
        Ok(spellings)
    }

    /// Ends the innermost frame. Gives its prototype, and what it captures from the frame around it.
    pub(super) fn finish_function(&mut self, name: Option<Symbol>, span: Span, body: Body) -> (Term, Vec<Expr>) {
        let frame = self.frames.pop().unwrap_or_default();
        let (captures, values) = frame.captures.into_iter().map(|(_, name, value)| (name, value)).unzip();
        let interactive = self.module().is_some_and(|module| module.interactive);
        let late_names = match self.setting {
            Setting::File(module) if interactive && frame.is_function => Some(module),
            _ => None,
        };
        let definition = Definition { name, span, locals: frame.locals, captures, late_names, body };
        (self.linker.prototype(definition, frame.constants), values)
    }

    /// In a system that defines `own_name`, a left side `own_name(p, q)` means `(p, q)`.
    pub(super) fn rules_of_system(&mut self, nodes: &[NodeId], own_name: Option<Symbol>) -> Resolved<System> {
        let is_law = |node: &NodeId| matches!(self.tree.kind(*node), Kind::Form(sym::LAW, _));
        let (laws, nodes): (Vec<NodeId>, Vec<NodeId>) = nodes.iter().copied().partition(is_law);
        let (theory, mut calls) = (self.theory(&laws)?, Vec::new());
        // The right sides need to know which symbols are rewritten, so the left sides are read first.
        let mut lefts = Vec::new();
        for (index, &node) in nodes.iter().enumerate() {
            let [_, _, left, _] = self.rule_parts(node)?;
            let visible = self.frame().visible.len();
            let pattern = self.left_side(left, own_name)?;
            let callee = if let Kind::Form(sym::CALL, parts) = self.tree.kind(left) { parts.first() } else { None };
            calls.push(own_name.is_some() && callee.and_then(|&callee| self.tree.as_name(callee)) == own_name);
            let root = match pattern {
                Pattern::Key(key, _) => Some(key).filter(|&key| self.is_symbolic(key)),
                _ => None,
            };
            let frame = self.frame();
            match root {
                Some(key) => frame.roots.rules.entry(key).or_default().push(index as u32),
                None => frame.roots.anything = true,
            }
            lefts.push((pattern, frame.visible.split_off(visible)));
        }
        let mut rules = Vec::new();
        for (&node, (left, bindings)) in nodes.iter().zip(lefts) {
            rules.push(self.scoped(|this| {
                bindings.into_iter().for_each(|binding| this.frame().visible.push(binding));
                this.rest_of_rule(node, left)
            })?);
        }
        let roots = std::mem::take(&mut self.frame().roots);
        let pure = !roots.open && !rules.iter().any(|rule| rule.contains(&mut |expr| self.may_have_effect(expr)));
        let mut system = System { rules, roots, pure, theory: None };
        if !theory.is_empty() {
            self.impose(theory, &mut system, &calls);
        }
        Ok(system)
    }

    /// Whether the key is that of a symbol or an application.
    fn is_symbolic(&mut self, key: u32) -> bool {
        let key = Term::from_bits(key);
        key.as_symbol().is_some() || key.is_node() && self.linker.store().signature(Header(key.bits())).is_some()
    }

    pub(super) fn may_have_effect(&mut self, expr: &Expr) -> bool {
        match expr.form {
            Form::Call => {
                let Form::Global(global) = expr.parts[0].form else { return true };
                let (store, program) = self.linker.program();
                let name = store.name(program.globals[global as usize].name);
                let tests_kind = program.is_standard(global, sym::CORE) && name.starts_with("is_");
                !(tests_kind || program.is_standard(global, store.intern("math")))
            }
            Form::SetGlobal(_) | Form::Closure(_) => true,
            _ => false,
        }
    }

    fn rule_parts(&mut self, node: NodeId) -> Resolved<[NodeId; 4]> {
        match self.tree.kind(node) {
            Kind::Form(sym::ARM, &[label, condition, left, right]) => Ok([label, condition, left, right]),
            Kind::Form(sym::LAW, _) => {
                Err(Diagnostic::error(self.tree.span(node), "laws belong among the rules of an `rs`").into())
            }
            _ => Err(self.malformed(node)),
        }
    }

    /// An arm of `case` or `catch`.
    pub(super) fn arm(&mut self, node: NodeId) -> Resolved<Rule> {
        let [_, _, left, right] = self.rule_parts(node)?;
        self.scoped(|this| {
            let pattern = this.pattern(left, Binders::Marked)?;
            this.check_missing_question_mark(left, right);
            this.rest_of_rule(node, pattern)
        })
    }

    fn rest_of_rule(&mut self, node: NodeId, left: Pattern) -> Resolved<Rule> {
        let [label, condition, _, right] = self.rule_parts(node)?;
        let label = self.tree.to_term(label, self.linker.store());
        let label = Constant::new(label, &mut self.frame().constants);
        let condition = match self.tree.kind(condition) {
            Kind::Literal(Term::TRUE) | Kind::Name(sym::TRUE) => None,
            _ => Some(self.checked_condition(condition)?),
        };
        Ok(Rule { label, left, condition, right: self.expression(right)?, span: self.tree.span(node) })
    }
}

//! Procedures, rule systems and their rules.

use super::pattern::{Binders, Matched};
use super::sorts::Signature;
use super::{Frame, Resolved, Resolver, Role, Setting};
use crate::compile::expr::{Annotation, Body, Constant, Definition, Expr, Form, Local, Pattern, Rule, System};
use crate::compile::sorts::SortId;
use crate::syntax::{Diagnostic, Kind, NodeId, Span};
use crate::term::{Header, Symbol, Term, sym};
use rustc_hash::FxHashSet;

/// A closure holds this many values beside its code.
const MOST_CAPTURES: usize = Header::LARGE - 4;

fn declare_once(seen: &mut FxHashSet<Term>, spelling: Term, span: Span) -> Resolved<()> {
    if seen.insert(spelling) || spelling == Term::symbol(sym::WILDCARD) {
        return Ok(());
    }
    Err(Diagnostic::error(span, "this name is declared twice").into())
}

impl Resolver<'_> {
    /// The value given to a name. A function in it takes that name, and if `sees_itself`, can call itself by it.
    pub(super) fn defining(
        &mut self,
        node: NodeId,
        sort: Option<&NodeId>,
        spelling: Term,
        sees_itself: bool,
    ) -> Resolved {
        let (tree, annotation) = (self.tree, self.annotation(sort)?);
        let is_system = |node: &NodeId| matches!(tree.kind(*node), Kind::Form(sym::RS, _));
        let value = match tree.kind(node) {
            Kind::Form(sym::PROC | sym::RS, _) => {
                self.nested(node, |this| this.function(node, Some(spelling), sees_itself, annotation))
            }
            Kind::Form(sym::CALL, parts @ [_, arguments @ ..]) if arguments.iter().any(is_system) => {
                let resolve = |part: &NodeId| match is_system(part) {
                    true => self.defining(*part, None, spelling, false),
                    false => self.expression(*part),
                };
                Ok(Expr {
                    form: Form::Call,
                    parts: parts.iter().map(resolve).collect::<Resolved<_>>()?,
                    span: tree.span(node),
                })
            }
            _ => self.expression(node),
        };
        Ok(value?.checked(annotation))
    }

    /// Whether `node` is a call with an argument that knows the result by the name `spelling`. Any rule system does by
    /// applying the name. Other mentions count only under `rules::memo`, and only if the name is new: elsewhere they
    /// may run before there is a result, or mean an older function of that name.
    pub(super) fn wraps_itself(&mut self, node: NodeId, spelling: Term) -> bool {
        let tree = self.tree;
        let Kind::Form(sym::CALL, parts @ &[wrapper, ..]) = tree.kind(node) else { return false };
        let functions = parts.iter().filter(|&&part| matches!(tree.kind(part), Kind::Form(sym::PROC | sym::RS, _)));
        let is_memoised = functions.clone().next().is_some()
            && self.find_local(spelling).is_none()
            && spelling.as_symbol().is_none_or(|name| self.find_global(name).is_none())
            && self.is_memo(wrapper);
        let functions = functions.filter(|&&part| is_memoised || matches!(tree.kind(part), Kind::Form(sym::RS, _)));
        functions.flat_map(|&function| tree.walk(function, |_| true)).any(|node| match tree.kind(node) {
            Kind::Form(sym::CALL, &[callee, ..]) => self.spelling(callee) == Some(spelling),
            _ => is_memoised && self.spelling(node) == Some(spelling),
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

    /// `annotation` is that of the definition which gives it its name.
    pub(super) fn function(
        &mut self,
        node: NodeId,
        name: Option<Term>,
        sees_itself: bool,
        annotation: Option<Annotation>,
    ) -> Resolved {
        let (span, own_name) = (self.tree.span(node), name.filter(|_| sees_itself));
        let name = name.and_then(|name| name.as_symbol().or(name.as_variable()));
        let Signature { parameters: annotations, result } = self.signature(annotation);
        self.frames.push(Frame { is_function: true, own_name, name, result, ..Frame::default() });
        let body = match self.tree.kind(node) {
            Kind::Form(sym::PROC, &[parameters, locals, body, ref sort @ ..]) => {
                self.frame().result = self.annotation(sort.first())?.or(result);
                let statements = self.parameters(parameters, locals, &annotations)?;
                let mut body = self.expression(body)?;
                self.check_result(&mut body);
                Body::Procedure { arity: self.tree.children(parameters).len(), body: body.after(statements) }
            }
            Kind::Form(sym::RS, &[variables, ref rules @ ..]) => {
                let mut seen = FxHashSet::default();
                for &variable in self.tree.children(variables) {
                    let (variable, sort) = self.tree.unsorted(variable);
                    let spelling = self.spelling(variable).ok_or_else(|| self.malformed(variable))?;
                    declare_once(&mut seen, spelling, self.tree.span(variable))?;
                    let sort = sort.map(|&sort| self.sort(sort)).transpose()?;
                    self.introduce(spelling, Role::Declared(sort.filter(|&sort| sort != SortId::ANY)));
                }
                Body::System(self.rules_of_system(
                    rules,
                    name.filter(|_| self.setting != Setting::Rule),
                    annotations,
                )?)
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

    /// Declares the parameters and the `loc`s of a procedure. Gives the statements that test and take apart its
    /// arguments.
    fn parameters(&mut self, parameters: NodeId, locals: NodeId, annotations: &[Annotation]) -> Resolved<Vec<Expr>> {
        let (tree, mut seen) = (self.tree, FxHashSet::default());
        let (parameters, mut statements, mut patterns) = (tree.children(parameters), Vec::new(), Vec::new());
        for (index, &node) in parameters.iter().chain(tree.children(locals)).enumerate() {
            let ((node, sort), is_parameter) = (tree.unsorted(node), index < parameters.len());
            let span = tree.span(node);
            let local = match self.spelling(node) {
                Some(spelling) => {
                    declare_once(&mut seen, spelling, span).map(|()| self.binder(node, spelling, Role::Local, None))?
                }
                None if is_parameter => {
                    patterns.push((node, index));
                    self.hidden_local("argument")
                }
                None => return Err(self.malformed(node)),
            };
            self.frame().locals[local as usize].starts_empty = !is_parameter;
            let outer = annotations.get(index).and_then(|&annotation| self.if_tested(annotation));
            if let annotation @ Some(_) = self.annotation(sort)?.or(outer).filter(|_| is_parameter) {
                statements.push(Expr::leaf(Form::Local(local), span).checked(annotation));
            }
        }
        self.frame().visible.hide(Term::symbol(sym::WILDCARD));
        for (pattern, index) in patterns {
            let (span, visible) = (tree.span(pattern), self.frame().visible.len());
            statements.extend(self.take_apart(pattern, Expr::leaf(Form::Local(index as Local), span), span)?);
            for binding in self.frame().visible.iter().skip(visible) {
                declare_once(&mut seen, binding.spelling, span)?;
            }
        }
        Ok(statements)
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
        let definition =
            Definition { name, span, locals: frame.locals, captures, late_names, needs: frame.needs, body };
        (self.linker.prototype(definition, frame.constants), values)
    }

    /// In a system that defines `own_name`, a left side `own_name(p, q)` means `(p, q)`.
    pub(super) fn rules_of_system(
        &mut self,
        nodes: &[NodeId],
        own_name: Option<Symbol>,
        parameters: Vec<Annotation>,
    ) -> Resolved<System> {
        let is_law = |node: &NodeId| matches!(self.tree.kind(*node), Kind::Form(sym::LAW, _));
        let (laws, nodes): (Vec<NodeId>, Vec<NodeId>) = nodes.iter().copied().partition(is_law);
        let (theory, mut calls) = (self.theory(&laws)?, Vec::new());
        // What laws make of a rule depends on the shape of its right side, so that must stay as it is.
        self.frame().result.take_if(|_| !theory.is_empty());
        // The right sides need to know which symbols are rewritten, so the left sides are read first.
        let mut lefts = Vec::new();
        for (index, &node) in nodes.iter().enumerate() {
            let [_, _, left, _] = self.rule_parts(node)?;
            let visible = self.frame().visible.len();
            let pattern = self.left_side(left, own_name)?;
            let callee = if let Kind::Form(sym::CALL, parts) = self.tree.kind(left) { parts.first() } else { None };
            calls.push(own_name.is_some() && callee.and_then(|&callee| self.tree.as_name(callee)) == own_name);
            let root = match pattern.0 {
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
                let mut rule = this.rest_of_rule(node, left)?;
                this.check_result(&mut rule.right);
                Ok(rule)
            })?);
        }
        let roots = std::mem::take(&mut self.frame().roots);
        let pure = !roots.open && !rules.iter().any(|rule| rule.contains(&mut |expr| self.may_have_effect(expr)));
        let mut system = System { rules, roots, parameters, pure, theory: None };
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

    fn rest_of_rule(&mut self, node: NodeId, (left, conditions): Matched) -> Resolved<Rule> {
        let [label, condition, _, right] = self.rule_parts(node)?;
        let label = self.tree.to_term(label, self.linker.store());
        let label = Constant::new(label, &mut self.frame().constants);
        let condition = match self.tree.kind(condition) {
            Kind::Literal(Term::TRUE) | Kind::Name(sym::TRUE) => None,
            _ => Some(self.checked_condition(condition)?),
        };
        let condition = Expr::all(Expr::all(conditions).into_iter().chain(condition).collect());
        Ok(Rule { label, left, condition, right: self.expression(right)?, span: self.tree.span(node) })
    }
}

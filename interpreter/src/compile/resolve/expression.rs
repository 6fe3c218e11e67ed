//! Expressions and statements.

use super::pattern::Binders;
use super::{Resolved, Resolver, Role, Setting};
use crate::compile::code::Service;
use crate::compile::expr::{Expr, Form, Pattern};
use crate::syntax::{Diagnostic, Kind, MOST_NESTING, NodeId, Span};
use crate::term::{Symbol, Term, deeper, sym};

impl Resolver<'_> {
    /// At the top level of a file, `let` defines names of the file, as `:=` does.
    pub(super) fn top_statement(&mut self, node: NodeId) -> Resolved {
        let span = self.tree.span(node);
        match self.tree.kind(node) {
            Kind::Form(sym::ASSIGN, _) => self.assignment(node, true),
            Kind::Form(sym::LET, &[target, _, ..]) if matches!(self.setting, Setting::File(_)) => {
                if self.tree.as_name(target).is_some_and(|name| name != sym::WILDCARD) {
                    return self.assignment(node, true);
                }
                let mut parts = self.binding(node)?;
                for binding in self.frame().visible.split_off(0) {
                    let Role::Local(local) = binding.role else { continue };
                    let form = self.store_into(binding.spelling, span, true)?;
                    parts.push(Expr { form, parts: vec![Expr::leaf(Form::Local(local), span)], span });
                }
                Ok(Expr { form: Form::Block, parts, span })
            }
            _ => self.block(&[node], span),
        }
    }

    pub(super) fn nested<T>(&mut self, node: NodeId, inside: impl FnOnce(&mut Self) -> Resolved<T>) -> Resolved<T> {
        if self.depth >= MOST_NESTING {
            return Err(Diagnostic::error(self.tree.span(node), format!("code may nest {MOST_NESTING} deep at most"))
                .hint("quote it, or read it with `term::parse`, if it is data")
                .into());
        }
        self.depth += 1;
        let result = deeper(|| inside(self));
        self.depth -= 1;
        result
    }

    pub(super) fn expression(&mut self, node: NodeId) -> Resolved {
        self.scoped(|this| this.condition(node))
    }

    /// An expression whose `is` bindings stay in scope.
    pub(super) fn condition(&mut self, node: NodeId) -> Resolved {
        let span = self.tree.span(node);
        match self.tree.kind(node) {
            Kind::Name(name) => self.identifier(node, name),
            Kind::Variable(name) if self.setting == Setting::Rule => {
                self.read_local(Term::variable(name), span)?.ok_or_else(|| self.unbound(name, span))
            }
            Kind::Variable(name) => Ok(Expr::immediate(Term::variable(name), span)),
            Kind::Literal(term) => Ok(match term.as_symbol() {
                Some(symbol) if span != Span::NOWHERE => Expr::leaf(Form::Apply(symbol), span),
                _ => self.constant(term, span),
            }),
            Kind::Form(head, children) => self.nested(node, |this| this.form(node, head, children)),
        }
    }

    pub(super) fn expressions(&mut self, nodes: &[NodeId]) -> Resolved<Vec<Expr>> {
        nodes.iter().map(|&node| self.expression(node)).collect()
    }

    fn form(&mut self, node: NodeId, head: Symbol, children: &[NodeId]) -> Resolved {
        let span = self.tree.span(node);
        let (form, parts) = match (head, children) {
            (sym::CALL, &[callee, ref arguments @ ..]) => match self.expression(callee)? {
                Expr { form: Form::Apply(head), parts, .. } if parts.is_empty() => {
                    (Form::Apply(head), self.expressions(arguments)?)
                }
                callee => (Form::Call, std::iter::once(callee).chain(self.expressions(arguments)?).collect()),
            },
            (sym::MEMBER, &[left, right]) => return self.member(node, left, right),
            (sym::QUOTE, &[quoted]) => return self.quotation(quoted),
            (sym::SPLICE, _) => {
                return Err(Diagnostic::error(span, "`$` belongs in a quotation or a pattern")
                    .hint("remove it")
                    .into());
            }
            (sym::LIST | sym::OPEN_LIST | sym::MAP | sym::SET, _) => {
                (Form::Collection(head), self.expressions(children)?)
            }
            (sym::AND, &[left, right]) => (Form::Operator(head), vec![self.condition(left)?, self.condition(right)?]),
            (sym::IS, &[subject, pattern]) => {
                let subject = self.expression(subject)?;
                if let Some(sort) = self.sort_after_is(pattern)? {
                    return Ok(Expr { form: Form::HasSort(sort), parts: vec![subject], span });
                }
                let (pattern, mut conditions) = self.pattern(pattern, Binders::Marked)?;
                conditions.insert(0, Expr { form: Form::Is(pattern), parts: vec![subject], span });
                return Expr::all(conditions).ok_or_else(|| self.malformed(node));
            }
            (sym::FIELD, &[subject, name]) if let Some(name) = self.tree.as_symbol(name) => {
                (Form::Field(name), vec![self.expression(subject)?])
            }
            (sym::KEY, [_, _]) | (sym::TEXT, _) => {
                let parts = self.expressions(children)?;
                return Ok(self.call_primitive(
                    if head == sym::KEY { Service::At } else { Service::Interpolate },
                    parts,
                    span,
                ));
            }
            (sym::RECORD, _) => return self.record(node),
            (sym::GATHER, &[brackets, ref clauses @ ..]) => return self.comprehension(brackets, clauses, span),
            (sym::BLOCK, [_, ..]) => return self.block(children, span),
            (sym::LET, _) => return self.block(&[node], span),
            (sym::ASSIGN, _) => return self.assignment(node, false),
            (sym::PROC | sym::RS, _) => return self.function(node, None, false, None),
            _ if head.is_construct() => self.control(node, head, children)?,
            (sym::EQUAL | sym::UNEQUAL, _) => {
                let sides = self.expressions(children)?;
                self.check_early_comparison(&sides, span);
                (Form::Operator(head), sides)
            }
            _ if head.computes() => (Form::Operator(head), self.expressions(children)?),
            _ => (Form::Apply(head), self.expressions(children)?),
        };
        Ok(Expr { form, parts, span })
    }

    fn control(&mut self, node: NodeId, head: Symbol, children: &[NodeId]) -> Resolved<(Form, Vec<Expr>)> {
        let span = self.tree.span(node);
        let or_unit = |this: &mut Self, node: Option<&NodeId>| match node {
            Some(&node) => this.expression(node),
            None => Ok(Expr::immediate(Term::UNIT, span)),
        };
        Ok(match (head, children) {
            (sym::IF, &[condition, then, ref otherwise @ ..]) if otherwise.len() < 2 => {
                let (condition, then) =
                    self.scoped(|this| Ok((this.checked_condition(condition)?, this.expression(then)?)))?;
                (Form::If, vec![condition, then, or_unit(self, otherwise.first())?])
            }
            (sym::WHILE, &[condition, body]) => {
                (Form::While, self.scoped(|this| Ok(vec![this.checked_condition(condition)?, this.loop_body(body)?]))?)
            }
            (sym::FOR, &[pattern, sequence, body]) => self.for_loop(pattern, sequence, |this| this.loop_body(body))?,
            (sym::BREAK | sym::CONTINUE, []) if self.frame().loops == 0 => {
                return Err(Diagnostic::error(span, format!("`{}` is outside any loop", &self.text(head)[1..])).into());
            }
            (sym::BREAK, []) => (Form::Break, Vec::new()),
            (sym::CONTINUE, []) => (Form::Continue, Vec::new()),
            (sym::RETURN, _) if !self.frame().is_function => {
                return Err(Diagnostic::error(span, "`return` is outside any function").into());
            }
            (sym::RETURN, [] | [_]) => {
                let mut value = or_unit(self, children.first())?;
                self.check_result(&mut value);
                (Form::Return, vec![value])
            }
            (sym::CASE | sym::TRY, &[subject, ref arms @ ..]) => {
                let subject = self.expression(subject)?;
                let arms = arms.iter().map(|&arm| self.arm(arm)).collect::<Resolved<_>>()?;
                (if head == sym::CASE { Form::Case(arms) } else { Form::Try(arms) }, vec![subject])
            }
            _ => return Err(self.malformed(node)),
        })
    }

    fn loop_body(&mut self, node: NodeId) -> Resolved {
        self.frame().loops += 1;
        let body = self.expression(node)?;
        self.frame().loops -= 1;
        self.check_dropped(&body, true)?;
        Ok(body)
    }

    fn block(&mut self, statements: &[NodeId], span: Span) -> Resolved {
        self.scoped(|this| {
            let mut parts: Vec<Expr> = Vec::new();
            for &statement in statements {
                if let Some(previous) = parts.last() {
                    this.check_dropped(previous, true)?;
                }
                match this.tree.kind(statement) {
                    Kind::Form(sym::LET, _) => this.declaration(statement, &mut parts)?,
                    _ => parts.push(this.expression(statement)?),
                }
            }
            Ok(Expr { form: Form::Block, parts, span })
        })
    }

    /// `let target := value`. A function that is an argument of `value`, as in `rules::memo(rs(..)(..))`, can only
    /// see the finished function through a cell.
    fn declaration(&mut self, node: NodeId, parts: &mut Vec<Expr>) -> Resolved<()> {
        let span = self.tree.span(node);
        let &[target, value, ..] = self.tree.children(node) else { return Err(self.malformed(node)) };
        let Some(spelling) = self.spelling(target).filter(|&spelling| self.wraps_itself(value, spelling)) else {
            parts.extend(self.binding(node)?);
            return Ok(());
        };
        let unit = || Expr::immediate(Term::UNIT, span);
        let cell =
            self.call_primitive(Service::NewArray, vec![Expr::immediate(Term::from_bits(3), span), unit()], span);
        let cell_local = self.new_local(spelling, Role::Cell);
        parts.push(Expr { form: Form::Let(Pattern::Bind(cell_local)), parts: vec![cell], span });
        parts.extend(self.binding(node)?);
        let function = self.read_local(spelling, span)?.unwrap_or_else(unit);
        let arguments = vec![Expr::leaf(Form::Local(cell_local), span), Expr::immediate(Term::ZERO, span), function];
        parts.push(self.call_primitive(Service::ArraySet, arguments, span));
        Ok(())
    }

    /// The statements that a `let` stands for.
    fn binding(&mut self, node: NodeId) -> Resolved<Vec<Expr>> {
        let &[target, value, ref sort @ ..] = self.tree.children(node) else { return Err(self.malformed(node)) };
        let value = match self.spelling(target) {
            Some(spelling) => self.defining(value, sort.first(), spelling, true)?,
            None => self.expression(value)?.checked(self.annotation(sort.first())?),
        };
        self.take_apart(target, value, self.tree.span(node))
    }

    /// The statements that bind the identifiers of a pattern to the parts of a value.
    pub(super) fn take_apart(&mut self, pattern: NodeId, value: Expr, span: Span) -> Resolved<Vec<Expr>> {
        let (pattern, mut statements) = self.pattern(pattern, Binders::Bare)?;
        statements.insert(0, Expr { form: Form::Let(pattern), parts: vec![value], span });
        Ok(statements)
    }

    pub(super) fn quotation(&mut self, node: NodeId) -> Resolved {
        let span = self.tree.span(node);
        match self.tree.kind(node) {
            Kind::Form(sym::SPLICE, &[spliced]) => self.expression(spliced),
            Kind::Form(sym::SORT, _) => self.quoted_sort(node),
            Kind::Form(head, children) if self.tree.is_template(node) => self.nested(node, |this| {
                let parts = children.iter().map(|&child| this.quotation(child)).collect::<Resolved<_>>()?;
                Ok(Expr { form: Form::Quoted(head), parts, span })
            }),
            _ => {
                let term = self.tree.to_term(node, self.linker.store());
                Ok(self.constant(term, span))
            }
        }
    }
}

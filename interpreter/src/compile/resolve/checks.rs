//! The checks for code that would run, but cannot mean what its author meant.

use super::{Meanings, Resolved, Resolver, Usage};
use crate::compile::expr::{Constant, Expr, Form};
use crate::syntax::{Diagnostic, NodeId, Severity, Span};
use crate::term::{Symbol, Term, deeper, sym};

impl Resolver<'_> {
    /// Gives what each word means, and the errors that only the whole file shows.
    pub fn finish(mut self) -> (Meanings, Vec<Diagnostic>) {
        let mut errors = Vec::new();
        for (usage, name, span) in std::mem::take(&mut self.doubtful) {
            let name = self.text(name);
            let in_prelude =
                matches!(usage, Usage::Global(global) if self.linker.program().1.is_standard(global, sym::CORE));
            let error = Diagnostic::error(span, format!("`{name}` is a symbol in this pattern, but it is also a name"))
                .hint(format!(
                    "write '{name} or `{name}` for the symbol, ${name} for the name's value, or ?{name} to bind it"
                ));
            let error =
                if in_prelude { error.hint(format!("`marks {name};` makes it a symbol in this file")) } else { error };
            match usage {
                _ if self.used.contains(&usage) => errors.push(error),
                Usage::Local(_) => self.warn(error),
                Usage::Global(_) => {}
            }
        }
        (self.meanings, errors)
    }

    fn warn(&mut self, diagnostic: Diagnostic) {
        self.linker.program().1.warnings.push(Diagnostic { severity: Severity::Warning, ..diagnostic });
    }

    /// At the prompt a function may call one that is typed later, so there its unknown names only earn a warning.
    fn reject_unknown(&mut self, error: Diagnostic, expr: &Expr) -> Resolved<()> {
        let Form::Apply(head) = expr.form else { return Err(error.into()) };
        let name = self.text(head);
        let error = if head == sym::EQUATION { error } else { self.suggest(error, &name) };
        if self.frame().is_function && self.module().is_some_and(|module| module.interactive) {
            self.warn(error);
            return Ok(());
        }
        Err(error.into())
    }

    pub(super) fn check_marked(&mut self, name: Symbol, span: Span) -> Resolved<()> {
        let known = matches!(name, sym::TRUE | sym::FALSE | sym::SOME | sym::NONE | sym::WILDCARD);
        if known || self.module().is_none_or(|module| !module.strict || module.declares(name)) {
            return Ok(());
        }
        let name = self.text(name);
        let error = Diagnostic::error(span, format!("`{name}` is neither a name nor a declared symbol"));
        Err(self
            .suggest(error, &name)
            .hint(format!("this file is strict: declare a symbol with `marks {name};`"))
            .into())
    }

    /// Whether the system around this code may rewrite the application.
    fn may_be_rewritten(&mut self, head: Symbol, arity: usize) -> bool {
        let key = self.linker.store().key_of(head, arity);
        let roots = &self.frame().roots;
        roots.open || roots.rules.contains_key(&key)
    }

    /// Rejects a statement that only builds a term. A bare symbol is let through as the value of a branch.
    pub(super) fn check_dropped(&mut self, expr: &Expr, whole: bool) -> Resolved<()> {
        let hint = match &expr.form {
            Form::Block => return expr.parts.last().map_or(Ok(()), |last| deeper(|| self.check_dropped(last, whole))),
            Form::If => {
                return expr.parts[1..].iter().try_for_each(|branch| deeper(|| self.check_dropped(branch, false)));
            }
            Form::Case(arms) | Form::Try(arms) => {
                let body = matches!(expr.form, Form::Try(_)).then(|| &expr.parts[0]);
                let mut values = body.into_iter().chain(arms.iter().map(|arm| &arm.right));
                return values.try_for_each(|value| deeper(|| self.check_dropped(value, false)));
            }
            Form::Apply(head) | Form::Operator(head) if self.may_be_rewritten(*head, expr.parts.len()) => return Ok(()),
            Form::Apply(head) if expr.parts.is_empty() && (!whole || *head == sym::TUPLE) => return Ok(()),
            Form::Apply(sym::EQUATION) => "`:=` assigns",
            Form::Operator(sym::AND | sym::OR) => return Ok(()),
            Form::Apply(_) => "no function of this name is in scope; use the term, or remove the statement",
            Form::Operator(_) | Form::Collection(_) | Form::Quoted(_) | Form::Field(_) if whole => {
                "use the value, or remove the statement"
            }
            _ => return Ok(()),
        };
        self.reject_unknown(
            Diagnostic::error(expr.span, "this statement only builds a term and drops it").hint(hint),
            expr,
        )
    }

    pub(super) fn checked_condition(&mut self, node: NodeId) -> Resolved {
        let condition = self.condition(node)?;
        self.check_can_hold(&condition).map(|()| condition)
    }

    fn check_can_hold(&mut self, expr: &Expr) -> Resolved<()> {
        match expr.form {
            Form::Apply(head) | Form::Operator(head) if self.may_be_rewritten(head, expr.parts.len()) => Ok(()),
            Form::Operator(sym::AND | sym::OR | sym::NOT) => {
                expr.parts.iter().try_for_each(|part| deeper(|| self.check_can_hold(part)))
            }
            Form::Operator(sym::LESS | sym::AT_MOST | sym::GREATER | sym::AT_LEAST) => {
                let variable = |part: &Expr| match part.form {
                    Form::Constant(Constant::Immediate(term)) => term.as_variable().map(|name| (name, part.span)),
                    _ => None,
                };
                let Some((name, span)) = expr.parts.iter().find_map(variable) else { return Ok(()) };
                let name = self.text(name);
                let error = Diagnostic::error(span, format!("`?{name}` is a term here, so this can never hold"));
                Err(error.hint(format!("a pattern binds with ?{name}, and the value is read as {name}")).into())
            }
            Form::Apply(sym::TRUE | sym::FALSE) if expr.parts.is_empty() => Ok(()),
            Form::Apply(head) => {
                let error = Diagnostic::error(expr.span, "this condition only builds a term, so it can never hold");
                self.reject_unknown(if head == sym::EQUATION { error.hint("`==` compares") } else { error }, expr)
            }
            _ => Ok(()),
        }
    }

    /// Warns of `?n == 3` as an argument that was meant to be quoted. It is `false` before anything can give `?n` a value.
    pub(super) fn check_early_comparison(&mut self, sides: &[Expr], span: Span) {
        let mut variable = None;
        let mut varies = |expr: &Expr| match expr.form {
            Form::Constant(Constant::Immediate(term)) => {
                variable = variable.or(term.as_variable());
                false
            }
            Form::Apply(head) | Form::Operator(head) => self.may_be_rewritten(head, expr.parts.len()),
            _ => true,
        };
        if !sides.iter().any(|side| side.contains(&mut varies))
            && let Some(name) = variable
        {
            let message =
                format!("`?{}` is a term here, so this comparison always has the same value", self.text(name));
            self.warn(Diagnostic::warning(span, message).hint("if it is to be tested later, quote it: '(..)"));
        }
    }

    /// Warns of an arm such as `some(v) = v`.
    pub(super) fn check_missing_question_mark(&mut self, left: NodeId, right: NodeId) {
        let tree = self.tree;
        let arguments = |root: NodeId| {
            let forms = tree.walk(root, |head| !matches!(head, sym::QUOTE | sym::SPLICE | sym::MEMBER | sym::SORT));
            forms.flat_map(move |form| match tree.kind(form) {
                crate::syntax::Kind::Form(sym::CALL, [_, arguments @ ..]) => arguments,
                crate::syntax::Kind::Form(sym::QUOTE | sym::SPLICE | sym::MEMBER | sym::SORT, _) => &[],
                _ => tree.children(form),
            })
        };
        for &node in arguments(left) {
            let Some(name) = tree.as_name(node) else { continue };
            let deliberate = matches!(name, sym::WILDCARD | sym::TRUE | sym::FALSE | sym::NONE)
                || self.module().is_none_or(|module| module.declares(name))
                || self.find_local(Term::symbol(name)).is_some();
            if !deliberate && arguments(right).chain([&right]).any(|&other| tree.as_name(other) == Some(name)) {
                let name = self.text(name);
                let warning =
                    Diagnostic::warning(tree.span(node), format!("`{name}` here matches only the symbol `{name}`"));
                self.warn(warning.hint(format!("write ?{name} to bind it, or '{name} if you mean the symbol")));
            }
        }
    }
}

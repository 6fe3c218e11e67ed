//! The hooks that tell a trace where in the whole term the work is going on; `machine::observe::Places` keeps track.
//!
//! A hook opens a place and gives a token, and `observe::leave` closes it with the term that now stands there. Under
//! `normalize`, the sketch of a right side replaces the redex, and each part is evaluated at its place in the sketch.
//! What has no place, such as a condition, is an *aside*: a term of its own. The library's traversals say what they do
//! by *markers*, which are calls that stand for their last argument.

use super::call::Operand;
use super::sketch::{placed_parts, unwrapped};
use super::{Atom, Destination, Lowerer};
use crate::compile::code::{Selector, Service};
use crate::compile::expr::{Expr, Form};
use crate::term::{Term, deeper, sym};

/// The expression whose sketch is at the innermost place. Expressions are known by their addresses.
#[derive(Default)]
pub(super) struct Focus {
    /// With and without its conversions.
    itself: Vec<*const Expr>,
    parts: Vec<(*const Expr, Vec<usize>)>,
    /// The expressions that may give its value.
    branches: Vec<*const Expr>,
}

impl Focus {
    fn on(outer: &Expr) -> Self {
        let expr = unwrapped(outer);
        let branches: Vec<&Expr> = match &expr.form {
            Form::If | Form::Operator(sym::AND | sym::OR) => expr.parts[1..].iter().collect(),
            Form::Block | Form::Return => expr.parts.last().into_iter().collect(),
            Form::Case(arms) | Form::Try(arms) => arms.iter().map(|arm| &arm.right).collect(),
            _ => Vec::new(),
        };
        Self {
            itself: vec![outer, expr],
            parts: placed_parts(expr).into_iter().map(|(part, path)| (std::ptr::from_ref(part), path)).collect(),
            branches: branches.into_iter().map(std::ptr::from_ref).collect(),
        }
    }

    pub fn path_of(&self, expr: &Expr) -> Option<Vec<usize>> {
        self.parts.iter().find(|(part, _)| std::ptr::eq(*part, expr)).map(|(_, path)| path.clone())
    }

    pub fn leads_to(&self, expr: &Expr) -> bool {
        self.branches.contains(&std::ptr::from_ref(expr))
    }
}

/// The way from the sketch of `whole` to that of an expression in it.
fn path_to(whole: &Expr, wanted: &Expr) -> Option<Vec<usize>> {
    if std::ptr::eq(whole, wanted) {
        return Some(Vec::new());
    }
    let through = |(part, path): (&Expr, Vec<usize>)| Some([path, path_to(part, wanted)?].concat());
    deeper(|| placed_parts(unwrapped(whole)).into_iter().find_map(through))
}

impl Lowerer<'_> {
    /// Says which term stands at the innermost place.
    pub(super) fn aim(&mut self, term: Atom) {
        if self.request.hooks.follows {
            self.notify(Service::Aim, &[term]);
        }
    }

    pub(super) fn focus_on(&mut self, expr: &Expr) {
        self.focus = Focus::on(expr);
    }

    fn put_in_focus(&mut self, expr: &Expr, destination: Destination, normal: bool) {
        let outer = std::mem::replace(&mut self.focus, Focus::on(expr));
        self.put(expr, destination, normal);
        self.focus = outer;
    }

    /// Computes a value at the place that a hook opens.
    fn within(
        &mut self,
        hook: Service,
        arguments: &[Atom],
        to: Destination,
        compute: impl FnOnce(&mut Self, Destination),
    ) {
        self.scoped(|this| {
            let token = this.hook(hook, arguments);
            deeper(|| compute(this, Destination::Reg(this.out.free())));
            let value = Atom::Reg(this.out.fresh());
            this.hook_to(Service::Leave, &[token, value], to);
        });
    }

    /// Like `atom`, for an expression at this path below the focus.
    pub(super) fn at_path(&mut self, path: &[usize], expr: &Expr, normal: bool) -> Atom {
        self.descend(path, expr, Destination::Reg(self.out.free()), normal);
        Atom::Reg(self.out.fresh())
    }

    fn descend(&mut self, path: &[usize], expr: &Expr, destination: Destination, normal: bool) {
        let Some((&index, below)) = path.split_first() else { return self.put_in_focus(expr, destination, normal) };
        if below.is_empty() {
            let index = self.number(index);
            return self.within(Service::Part, &[index], destination, |this, to| this.put_in_focus(expr, to, normal));
        }
        // The value belongs to the innermost place only, and the others are left as they have become.
        self.scoped(|this| {
            let index = this.number(index);
            let token = this.hook(Service::Part, &[index]);
            let value = deeper(|| this.at_path(below, expr, normal));
            this.notify(Service::Leave, &[token, Atom::Constant(Term::ABSENT)]);
            this.out.deliver(value, destination);
        });
    }

    /// The value of an application that is computed once for all its places in the right side `within`.
    pub(super) fn ahead_of_turn(&mut self, expr: &Expr, within: Option<&Expr>) -> Atom {
        let is_focus = |right: &&Expr| self.focus.itself.contains(&std::ptr::from_ref(*right));
        match within.filter(is_focus).and_then(|right| path_to(right, expr)) {
            Some(path) => self.at_path(&path, expr, false),
            None => self.atom(expr, false),
        }
    }

    /// Like `put`, for an expression that takes over the place of the focus.
    pub(super) fn branch(&mut self, expr: &Expr, destination: Destination, normal: bool) {
        self.scoped(|this| {
            let sketch = this.sketch(expr);
            this.aim(sketch);
        });
        self.put_in_focus(expr, destination, normal);
    }

    /// Whether the expression is normalised, but has no place.
    pub(super) fn is_aside(&mut self, expr: &Expr, normal: bool) -> bool {
        self.request.hooks.follows
            && self.normalizing.system.is_some()
            && !self.focus.itself.contains(&std::ptr::from_ref(expr))
            && (normal || self.is_rewritten(expr, false))
    }

    pub(super) fn aside(&mut self, expr: &Expr, destination: Destination, normal: bool) {
        let sketch = self.sketch(expr);
        self.within(Service::Aside, &[sketch], destination, |this, to| this.put_in_focus(expr, to, normal));
    }

    /// Like `invoke`, for an entry whose result replaces its first argument.
    pub(super) fn invoke_in_place(&mut self, callee: Atom, selector: Selector, arguments: &[Operand], to: Destination) {
        let atoms: Vec<Atom> = arguments.iter().map(|&argument| self.evaluate(argument)).collect();
        let operands: Vec<Operand> = atoms.iter().copied().map(Operand::Atom).collect();
        self.within(Service::On, &atoms[..1], to, |this, to| this.invoke(callee, selector, &operands, to));
    }

    pub(super) fn marker(&mut self, marker: Service, leading: &[Expr], body: &Expr, destination: Destination) {
        if !self.request.hooks.follows {
            return self.put(body, destination, false);
        }
        let leading = self.operands(leading, false);
        self.within(marker, &leading, destination, |this, to| this.put(body, to, false));
    }
}

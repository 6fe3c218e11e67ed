//! Under `normalize`, in a system without effects, computes equal applications once: those repeated in a right side,
//! and those that start the conditions of successive rules. An application is known by a fingerprint: itself as a
//! term, with registers for its variables.

use super::{Atom, Lowerer};
use crate::compile::code::Reg;
use crate::compile::expr::{Expr, Form};
use crate::term::{Term, deeper, sym};
use rustc_hash::FxHashMap;

/// Bounds the registers that sharing holds.
const MOST_SHARED: usize = 256;

impl Lowerer<'_> {
    pub(super) fn may_share(&self) -> bool {
        self.normalizing.system.is_some_and(|system| system.pure)
    }

    /// Calls `found` with each part that has a fingerprint, innermost first. It looks only where evaluation must go.
    fn fingerprint<'e>(&mut self, expr: &'e Expr, found: &mut impl FnMut(&'e Expr, Term)) -> Option<Term> {
        let print = match expr.form {
            Form::Local(local) if !self.request.definition.locals[local as usize].assigned => {
                Term::small(self.slots.get(&local)?.reg.into())?
            }
            Form::Constant(constant) => self.linker.store().apply(sym::QUOTE, &[constant.get(self.request.pool)]),
            Form::Apply(head) if self.late_name(head).is_some() => return None,
            Form::Operator(sym::AND | sym::OR) => return None,
            Form::Apply(head) | Form::Operator(head) | Form::Collection(head) => {
                let parts: Vec<Option<Term>> =
                    deeper(|| expr.parts.iter().map(|part| self.fingerprint(part, found)).collect());
                self.linker.store().apply(head, &parts.into_iter().collect::<Option<Vec<Term>>>()?)
            }
            _ => return None,
        };
        found(expr, print);
        Some(print)
    }

    pub(super) fn computed_already(&mut self, expr: &Expr) -> Option<Reg> {
        if self.normalizing.computed.is_empty() || !self.is_own_symbol(expr) {
            return None;
        }
        let print = self.fingerprint(expr, &mut |_, _| {})?;
        self.normalizing.computed.iter().find(|(known, _)| *known == print).map(|(_, reg)| *reg)
    }

    fn share(&mut self, expr: &Expr, print: Term, within: Option<&Expr>) {
        if self.is_own_symbol(expr)
            && self.normalizing.computed.len() < MOST_SHARED
            && self.normalizing.computed.iter().all(|(known, _)| *known != print)
            && let Atom::Reg(reg) = self.ahead_of_turn(expr, within)
        {
            self.normalizing.computed.push((print, reg));
        }
    }

    pub(super) fn share_repeats(&mut self, right: &Expr) {
        if !self.may_share() {
            return;
        }
        let (mut firsts, mut repeated) = (FxHashMap::default(), Vec::new());
        self.fingerprint(right, &mut |expr, print| match firsts.get(&print) {
            Some(&first) => repeated.push((first, print)),
            None => drop(firsts.insert(print, expr)),
        });
        repeated.into_iter().for_each(|(expr, print)| self.share(expr, print, Some(right)));
    }

    /// Computes the applications that a condition starts with, in registers that the next rules can use too.
    pub(super) fn share_condition(&mut self, mut condition: &Expr) {
        while let Form::Operator(sym::AND | sym::OR | sym::NOT) = condition.form {
            condition = &condition.parts[0];
        }
        let compares = !self.is_own_symbol(condition) && matches!(condition.form, Form::Operator(_) | Form::Is(_));
        for part in if compares { &condition.parts[..] } else { std::slice::from_ref(condition) } {
            match self.may_share().then(|| self.fingerprint(part, &mut |_, _| {})).flatten() {
                Some(print) => self.share(part, print, None),
                None => return,
            }
        }
    }
}

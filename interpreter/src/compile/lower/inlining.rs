//! Under `normalize`, matches the rules of a small symbol in place of a call. Systems that spell out their own
//! booleans and bits spend most of their steps in such symbols.

use super::call::Operand;
use super::matching::{Matching, Use};
use super::{Atom, Destination, Lowerer, Slot};
use crate::compile::code::Selector;
use crate::compile::expr::{Expr, Form, Pattern, Rule, System};

/// The most patterns and expressions that a small symbol has, with those of the symbols that it applies.
const SMALL: usize = 40;
/// The most of them that one routine takes in.
const MOST_INLINED: usize = 400;

impl Lowerer<'_> {
    /// Emits nothing, and says so, unless the symbol is small and leads to no recursion.
    pub(super) fn inline(&mut self, key: u32, arguments: &[Operand], destination: Destination) -> bool {
        // A hook finds its redex in the arguments of the routine.
        if self.request.hooks.counts {
            return false;
        }
        let mut room = SMALL;
        let Some(system) = self
            .normalizing
            .system
            .filter(|system| self.normalizing.inlined < MOST_INLINED && self.fits(system, key, &mut room))
        else {
            return false;
        };
        self.normalizing.inlined += SMALL - room;
        self.scoped(|this| {
            let mut register = |&argument: &Operand| {
                let atom = this.evaluate(argument);
                Slot { reg: this.out.in_register(atom), normal: true }
            };
            let positions: Vec<Slot> = arguments.iter().map(&mut register).collect();
            let evaluated: Vec<Operand> = positions.iter().map(|slot| Operand::Atom(Atom::Reg(slot.reg))).collect();
            let (stuck, done, site) = (this.out.label(), this.out.label(), this.out.site);
            let matching = Matching::new(&system.rules, Use::First(destination, true), true, positions, true);
            this.scoped(|this| this.match_rules(&matching.functor_rows(&system.roots.rules[&key]), matching, stuck));
            this.out.site = site;
            this.out.jump(done);
            this.out.place(stuck);
            let start = this.out.code.instructions.len();
            this.call_own(Selector::functor(key), &evaluated, destination);
            this.out.code.rare.push(start..this.out.code.instructions.len());
            this.out.place(done);
        });
        true
    }

    /// Takes the size of a symbol from `room`, if there is enough. A recursion uses up any room.
    fn fits(&mut self, system: &System, key: u32, room: &mut usize) -> bool {
        let mut rule_fits = |this: &mut Self, rule: &Rule| {
            rule.condition.is_none()
                && pattern_fits(&rule.left, room)
                && this.expression_fits(system, &rule.right, room)
        };
        system.theory.is_none()
            && self.head_of(key).is_some_and(|head| !head.computes())
            && system.roots.rules[&key].iter().all(|&index| rule_fits(self, &system.rules[index as usize]))
    }

    fn expression_fits(&mut self, system: &System, expr: &Expr, room: &mut usize) -> bool {
        take_one(room)
            && expr.parts.iter().all(|part| self.expression_fits(system, part, room))
            && match expr.form {
                Form::Local(_) | Form::Constant(_) => true,
                Form::Apply(head) => {
                    let key = self.linker.store().key_of(head, expr.parts.len());
                    !system.roots.rules.contains_key(&key) || self.fits(system, key, room)
                }
                _ => false,
            }
    }
}

fn take_one(room: &mut usize) -> bool {
    room.checked_sub(1).map(|left| *room = left).is_some()
}

fn pattern_fits(pattern: &Pattern, room: &mut usize) -> bool {
    match pattern {
        Pattern::Any | Pattern::Bind(_) => true,
        Pattern::Key(_, parts) => take_one(room) && parts.iter().all(|part| pattern_fits(part, room)),
        _ => false,
    }
}

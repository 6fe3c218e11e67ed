//! The code of a system with laws.
//!
//! The decision tree tests the free part of a left side, and the rest becomes a loop over the matches that a
//! [`Matcher`](crate::term::modulo::Matcher) finds. Under `normalize`, a sum grows by one operand at a time, and is
//! normal before each. So a redex must have the new operand, the *anchor*, and no search looks at the whole sum.

mod condition;
mod distribution;
mod plan;
mod rule;

pub(super) use rule::Context;

use super::call::Operand;
use super::matching::{Matching, Use};
use super::{Atom, Destination, Lowerer, Slot};
use crate::compile::code::{Instruction, Reg, Selector, Service};
use crate::compile::decision::Row;
use crate::compile::expr::{Expr, Form, Pattern, System};
use crate::term::Term;
use crate::term::modulo::{Operator, Theory};

const ABSENT: Atom = Atom::Constant(Term::ABSENT);

impl<'a> Lowerer<'a> {
    pub(super) fn theory(&self) -> Option<&'a Theory> {
        self.own_system()?.theory.as_deref()
    }

    /// The number of the operator with this key, if it has laws.
    pub(super) fn law_number(&self, key: u32) -> Option<usize> {
        self.theory()?.iter().position(|operator| operator.header.0 == key)
    }

    fn operator(&self, number: usize) -> &'a Operator {
        &self.theory().expect("an operator has a number only in a theory")[number]
    }

    /// The number of the operator at the root of a left side.
    fn root_number(&self, left: &Pattern) -> Option<usize> {
        let Pattern::Modulo { inner, .. } = left else { return None };
        if let Pattern::Key(key, _) = **inner { self.law_number(key) } else { None }
    }

    /// Calls a primitive, and gives the new register that holds its value.
    fn native(&mut self, service: Service, arguments: &[Atom]) -> Reg {
        let operands: Vec<Operand> = arguments.iter().copied().map(Operand::Atom).collect();
        self.call_native(service, &operands, Destination::Reg(self.out.free()));
        self.out.fresh()
    }

    /// Calls a primitive on the system and one of its operators.
    fn native_on(&mut self, service: Service, number: usize, arguments: &[Atom]) -> Reg {
        let leading = [self.request.prototype, self.linker.store().count(number)].map(Atom::Constant);
        self.native(service, &[&leading, arguments].concat())
    }

    pub(super) fn converted(&mut self, service: Service, value: Atom) -> Atom {
        match self.theory() {
            Some(_) => Atom::Reg(self.native(service, &[Atom::Constant(self.request.prototype), value])),
            None => value,
        }
    }

    /// Makes the arguments of an entry canonical.
    pub(super) fn receive(&mut self, first: Reg, count: usize) {
        for reg in (0..count).map(|index| first.wrapping_add(index as Reg)) {
            let value = self.scoped(|this| this.converted(Service::Canonical, Atom::Reg(reg)));
            self.out.transfer(value, reg);
        }
    }

    pub(super) fn conversion(&mut self, expr: &Expr) -> Atom {
        let value = self.atom(&expr.parts[0], false);
        match expr.form {
            Form::Plain { callee: Some(callee) } if self.linker.fixed_value(callee) == Some(self.request.prototype) => {
                value
            }
            Form::Plain { .. } => self.converted(Service::Plain, value),
            _ => self.converted(Service::Canonical, value),
        }
    }

    /// The routine that normalises a sum of normal operands, given with its anchor.
    fn settling(&mut self, number: usize) -> Selector {
        // Native calls pass as many arguments as the functor has.
        let store = self.linker.store();
        let head = store.intern(&format!("%modulo {number}"));
        Selector::functor(store.key_of(head, 2))
    }

    fn call_settling(&mut self, number: usize, sum: Reg, anchor: Reg, destination: Destination) {
        let selector = self.settling(number);
        self.call_own(selector, &[sum, anchor].map(|reg| Operand::Atom(Atom::Reg(reg))), destination);
    }

    fn call_join(&mut self, number: usize, operands: [Reg; 2], destination: Destination) {
        let selector = Selector::functor(self.operator(number).header.0);
        self.call_own(selector, &operands.map(|reg| Operand::Atom(Atom::Reg(reg))), destination);
    }

    /// Emits the routine for this key, and says so, if it is one that laws call for.
    pub(super) fn law_entry(&mut self, system: &'a System, key: u32) -> bool {
        let count = self.theory().map_or(0, <[Operator]>::len);
        if let Some(number) = self.law_number(key) {
            self.join_entry(system, number);
        } else if let Some(number) = (0..count).find(|&number| self.settling(number) == Selector::functor(key)) {
            self.settling_entry(system, number);
        } else {
            return false;
        }
        true
    }

    /// The normal form of the sum of two normal forms.
    fn join_entry(&mut self, system: &System, number: usize) {
        let (operator, left, right) = (self.operator(number), self.out.fresh(), self.out.fresh());
        let operands = [Atom::Reg(left), Atom::Reg(right)];
        if !system.roots.has_rules_for(operator.header.0) && !system.roots.anything {
            let from = self.native_on(Service::Combine, number, &operands);
            return self.out.emit(Instruction::Return { from });
        }
        if operator.associative && !operator.commutative {
            let (to, is_one) = (self.out.reserve(2), self.out.label());
            let (from, key) = (if operator.leftward { right } else { left }, operator.header.0);
            self.out.emit(Instruction::Match2 { from, to, key, otherwise: is_one });
            let (inner, outer) = if operator.leftward { (to, to + 1) } else { (to + 1, to) };
            self.call_join(
                number,
                if operator.leftward { [left, inner] } else { [inner, right] },
                Destination::Reg(inner),
            );
            self.call_join(
                number,
                if operator.leftward { [inner, outer] } else { [outer, inner] },
                Destination::Return,
            );
            self.out.place(is_one);
        }
        let step = self.native_on(Service::Join, number, &operands);
        let (sum, is_last) = (self.unpack(step, 3), self.out.label());
        let (anchor, later) = (sum + 1, sum + 2);
        self.out.emit(Instruction::JumpImmediate { when: true, a: later, term: Term::ABSENT, target: is_last });
        self.call_settling(number, sum, anchor, Destination::Reg(sum));
        self.call_join(number, [sum, later], Destination::Return);
        self.out.place(is_last);
        self.call_settling(number, sum, anchor, Destination::Return);
    }

    fn settling_entry(&mut self, system: &'a System, number: usize) {
        let (operator, sum, anchor) = (self.operator(number), self.out.fresh(), self.out.fresh());
        let (is_sum, is_operand, to) = (self.out.label(), self.out.label(), self.out.reserve(2));
        self.out.emit(Instruction::Match2 { from: sum, to, key: operator.header.0, otherwise: is_operand });
        self.out.place(is_sum);
        let positions = vec![Slot { reg: sum, normal: false }];
        let mut matching = Matching::new(&system.rules, Use::First(Destination::Return, true), true, positions, true);
        matching.anchor = Some((number, anchor));
        let may_apply = |row: &Row| match &system.rules[row.rule].left {
            Pattern::Key(..) => false,
            left => system.roots.anything || self.root_number(left) == Some(number),
        };
        let rows: Vec<Row> = matching.whole_rows().into_iter().filter(may_apply).collect();
        self.rules_then(&rows, matching);
        self.out.emit(Instruction::Return { from: sum });
        // A tree is matched like a chain. Anything else is one operand, which is normal.
        self.out.place(is_operand);
        let (is_normal, is_tree) = (self.out.label(), self.out.label());
        self.jump_table(sum, vec![(operator.tree.0, is_tree)], is_normal);
        self.out.place(is_tree);
        self.out.emit(Instruction::Child { to, from: sum, index: 0 });
        self.out.emit(Instruction::JumpImmediate {
            when: false,
            a: to,
            term: Term::symbol(operator.symbol),
            target: is_normal,
        });
        self.out.emit(Instruction::Loop { target: is_sum, routine: crate::compile::code::Address(0) });
        self.out.place(is_normal);
        self.out.emit(Instruction::Return { from: sum });
    }

    /// In a general system, passes an application of an operator with laws to its routine.
    pub(super) fn dispatch_laws(&mut self, subject: Reg) {
        for (number, operator) in self.theory().unwrap_or(&[]).iter().enumerate() {
            self.scoped(|this| {
                let (to, otherwise) = (this.out.reserve(2), this.out.label());
                this.out.emit(Instruction::Match2 { from: subject, to, key: operator.header.0, otherwise });
                this.call_join(number, [to, to + 1], Destination::Return);
                this.out.place(otherwise);
            });
        }
    }
}

//! One rule of a system with laws: the loop over its matches, and its result.

use super::super::matching::{Matching, Use};
use super::super::test::Exits;
use super::super::{Atom, Destination, Lowerer, Slot};
use super::ABSENT;
use super::plan::Plan;
use crate::compile::code::{Address, Instruction, Reg, Selector, Target};
use crate::compile::decision::Row;
use crate::compile::expr::{Expr, Form, Pattern, Rule};
use crate::term::modulo::Need;
use crate::term::{Term, sym};
use std::sync::Arc;

/// The fields of a match before its variables: the cursor, and the two sides of the context.
const FIRST_VARIABLE: usize = 3;

/// What is known of the operands around the part that matched.
#[derive(Clone, Copy)]
pub(in super::super) enum Context {
    /// There are none.
    Empty,
    /// The number of their operator, and the register of those before the part. The next holds those after it.
    Sides(usize, Reg),
    /// The registers of a multiset, and of the part of it that matched.
    Part(Reg, Reg),
}

impl Lowerer<'_> {
    /// Whether the laws may matter to what is left of a rule after its decision tree.
    pub(in super::super) fn needs_matcher(&self, row: &Row, matching: &Matching) -> bool {
        let is_repeat =
            |pattern: &Pattern| matches!(pattern, Pattern::Equal(value) if matches!(value.form, Form::Local(_)));
        matching.own && self.theory().is_some() && !row.deferred.iter().all(|(_, pattern)| is_repeat(pattern))
    }

    pub(in super::super) fn match_modulo(&mut self, row: &Row, matching: &Matching, unmatched: Target) {
        let (rule, every) = (&matching.rules[row.rule], matches!(matching.usage, Use::Every { .. }));
        let patterns: Vec<_> =
            row.deferred.iter().map(|&(at, pattern)| (matching.positions[at].reg, pattern)).collect();
        let Plan { matcher, inputs, locals, checks, halves } = self.plan(rule, &patterns, every);
        let matcher = Arc::new(matcher);
        let handle = Atom::Constant(self.linker.store().new_object(matcher.clone()));
        let root = self.root_number(&rule.left);
        let anchor = matching.anchor.filter(|&(number, _)| Some(number) == root);
        let mark = every.then(|| Atom::Reg(self.native("rules::mark", &[])));
        let (record, fields) = (self.fresh(), FIRST_VARIABLE + locals.len() + checks.len());
        let (cursor, start, retry, exhausted) = (self.reserve(fields), self.label(), self.label(), self.label());
        let variable = |index: usize| cursor.wrapping_add((FIRST_VARIABLE + index) as Reg);
        let arguments =
            [vec![handle, Atom::Reg(cursor), anchor.map_or(ABSENT, |(_, reg)| Atom::Reg(reg))], inputs].concat();
        let search = |this: &mut Self, name: &str| {
            let found = this.scoped(|this| this.native(name, &arguments));
            this.transfer(Atom::Reg(found), record);
            this.emit(Instruction::JumpImmediate { when: true, a: record, term: Term::ABSENT, target: exhausted });
            this.emit(Instruction::Unpack { from: record, to: cursor, count: fields as u16 });
            for (index, &local) in locals.iter().enumerate() {
                this.bind(local, Slot { reg: variable(index), normal: matching.normal_below });
            }
        };

        self.load(ABSENT, cursor);
        self.place(start);
        search(self, "modulo::next");
        for (index, check) in checks.iter().enumerate() {
            self.scoped(|this| {
                let value = this.atom(check, false);
                let value = this.converted("modulo::canonical", value);
                this.jump_on_equality(Atom::Reg(variable(locals.len() + index)), value, false, retry);
            });
        }
        if let Some(condition) = &rule.condition {
            self.test(condition, Exits { when: false, target: retry, other: retry, guards_rule: true });
        }
        if matcher.defers {
            search(self, "modulo::complete");
        }
        // The parts of a sum that is being normalised may have redexes of their own.
        if let Some((number, anchor)) = anchor.filter(|&(number, _)| self.operator(number).associative) {
            for (&local, about) in locals.iter().zip(&matcher.variables) {
                if about.spans_root && !about.is_single && about.need != Need::Never {
                    self.settle_part(number, self.slots[&local].reg, matching.positions[0].reg, anchor);
                }
            }
            let operator = self.operator(number);
            if matcher.extends && (operator.commutative || operator.idempotent) {
                self.settle_part(number, cursor + 1, matching.positions[0].reg, anchor);
            }
            if matcher.extends && !operator.commutative && operator.idempotent {
                self.settle_part(number, cursor + 2, matching.positions[0].reg, anchor);
            }
        }
        let context = match (root, patterns.last()) {
            (_, Some(&(subject, _))) if matcher.reports_part => Context::Part(subject, cursor + 1),
            (Some(number), _) if matcher.extends => Context::Sides(number, cursor + 1),
            _ => Context::Empty,
        };
        // With one register for both halves, what is done to them is done once.
        if let Some([first, second]) = halves.filter(|_| self.may_share()) {
            let (first, own, differ) = (self.slots[&first], self.slots[&second], self.label());
            self.emit(Instruction::JumpSame { when: false, a: first.reg, b: own.reg, target: differ });
            self.bind(second, first);
            self.scoped(|this| this.result_modulo(rule, matching, context, None));
            self.bind(second, own);
            self.place(differ);
        }
        self.result_modulo(rule, matching, context, every.then_some(record));
        self.place(retry);
        if matcher.resumes {
            self.emit(Instruction::Loop { target: start, routine: Address(0) });
        }
        self.place(exhausted);
        if let Some(mark) = mark {
            self.native("modulo::arrange", &[Atom::Constant(self.prototype), mark]);
        }
        self.jump(unmatched);
    }

    fn settle_part(&mut self, number: usize, part: Reg, whole: Reg, anchor: Reg) {
        let done = self.label();
        self.emit(Instruction::JumpSame { when: true, a: part, b: whole, target: done });
        self.call_settling(number, part, anchor, Destination::Reg(part));
        self.place(done);
    }

    /// The right side in its context. If `record` holds a match, it is yielded before the result.
    pub(in super::super) fn result_modulo(
        &mut self,
        rule: &Rule,
        matching: &Matching,
        context: Context,
        record: Option<Reg>,
    ) {
        self.observe_rule(rule, matching, if let Context::Sides(_, sides) = context { Some(sides) } else { None });
        let normal = self.normalizing.is_some();
        if let Use::First(destination, _) = matching.usage
            && matches!(context, Context::Empty)
            && (normal || self.calls_itself(&rule.right))
        {
            self.share_repeats(&rule.right);
            self.put(&rule.right, destination, normal);
            return self.jump(matching.done);
        }
        self.share_repeats(&rule.right);
        let (value, exit) = (self.top as Reg, self.label());
        let outer_exit = self.rule_exit.replace((value, exit));
        self.put(&rule.right, Destination::Reg(value), normal);
        self.rule_exit = outer_exit;
        self.fresh();
        self.place(exit);
        let mut result = match context {
            Context::Sides(number, sides) if normal => return self.join_context(number, sides, value),
            Context::Sides(number, sides) => {
                self.native_on("modulo::result", number, &[sides, value, sides + 1].map(Atom::Reg))
            }
            Context::Part(whole, part) => {
                let [whole, part, value] = [whole, part, value].map(Atom::Reg);
                self.native("modulo::replace", &[Atom::Constant(self.prototype), whole, part, value])
            }
            Context::Empty => self.native_on("modulo::result", 0, &[ABSENT, Atom::Reg(value), ABSENT]),
        };
        if self.selector != Selector::INNER_STEP {
            result = self.native("modulo::plain", &[Atom::Constant(self.prototype), Atom::Reg(result)]);
        }
        match matching.usage {
            Use::First(destination, _) => {
                self.deliver(Atom::Reg(result), destination);
                self.jump(matching.done);
            }
            Use::Every { labelled } => {
                if labelled {
                    let parts = [Atom::Constant(rule.label.get(self.pool)), Atom::Reg(result)];
                    let pair = self.application(sym::TUPLE, &parts, result);
                    result = self.in_register(pair);
                }
                record.into_iter().chain([result]).for_each(|from| self.emit(Instruction::Yield { from }));
            }
        }
    }

    /// Whether this is a call of the system, whose result is canonical already.
    pub(super) fn calls_itself(&mut self, expr: &Expr) -> bool {
        let callee = expr.parts.first().filter(|_| matches!(expr.form, Form::Call));
        callee.is_some_and(|callee| {
            matches!(callee.form, Form::Itself) || self.known_value(callee) == Some(self.prototype)
        })
    }

    /// Returns the normal form of a value between the two sides of its context.
    fn join_context(&mut self, number: usize, sides: Reg, value: Reg) {
        let (before, after) = (sides, sides + 1);
        let (only_before, only_after, alone) = (self.label(), self.label(), self.label());
        let if_empty = |a, target| Instruction::JumpImmediate { when: true, a, term: Term::ABSENT, target };
        self.emit(if_empty(before, only_after));
        self.emit(if_empty(after, only_before));
        self.call_join(number, [before, value], Destination::Reg(value));
        self.place(only_after);
        self.emit(if_empty(after, alone));
        self.call_join(number, [value, after], Destination::Return);
        self.place(only_before);
        self.call_join(number, [before, value], Destination::Return);
        self.place(alone);
        self.emit(Instruction::Return { from: value });
    }
}

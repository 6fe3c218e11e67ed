//! Conditions, as jumps.

use super::call::Operand;
use super::{Atom, Destination, Lowerer};
use crate::compile::code::{Instruction, NO_TARGET, Outcomes, Reg, Target};
use crate::compile::expr::{Expr, Form};
use crate::term::{Symbol, Term, deeper, sym};

/// Where a condition leads. It goes on to the next instruction on the truth value that is not `when`.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub when: bool,
    pub target: Target,
    /// For a value that is no truth value.
    pub other: Target,
    /// Whether it is the condition of a rule of the running system, whose own symbols it may call on.
    pub guards_rule: bool,
}

impl Exits {
    /// For a condition that must be a truth value.
    pub fn unless(target: Target) -> Self {
        Self { when: false, target, other: NO_TARGET, guards_rule: false }
    }
}

fn outcomes(operator: Symbol) -> Option<Outcomes> {
    [(sym::LESS, 1), (sym::AT_MOST, 3), (sym::GREATER, 4), (sym::AT_LEAST, 6)]
        .iter()
        .find(|row| row.0 == operator)
        .map(|row| row.1)
}

pub(super) fn binds(expr: &Expr) -> bool {
    match &expr.form {
        Form::Is(pattern) => {
            let mut found = false;
            pattern.for_each_local(&mut |_| found = true);
            found
        }
        Form::Operator(sym::AND) => deeper(|| expr.parts.iter().rev().any(binds)),
        _ => false,
    }
}

impl Lowerer<'_> {
    /// Whether the value can only be `true` or `false`.
    pub(super) fn is_test(&self, expr: &Expr) -> bool {
        match expr.form {
            Form::Is(_) | Form::HasSort(_) | Form::Operator(sym::EQUAL | sym::UNEQUAL) => true,
            Form::Operator(sym::AND | sym::OR | sym::NOT) => {
                deeper(|| expr.parts.iter().rev().all(|part| self.is_test(part)))
            }
            _ => false,
        }
    }

    /// The registers of the variables that it binds stay in use.
    pub(super) fn test(&mut self, expr: &Expr, exits: Exits) {
        let connective = matches!(expr.form, Form::Operator(sym::AND | sym::OR | sym::NOT));
        // Giving `&` laws, to make a multiset of it, does not stop it from joining conditions.
        let joins =
            connective && self.theory().is_some() && expr.parts.iter().all(|part| !matches!(part.form, Form::Local(_)));
        let rewritten =
            !joins && self.is_rewritten(expr, false) || exits.guards_rule && !connective && self.is_own_symbol(expr);
        let Exits { when, target, other, .. } = exits;
        match (&expr.form, &expr.parts[..]) {
            (Form::Operator(operator @ (sym::AND | sym::OR)), [left, right])
                if !rewritten || self.is_open() || self.is_test(left) || binds(expr) =>
            {
                // The left side decides alone when it is false for `&`, and true for `|`.
                let (decisive, skip) = (*operator == sym::OR, self.label());
                let early = Exits { when: decisive, target: if when == decisive { target } else { skip }, ..exits };
                deeper(|| self.test(left, early));
                deeper(|| self.test(right, exits));
                self.place(skip);
            }
            (Form::Operator(sym::NOT), [inner]) if !rewritten || self.is_open() => {
                self.scoped(|this| deeper(|| this.test(inner, Exits { when: !when, ..exits })));
            }
            (Form::Is(pattern), [subject]) => {
                let mismatch = if when { self.label() } else { target };
                self.match_value(subject, pattern, |_, _| mismatch);
                if when {
                    self.jump(target);
                    self.place(mismatch);
                }
            }
            (&Form::HasSort(sort), _) => self.scoped(|this| {
                let (subject, a) = (Operand::Part(&expr.parts, 0, false), this.top as Reg);
                this.call_on_sort("core::has_sort", subject, sort, Destination::Reg(a));
                this.emit(Instruction::JumpImmediate { when, a, term: Term::TRUE, target });
            }),
            (Form::Operator(operator @ (sym::EQUAL | sym::UNEQUAL)), _) => {
                self.scoped(|this| this.equality(expr, when == (*operator == sym::EQUAL), target));
            }
            (Form::Operator(operator), _) if !rewritten && let Some(holds) = outcomes(*operator) => {
                self.scoped(|this| {
                    let (operands, outcomes) =
                        (this.operands(&expr.parts, false), if when { holds } else { 7 ^ holds });
                    let a = this.in_register(operands[0]);
                    let instruction = match operands[1] {
                        Atom::Constant(term) if term.as_small().is_some() => {
                            Instruction::CompareImmediate { outcomes, a, term, target, other }
                        }
                        b => Instruction::Compare { outcomes, a, b: this.in_register(b), target, other },
                    };
                    this.at(expr.span);
                    this.emit(instruction);
                })
            }
            _ => self.scoped(|this| {
                let mut value = this.atom(expr, false);
                if rewritten && this.normalizing.is_none() {
                    value = this.settled(value);
                }
                match value {
                    Atom::Constant(term) if term == Term::boolean(when) => this.jump(target),
                    Atom::Constant(term) if term == Term::boolean(!when) => {}
                    _ => {
                        let from = this.in_register(value);
                        this.at(expr.span);
                        this.emit(Instruction::Branch { when, from, target, other });
                    }
                }
            }),
        }
    }

    fn equality(&mut self, expr: &Expr, when: bool, target: Target) {
        if let Some(("math::bit_and", [subject, mask])) = self.as_primitive_call(&expr.parts[0])
            && let (Some(mask), Some(term)) = (self.known_value(mask), self.known_value(&expr.parts[1]))
            && mask.as_small().is_some()
            && !term.is_node()
        {
            let a = self.register(subject, false);
            self.at(expr.parts[0].span);
            return self.emit(Instruction::JumpMasked { when, a, mask, term, target });
        }
        let operands = self.operands(&expr.parts, false);
        self.jump_on_equality(operands[0], operands[1], when, target);
    }

    pub(super) fn jump_on_equality(&mut self, a: Atom, b: Atom, when: bool, target: Target) {
        let instruction = match (a, b) {
            (other, Atom::Constant(term)) | (Atom::Constant(term), other) if !term.is_node() => {
                Instruction::JumpImmediate { when, a: self.in_register(other), term, target }
            }
            _ => Instruction::JumpSame { when, a: self.in_register(a), b: self.in_register(b), target },
        };
        self.emit(instruction);
    }

    /// Chooses between two ways to reach `destination`.
    pub(super) fn either(
        &mut self,
        condition: &Expr,
        destination: Destination,
        mut branch: impl FnMut(&mut Self, bool),
    ) {
        let (otherwise, done) = (self.label(), self.label());
        self.scoped(|this| {
            this.test(condition, Exits::unless(otherwise));
            branch(this, true);
        });
        if destination != Destination::Return {
            self.jump(done);
        }
        self.place(otherwise);
        self.scoped(|this| branch(this, false));
        self.place(done);
    }

    /// The value of `left & right` or `left | right`.
    pub(super) fn connective(&mut self, expr: &Expr, operator: Symbol, destination: Destination, normal: bool) {
        let (left, right, decisive) = (&expr.parts[0], &expr.parts[1], operator == sym::OR);
        let decided = Atom::Constant(Term::boolean(decisive));
        if self.is_test(left) || operator == sym::AND && binds(left) {
            return self.either(left, destination, |this, truth| match truth == decisive {
                true => this.deliver(decided, destination),
                false => this.put(right, destination, normal),
            });
        }
        let rewritten = self.is_rewritten(expr, normal);
        let (early, done) = (self.label(), self.label());
        let first = self.operand(&expr.parts, 0, normal || rewritten);
        let a = self.in_register(first);
        self.emit(Instruction::JumpImmediate { when: true, a, term: Term::boolean(decisive), target: early });
        // A call on the right is a tail call when the left side has dropped out.
        if destination == Destination::Return && matches!(right.form, Form::Call | Form::Apply(_)) {
            let symbolic = self.label();
            self.emit(Instruction::JumpImmediate { when: false, a, term: Term::boolean(!decisive), target: symbolic });
            self.put(right, destination, normal);
            self.place(symbolic);
        }
        let operands = [Atom::Reg(a), self.operand(&expr.parts, 1, normal || rewritten)];
        if rewritten {
            self.reduce_application(expr, operator, &operands.map(Operand::Atom), destination, normal);
        } else {
            let value = self.operation(operator, &operands, self.top as u16);
            self.deliver(value, destination);
        }
        self.jump(done);
        self.place(early);
        self.deliver(decided, destination);
        self.place(done);
    }
}

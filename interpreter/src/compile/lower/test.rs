//! Conditions, as jumps.

use super::call::Operand;
use super::{Atom, Destination, Lowerer};
use crate::compile::code::{Instruction, NO_TARGET, Operation, Outcomes, Service, Target};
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
                let (decisive, skip) = (*operator == sym::OR, self.out.label());
                let early = Exits { when: decisive, target: if when == decisive { target } else { skip }, ..exits };
                deeper(|| self.test(left, early));
                deeper(|| self.test(right, exits));
                self.out.place(skip);
            }
            (Form::Operator(sym::NOT), [inner]) if !rewritten || self.is_open() => {
                self.scoped(|this| deeper(|| this.test(inner, Exits { when: !when, ..exits })));
            }
            (Form::Is(pattern), [subject]) => {
                let mismatch = if when { self.out.label() } else { target };
                self.match_value(subject, pattern, |_, _| mismatch);
                if when {
                    self.out.jump(target);
                    self.out.place(mismatch);
                }
            }
            (&Form::HasSort(sort), _) => self.scoped(|this| {
                let (subject, a) = (Operand::Part(&expr.parts, 0, false), this.out.free());
                this.call_on_sort(Service::HasSort, subject, sort, Destination::Reg(a));
                this.out.emit(Instruction::JumpImmediate { when, a, term: Term::TRUE, target });
            }),
            (Form::Operator(operator @ (sym::EQUAL | sym::UNEQUAL)), _) => {
                self.scoped(|this| this.equality(expr, when == (*operator == sym::EQUAL), target));
            }
            (Form::Operator(operator), _) if !rewritten && let Some(holds) = outcomes(*operator) => {
                self.scoped(|this| {
                    let (operands, outcomes) =
                        (this.operands(&expr.parts, false), if when { holds } else { 7 ^ holds });
                    let a = this.out.in_register(operands[0]);
                    let instruction = match operands[1] {
                        Atom::Constant(term) if term.as_small().is_some() => {
                            Instruction::CompareImmediate { outcomes, a, term, target, other }
                        }
                        b => Instruction::Compare { outcomes, a, b: this.out.in_register(b), target, other },
                    };
                    this.out.at(expr.span);
                    this.out.emit(instruction);
                })
            }
            _ => self.scoped(|this| {
                let mut value = this.atom(expr, false);
                if rewritten && this.normalizing.system.is_none() {
                    value = this.settled(value);
                }
                match value {
                    Atom::Constant(term) if term == Term::boolean(when) => this.out.jump(target),
                    Atom::Constant(term) if term == Term::boolean(!when) => {}
                    _ => {
                        let from = this.out.in_register(value);
                        this.out.at(expr.span);
                        this.out.emit(Instruction::Branch { when, from, target, other });
                    }
                }
            }),
        }
    }

    fn equality(&mut self, expr: &Expr, when: bool, target: Target) {
        if let Some((Service::Computes(Operation::BitAnd), [subject, mask])) = self.as_primitive_call(&expr.parts[0])
            && let (Some(mask), Some(term)) = (self.known_value(mask), self.known_value(&expr.parts[1]))
            && mask.as_small().is_some()
            && !term.is_node()
        {
            let a = self.register(subject, false);
            self.out.at(expr.parts[0].span);
            return self.out.emit(Instruction::JumpMasked { when, a, mask, term, target });
        }
        let operands = self.operands(&expr.parts, false);
        self.jump_on_equality(operands[0], operands[1], when, target);
    }

    pub(super) fn jump_on_equality(&mut self, a: Atom, b: Atom, when: bool, target: Target) {
        let instruction = match (a, b) {
            (other, Atom::Constant(term)) | (Atom::Constant(term), other) if !term.is_node() => {
                Instruction::JumpImmediate { when, a: self.out.in_register(other), term, target }
            }
            _ => Instruction::JumpSame { when, a: self.out.in_register(a), b: self.out.in_register(b), target },
        };
        self.out.emit(instruction);
    }

    /// Chooses between two ways to reach `destination`.
    pub(super) fn either(
        &mut self,
        condition: &Expr,
        destination: Destination,
        mut branch: impl FnMut(&mut Self, bool),
    ) {
        let (otherwise, done) = (self.out.label(), self.out.label());
        self.scoped(|this| {
            this.test(condition, Exits::unless(otherwise));
            branch(this, true);
        });
        if destination != Destination::Return {
            self.out.jump(done);
        }
        self.out.place(otherwise);
        self.scoped(|this| branch(this, false));
        self.out.place(done);
    }

    /// The value of `left & right` or `left | right`.
    pub(super) fn connective(&mut self, expr: &Expr, operator: Symbol, destination: Destination, normal: bool) {
        let (left, right, decisive) = (&expr.parts[0], &expr.parts[1], operator == sym::OR);
        let decided = Atom::Constant(Term::boolean(decisive));
        if self.is_test(left) || operator == sym::AND && binds(left) {
            return self.either(left, destination, |this, truth| match truth == decisive {
                true => this.out.deliver(decided, destination),
                false => this.put(right, destination, normal),
            });
        }
        let rewritten = self.is_rewritten(expr, normal);
        let (early, done) = (self.out.label(), self.out.label());
        let first = self.operand(&expr.parts, 0, normal || rewritten);
        let a = self.out.in_register(first);
        self.out.emit(Instruction::JumpImmediate { when: true, a, term: Term::boolean(decisive), target: early });
        // A call on the right is a tail call when the left side has dropped out.
        if destination == Destination::Return && matches!(right.form, Form::Call | Form::Apply(_)) {
            let symbolic = self.out.label();
            self.out.emit(Instruction::JumpImmediate {
                when: false,
                a,
                term: Term::boolean(!decisive),
                target: symbolic,
            });
            self.put(right, destination, normal);
            self.out.place(symbolic);
        }
        let operands = [Atom::Reg(a), self.operand(&expr.parts, 1, normal || rewritten)];
        if rewritten {
            self.reduce_application(expr, operator, &operands.map(Operand::Atom), destination, normal);
        } else {
            let value = self.operation(operator, &operands, self.out.free());
            self.out.deliver(value, destination);
        }
        self.out.jump(done);
        self.out.place(early);
        self.out.deliver(decided, destination);
        self.out.place(done);
    }
}

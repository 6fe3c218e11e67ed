//! Statements, and the expressions that call or jump.

use super::call::Operand;
use super::test::Exits;
use super::{Atom, Cleanup, Destination, Loop, Lowerer};
use crate::compile::code::{Address, Failure, Instruction, NO_TARGET, Operation, Reg, Selector, Target};
use crate::compile::expr::{Expr, Form, Pattern, Rule};
use crate::term::{Header, Term, deeper, sym};

const UNIT: Atom = Atom::Constant(Term::UNIT);

impl Lowerer<'_> {
    /// Whatever `simple` does not take.
    pub(super) fn compound(&mut self, expr: &Expr, destination: Destination, normal: bool) {
        self.at(expr.span);
        deeper(|| {
            self.scoped(|this| match this.is_aside(expr, normal) {
                true => this.aside(expr, destination, normal),
                false => this.dispatch(expr, destination, normal),
            })
        });
    }

    fn dispatch(&mut self, expr: &Expr, destination: Destination, normal: bool) {
        let parts = &expr.parts[..];
        match &expr.form {
            _ if normal && !self.passes_on_normality(expr) && !self.is_rewritten(expr, true) => {
                let value = self.atom(expr, false);
                self.normalize(value, destination);
            }
            _ if self.is_test(expr) => {
                self.either(expr, destination, |this, truth| {
                    this.deliver(Atom::Constant(Term::boolean(truth)), destination)
                });
            }
            Form::Operator(operator @ (sym::AND | sym::OR)) => self.connective(expr, *operator, destination, normal),
            Form::Apply(head) if let Some(global) = self.late_name(*head) => {
                self.call_late_name(global, expr, destination)
            }
            Form::Apply(head) | Form::Operator(head) => {
                let arguments = super::call::parts(parts, normal || !self.is_open());
                self.reduce_application(expr, *head, &arguments, destination, normal);
            }
            Form::Call => self.call(expr, destination),
            Form::Field(name) => {
                let key = Operand::Atom(Atom::Constant(Term::symbol(*name)));
                self.call_native("core::at", &[Operand::Part(parts, 0, false), key], destination);
            }
            Form::Checked(sort) => {
                self.call_on_sort("core::check_sort", Operand::Part(parts, 0, false), *sort, destination)
            }
            Form::Block => self.block(parts, destination, normal),
            Form::If => self.either(&parts[0], destination, |this, truth| {
                this.put(&parts[2 - usize::from(truth)], destination, normal)
            }),
            Form::Case(arms) => {
                let (subject, known_normal) = self.subject(&parts[0]);
                self.at(expr.span);
                let unmatched = self.failure(Failure::NoArm, subject);
                self.arms(arms, subject, known_normal, unmatched, destination, normal);
            }
            Form::Try(arms) => self.attempt(&parts[0], arms, destination, normal),
            Form::Break | Form::Continue => {
                let Some(&Loop { next, exit, cleanups }) = self.loops.last() else { return };
                self.clean_up(cleanups);
                self.emit(Instruction::Jump { target: if matches!(expr.form, Form::Break) { exit } else { next } });
            }
            Form::Return => self.leave(&parts[0]),
            _ => {
                self.statement(expr);
                self.deliver(UNIT, destination);
            }
        }
    }

    /// An expression whose value is `()`. The registers of a `let` stay in use.
    fn statement(&mut self, expr: &Expr) {
        let parts = &expr.parts[..];
        match &expr.form {
            Form::Let(pattern) => self.match_value(&parts[0], pattern, |this, subject| {
                this.at(expr.span);
                this.failure(Failure::NoMatch, subject)
            }),
            Form::SetLocal(local) => {
                let value = self.scoped(|this| this.atom(&parts[0], false));
                self.transfer(value, self.slots[local].reg);
            }
            Form::SetGlobal(global) => {
                let from = self.scoped(|this| this.register(&parts[0], false));
                self.emit(Instruction::SetGlobal { from, global: *global });
            }
            Form::While => self.repeat(&parts[1], |this, exit| this.test(&parts[0], Exits::unless(exit)), |_| {}),
            Form::For(pattern) => self.for_each(pattern, &parts[0], &parts[1]),
            _ => unreachable!("every other form has a value of its own"),
        }
    }

    fn block(&mut self, statements: &[Expr], destination: Destination, normal: bool) {
        for (index, statement) in statements.iter().enumerate() {
            match statement.form {
                Form::Let(_) => self.statement(statement),
                _ if index + 1 == statements.len() => return self.put(statement, destination, normal),
                _ => self.put(statement, Destination::Nowhere, false),
            }
        }
        self.deliver(UNIT, destination);
    }

    /// Undoes the constructs that are left, down to `depth`.
    fn clean_up(&mut self, depth: usize) {
        for index in (depth..self.cleanups.len()).rev() {
            match self.cleanups[index] {
                Cleanup::Handler => self.emit(Instruction::EndTry),
                Cleanup::Choices { mark } => {
                    self.call_native("rules::drop", &[Operand::Atom(Atom::Reg(mark))], Destination::Nowhere)
                }
            }
        }
    }

    fn leave(&mut self, value: &Expr) {
        let normal = self.normalizing.is_some();
        if self.cleanups.is_empty() && self.rule_exit.is_none() {
            return self.put(value, Destination::Return, normal);
        }
        let value = self.atom(value, normal);
        self.clean_up(0);
        match self.rule_exit {
            Some((to, target)) => {
                self.load(value, to);
                self.emit(Instruction::Jump { target });
            }
            None => self.deliver(value, Destination::Return),
        }
    }

    fn attempt(&mut self, body: &Expr, arms: &[Rule], destination: Destination, normal: bool) {
        let (raised, handler, unmatched, done) = (self.fresh(), self.label(), self.label(), self.label());
        self.emit(Instruction::Try { to: raised, handler });
        self.cleanups.push(Cleanup::Handler);
        self.scoped(|this| {
            let value = this.atom(body, normal);
            this.emit(Instruction::EndTry);
            this.deliver(value, destination);
        });
        self.cleanups.pop();
        self.jump(done);
        self.place(handler);
        self.failures.push((unmatched, Instruction::Reraise { from: raised }, self.site));
        self.arms(arms, raised, false, unmatched, destination, normal);
        self.place(done);
    }

    /// A loop: `head` leaves it by the label that it is given, and `advance` follows the body.
    fn repeat(&mut self, body: &Expr, head: impl FnOnce(&mut Self, Target), advance: impl FnOnce(&mut Self)) {
        let (start, next, exit, site) = (self.label(), self.label(), self.label(), self.site);
        self.place(start);
        self.scoped(|this| {
            head(this, exit);
            this.loops.push(Loop { next, exit, cleanups: this.cleanups.len() });
            this.put(body, Destination::Nowhere, false);
            this.loops.pop();
        });
        self.place(next);
        self.site = site;
        advance(self);
        self.emit(Instruction::Loop { target: start, routine: Address(0) });
        self.place(exit);
    }

    fn bind_element(&mut self, pattern: &Pattern, element: Reg) {
        let mismatch = self.failure(Failure::NoMatch, element);
        self.match_pattern(element, pattern, false, mismatch);
    }

    fn for_each(&mut self, pattern: &Pattern, sequence: &Expr, body: &Expr) {
        if let (Form::Apply(sym::RANGE), [_, _]) = (&sequence.form, &sequence.parts[..]) {
            return self.for_range(pattern, sequence, body);
        }
        if let Some(("core::summands", [sum])) = self.as_primitive_call(sequence)
            && let (Form::Call, [callee, _, _]) = (&sum.form, &sum.parts[..])
            && self.known_value(callee).map(Atom::Constant) == Some(self.scoped(|this| this.kernel("ndcs")))
        {
            return self.for_choices(pattern, sum, body);
        }
        let rest = self.top as Reg;
        self.at(sequence.span);
        self.call_native(
            "core::elements",
            &[Operand::Part(std::slice::from_ref(sequence), 0, false)],
            Destination::Reg(rest),
        );
        // The element comes first, so that one instruction loads it and steps on.
        let element = self.fresh();
        let rest = self.copy(Atom::Reg(rest));
        let (end, site) = (self.label(), self.site);
        let mut exit = NO_TARGET;
        let head = |this: &mut Self, label: Target| {
            exit = label;
            this.emit(Instruction::Match2 { from: rest, to: element, key: Header::CONS.0, otherwise: end });
            this.bind_element(pattern, element);
        };
        self.repeat(body, head, |_| {});
        // `break` skips the check that the list ends in `[]`.
        self.place(end);
        self.site = site;
        let open = self.failure(Failure::NotSequence, rest);
        self.emit(Instruction::JumpImmediate { when: false, a: rest, term: Term::NIL, target: open });
        self.place(exit);
    }

    fn for_range(&mut self, pattern: &Pattern, range: &Expr, body: &Expr) {
        let [counter, last] = [0, 1].map(|index| {
            let (to, bound) = (self.top as Reg, [Operand::Part(&range.parts, index, false)]);
            self.at(range.parts[index].span);
            self.call_native("core::bound", &bound, Destination::Reg(to));
            self.fresh()
        });
        let head = |this: &mut Self, target: Target| {
            this.emit(Instruction::Compare { outcomes: 4, a: counter, b: last, target, other: NO_TARGET });
            this.bind_element(pattern, counter);
        };
        let one = Term::from_bits(3);
        let step = Instruction::ArithmeticImmediate { operation: Operation::Add, to: counter, a: counter, term: one };
        self.repeat(body, head, |this| this.emit(step));
    }

    /// `for pattern in summands(ndcs(t, R))`, with neither the sum nor the list built.
    fn for_choices(&mut self, pattern: &Pattern, sum: &Expr, body: &Expr) {
        let operands = self.operands(&sum.parts[1..], false);
        let mark = self.top as Reg;
        self.at(sum.span);
        self.call_native("rules::mark", &[], Destination::Reg(mark));
        self.fresh();
        self.invoke(operands[1], Selector::CHOICES, &[Operand::Atom(operands[0])], Destination::Nowhere);
        self.call_native("rules::distinct", &[Operand::Atom(Atom::Reg(mark))], Destination::Nowhere);
        let depth = self.cleanups.len();
        self.cleanups.push(Cleanup::Choices { mark });
        let head = |this: &mut Self, done: Target| {
            let to = this.fresh();
            this.emit(Instruction::NextChoice { to, mark, done });
            this.bind_element(pattern, to);
        };
        self.repeat(body, head, |_| {});
        self.clean_up(depth);
        self.cleanups.pop();
    }
}

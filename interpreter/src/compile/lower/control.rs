//! Statements, and the expressions that call or jump.

use super::call::Operand;
use super::test::Exits;
use super::{Atom, Destination, Lowerer};
use crate::compile::code::{Address, Failure, Instruction, NO_TARGET, Operation, Reg, Selector, Service, Target};
use crate::compile::expr::{Expr, Form, Pattern, Rule};
use crate::term::{Header, Term, deeper, sym};

const UNIT: Atom = Atom::Constant(Term::UNIT);

/// Where `break`, `continue` and `return` lead, and what they must undo.
#[derive(Default)]
pub(super) struct Surroundings {
    loops: Vec<Loop>,
    cleanups: Vec<Cleanup>,
    /// Where `return` leaves its value and goes on, if it does not end the routine.
    pub rule_exit: Option<(Reg, Target)>,
}

struct Loop {
    next: Target,
    exit: Target,
    /// How many cleanups were due when its body began.
    cleanups: usize,
}

/// What must be undone on jumping out of a construct.
#[derive(Clone, Copy)]
enum Cleanup {
    Handler,
    Choices { mark: Reg },
}

impl Lowerer<'_> {
    /// Whatever `simple` does not take.
    pub(super) fn compound(&mut self, expr: &Expr, destination: Destination, normal: bool) {
        self.out.at(expr.span);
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
                    this.out.deliver(Atom::Constant(Term::boolean(truth)), destination)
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
            Form::Checked(sort) => {
                self.call_on_sort(Service::CheckSort, Operand::Part(parts, 0, false), *sort, destination)
            }
            Form::Block => self.block(parts, destination, normal),
            Form::If => self.either(&parts[0], destination, |this, truth| {
                this.put(&parts[2 - usize::from(truth)], destination, normal)
            }),
            Form::Case(arms) => {
                let (subject, known_normal) = self.subject(&parts[0]);
                self.out.at(expr.span);
                let unmatched = self.out.failure(Failure::NoArm, subject);
                self.arms(arms, subject, known_normal, unmatched, destination, normal);
            }
            Form::Try(arms) => self.attempt(&parts[0], arms, destination, normal),
            Form::Break | Form::Continue => {
                let Some(&Loop { next, exit, cleanups }) = self.around.loops.last() else { return };
                self.clean_up(cleanups);
                self.out.emit(Instruction::Jump { target: if matches!(expr.form, Form::Break) { exit } else { next } });
            }
            Form::Return => self.leave(&parts[0]),
            _ => {
                self.statement(expr);
                self.out.deliver(UNIT, destination);
            }
        }
    }

    /// `let (a, b) := (x, y)` builds no tuple, except in a rule system, which might rewrite it.
    fn let_statement(&mut self, whole: &Expr, pattern: &Pattern, value: &Expr) {
        if let (Pattern::Key(key, names), Form::Apply(sym::TUPLE)) = (pattern, &value.form)
            && self.own_system().is_none()
            && *key == self.linker.store().key_of(sym::TUPLE, value.parts.len())
            && names.iter().all(|name| matches!(name, Pattern::Bind(_) | Pattern::Any))
        {
            return names.iter().zip(&value.parts).for_each(|(name, part)| self.let_statement(whole, name, part));
        }
        self.match_value(value, pattern, |this, subject| {
            this.out.at(whole.span);
            this.out.failure(Failure::NoMatch, subject)
        });
    }

    /// An expression whose value is `()`. The registers of a `let` stay in use.
    fn statement(&mut self, expr: &Expr) {
        let parts = &expr.parts[..];
        match &expr.form {
            Form::Let(pattern) => self.let_statement(expr, pattern, &parts[0]),
            Form::SetLocal(local) => {
                let value = self.scoped(|this| this.atom(&parts[0], false));
                self.out.transfer(value, self.slots[local].reg);
            }
            Form::SetGlobal(global) => {
                let from = self.scoped(|this| this.register(&parts[0], false));
                self.out.emit(Instruction::SetGlobal { from, global: *global });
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
        self.out.deliver(UNIT, destination);
    }

    /// Undoes the constructs that are left, down to `depth`.
    fn clean_up(&mut self, depth: usize) {
        for index in (depth..self.around.cleanups.len()).rev() {
            match self.around.cleanups[index] {
                Cleanup::Handler => self.out.emit(Instruction::EndTry),
                Cleanup::Choices { mark } => {
                    self.call_native(Service::DropChoices, &[Operand::Atom(Atom::Reg(mark))], Destination::Nowhere)
                }
            }
        }
    }

    fn leave(&mut self, value: &Expr) {
        let normal = self.normalizing.system.is_some();
        if self.around.cleanups.is_empty() && self.around.rule_exit.is_none() {
            return self.put(value, Destination::Return, normal);
        }
        let value = self.atom(value, normal);
        self.clean_up(0);
        match self.around.rule_exit {
            Some((to, target)) => {
                self.out.load(value, to);
                self.out.emit(Instruction::Jump { target });
            }
            None => self.out.deliver(value, Destination::Return),
        }
    }

    fn attempt(&mut self, body: &Expr, arms: &[Rule], destination: Destination, normal: bool) {
        let (raised, handler, done) = (self.out.fresh(), self.out.label(), self.out.label());
        self.out.emit(Instruction::Try { to: raised, handler });
        self.around.cleanups.push(Cleanup::Handler);
        self.scoped(|this| {
            let value = this.atom(body, normal);
            this.out.emit(Instruction::EndTry);
            this.out.deliver(value, destination);
        });
        self.around.cleanups.pop();
        self.out.jump(done);
        self.out.place(handler);
        let unmatched = self.out.out_of_the_way(Instruction::Reraise { from: raised });
        self.arms(arms, raised, false, unmatched, destination, normal);
        self.out.place(done);
    }

    /// A loop: `head` leaves it by the label that it is given, and `advance` follows the body.
    fn repeat(&mut self, body: &Expr, head: impl FnOnce(&mut Self, Target), advance: impl FnOnce(&mut Self)) {
        let (start, next, exit, site) = (self.out.label(), self.out.label(), self.out.label(), self.out.site);
        self.out.place(start);
        self.scoped(|this| {
            head(this, exit);
            this.around.loops.push(Loop { next, exit, cleanups: this.around.cleanups.len() });
            this.put(body, Destination::Nowhere, false);
            this.around.loops.pop();
        });
        self.out.place(next);
        self.out.site = site;
        advance(self);
        self.out.emit(Instruction::Loop { target: start, routine: Address(0) });
        self.out.place(exit);
    }

    fn bind_element(&mut self, pattern: &Pattern, element: Reg) {
        let mismatch = self.out.failure(Failure::NoMatch, element);
        self.match_pattern(element, pattern, false, mismatch);
    }

    fn for_each(&mut self, pattern: &Pattern, sequence: &Expr, body: &Expr) {
        if let (Form::Apply(sym::RANGE), [_, _]) = (&sequence.form, &sequence.parts[..]) {
            return self.for_range(pattern, sequence, body);
        }
        if let Some((Service::Summands, [sum])) = self.as_primitive_call(sequence)
            && let (Form::Call, [callee, _, _]) = (&sum.form, &sum.parts[..])
            && self.known_value(callee).map(Atom::Constant) == Some(self.scoped(|this| this.kernel("ndcs")))
        {
            return self.for_choices(pattern, sum, body);
        }
        let rest = self.out.free();
        self.out.at(sequence.span);
        self.call_native(
            Service::Elements,
            &[Operand::Part(std::slice::from_ref(sequence), 0, false)],
            Destination::Reg(rest),
        );
        // The element comes first, so that one instruction loads it and steps on.
        let element = self.out.fresh();
        let rest = self.out.copy(Atom::Reg(rest));
        let (end, site) = (self.out.label(), self.out.site);
        let mut exit = NO_TARGET;
        let head = |this: &mut Self, label: Target| {
            exit = label;
            this.out.emit(Instruction::Match2 { from: rest, to: element, key: Header::CONS.0, otherwise: end });
            this.bind_element(pattern, element);
        };
        self.repeat(body, head, |_| {});
        // `break` skips the check that the list ends in `[]`.
        self.out.place(end);
        self.out.site = site;
        let open = self.out.failure(Failure::NotSequence, rest);
        self.out.emit(Instruction::JumpImmediate { when: false, a: rest, term: Term::NIL, target: open });
        self.out.place(exit);
    }

    fn for_range(&mut self, pattern: &Pattern, range: &Expr, body: &Expr) {
        let [counter, last] = [0, 1].map(|index| {
            let (to, bound) = (self.out.free(), [Operand::Part(&range.parts, index, false)]);
            self.out.at(range.parts[index].span);
            self.call_native(Service::Bound, &bound, Destination::Reg(to));
            self.out.fresh()
        });
        let head = |this: &mut Self, target: Target| {
            this.out.emit(Instruction::Compare { outcomes: 4, a: counter, b: last, target, other: NO_TARGET });
            this.bind_element(pattern, counter);
        };
        let one = Term::from_bits(3);
        let step = Instruction::ArithmeticImmediate { operation: Operation::Add, to: counter, a: counter, term: one };
        self.repeat(body, head, |this| this.out.emit(step));
    }

    /// `for pattern in summands(ndcs(t, R))`, with neither the sum nor the list built.
    fn for_choices(&mut self, pattern: &Pattern, sum: &Expr, body: &Expr) {
        let operands = self.operands(&sum.parts[1..], false);
        let mark = self.out.free();
        self.out.at(sum.span);
        self.call_native(Service::MarkChoices, &[], Destination::Reg(mark));
        self.out.fresh();
        self.invoke(operands[1], Selector::CHOICES, &[Operand::Atom(operands[0])], Destination::Nowhere);
        self.call_native(Service::DistinctChoices, &[Operand::Atom(Atom::Reg(mark))], Destination::Nowhere);
        let depth = self.around.cleanups.len();
        self.around.cleanups.push(Cleanup::Choices { mark });
        let head = |this: &mut Self, done: Target| {
            let to = this.out.fresh();
            this.out.emit(Instruction::NextChoice { to, mark, done });
            this.bind_element(pattern, to);
        };
        self.repeat(body, head, |_| {});
        self.clean_up(depth);
        self.around.cleanups.pop();
    }
}

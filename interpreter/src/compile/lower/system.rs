//! The entries of a rule system, and the calls by which its code normalises what it builds.
//!
//! Normally each symbol that the system rewrites is a routine, which takes normal arguments and gives a normal form,
//! so no redex is built. A *general* system may rewrite anything, or is one rule of an index. It builds each term and
//! passes it to `REDUCE`.

use super::call::Operand;
use super::matching::{Matching, Use};
use super::{Atom, Destination, Lowerer, Slot};
use crate::compile::code::{Failure, Instruction, Reg, Selector, Service, Target};
use crate::compile::decision::Row;
use crate::compile::expr::{Body, Expr, Form, Pattern, System};
use crate::term::{Header, Symbol, Term, View, deeper, sym};

/// Holds the index, in a rule of one.
const INDEX: Reg = 2;

impl<'a> Lowerer<'a> {
    pub(super) fn own_system(&self) -> Option<&'a System> {
        if let Body::System(system) = &self.request.definition.body { Some(system) } else { None }
    }

    pub(super) fn is_open(&self) -> bool {
        self.own_system().is_some_and(|system| system.roots.open)
    }

    fn is_general(&self) -> bool {
        self.own_system().is_some_and(|system| system.roots.open || system.roots.anything)
    }

    pub(super) fn signature(&mut self, key: u32) -> Option<(Symbol, usize)> {
        match Term::from_bits(key).as_symbol() {
            Some(symbol) => Some((symbol, 0)),
            None => self.linker.store().signature(Header(key)),
        }
    }

    pub(super) fn head_of(&mut self, key: u32) -> Option<Symbol> {
        self.signature(key).map(|(head, _)| head)
    }

    /// Whether `expr` applies a symbol that the running system may rewrite.
    pub(super) fn is_own_symbol(&mut self, expr: &Expr) -> bool {
        let (Some(system), Form::Apply(head) | Form::Operator(head)) = (self.own_system(), &expr.form) else {
            return false;
        };
        !self.is_test(expr)
            && (system.roots.open
                || system.roots.rules.contains_key(&self.linker.store().key_of(*head, expr.parts.len())))
    }

    /// Whether `expr` is an application that goes to the system as soon as it is made.
    pub(super) fn is_rewritten(&mut self, expr: &Expr, normal: bool) -> bool {
        let applies = match expr.form {
            Form::Apply(head) => self.late_name(head).is_none(),
            // Where a number may be a redex, an operand must reach its operator as it is, unless that has laws.
            Form::Operator(head) if normal && self.is_general() => {
                let key = self.linker.store().key_of(head, expr.parts.len());
                self.law_number(key).is_some()
            }
            Form::Operator(_) => !self.is_test(expr),
            _ => false,
        };
        applies && self.normalizing.system.is_some() && (normal && self.is_general() || self.is_own_symbol(expr))
    }

    /// Whether `expr` is normal once its parts, or its branches, are.
    pub(super) fn passes_on_normality(&mut self, expr: &Expr) -> bool {
        match expr.form {
            Form::Block | Form::If | Form::Case(_) | Form::Try(_) | Form::Return | Form::Break | Form::Continue => true,
            Form::Local(local) => self.slots[&local].normal,
            _ if self.is_general() => false,
            Form::Constant(constant) => self.is_inert(constant.get(self.request.pool)),
            _ if self.is_test(expr) => self.is_inert(Term::TRUE) && self.is_inert(Term::FALSE),
            Form::Apply(head) => self.late_name(head).is_none(),
            Form::Operator(_) | Form::Collection(_) => true,
            _ => false,
        }
    }

    /// Whether a constant is plainly normal in a system that is not general.
    fn is_inert(&mut self, term: Term) -> bool {
        match self.linker.store().view(term) {
            View::Symbol(_) => {
                self.normalizing.system.is_some_and(|system| !system.roots.rules.contains_key(&term.bits()))
            }
            View::Application(..) | View::Cons(..) | View::Map | View::Set => false,
            _ => true,
        }
    }

    /// Whether the value of `expr` is normal without being asked to be.
    pub(super) fn is_normal(&mut self, expr: &Expr) -> bool {
        match expr.form {
            _ if self.normalizing.system.is_none() => false,
            Form::Apply(_) | Form::Operator(_) if self.is_rewritten(expr, false) => !self.is_open(),
            Form::Local(_) | Form::Constant(_) | Form::Apply(_) | Form::Collection(_) => {
                self.passes_on_normality(expr) && deeper(|| expr.parts.iter().all(|part| self.is_normal(part)))
            }
            Form::Operator(operator) if !matches!(operator, sym::AND | sym::OR) => {
                self.passes_on_normality(expr) && deeper(|| expr.parts.iter().all(|part| self.is_normal(part)))
            }
            _ => false,
        }
    }

    pub(super) fn whole_system(&self) -> Operand<'static> {
        Operand::Atom(if self.is_open() { Atom::Reg(INDEX) } else { self.itself() })
    }

    pub(super) fn normalize(&mut self, value: Atom, destination: Destination) {
        let value = self.converted(Service::Plain, value);
        self.aim(value);
        self.call_kernel("descend", &[Operand::Atom(value), self.whole_system()], destination);
    }

    /// The normal form of an application of a symbol that the system rewrites. An index is asked whether it is one.
    pub(super) fn settled(&mut self, value: Atom) -> Atom {
        let (to, name) = (self.out.free(), if self.is_open() { "settle" } else { "normalize" });
        self.call_kernel(name, &[Operand::Atom(value), self.whole_system()], Destination::Reg(to));
        Atom::Reg(self.out.fresh())
    }

    pub(super) fn reduce_application(
        &mut self,
        expr: &Expr,
        head: Symbol,
        arguments: &[Operand],
        to: Destination,
        normal: bool,
    ) {
        let key = self.linker.store().key_of(head, arguments.len());
        if self.law_number(key).is_some() {
            return self.call_own(Selector::functor(key), arguments, to);
        }
        if !self.is_general() {
            if !self.inline(key, arguments, to) {
                self.call_own(Selector::functor(key), arguments, to);
            }
            return;
        }
        let free = self.out.free();
        let atoms: Vec<Atom> = arguments.iter().map(|&argument| self.evaluate(argument)).collect();
        self.out.at(expr.span);
        let term = match expr.form {
            Form::Operator(_) => self.operation(head, &atoms, free),
            _ => self.application(head, &atoms, free),
        };
        self.aim(term);
        match (self.is_open(), normal) {
            (false, _) => self.call_own(Selector::REDUCE, &[Operand::Atom(term)], to),
            (true, true) => self.invoke(Atom::Reg(INDEX), Selector::REDUCE, &[Operand::Atom(term)], to),
            (true, false) => self.call_kernel("settle", &[Operand::Atom(term), self.whole_system()], to),
        }
    }

    pub(super) fn system_entry(&mut self, system: &'a System, selector: Selector) {
        if let Some(key) = selector.as_functor() {
            return self.functor_entry(system, key);
        }
        let arity = selector.as_call().unwrap_or(1);
        if selector == Selector::call(system.parameters.len()) {
            self.check_arguments(system);
        }
        if arity != 1 {
            return self.tuple_entry(system, arity);
        }
        let subject = self.out.reserve(if system.roots.open { 2 } else { 1 });
        let reduces = selector == Selector::REDUCE;
        if reduces {
            self.normalizing.system = Some(system);
            if !self.is_general() {
                return self.dispatching_entry(system, subject);
            }
            if !system.roots.open {
                self.fold_root(subject);
            }
            self.dispatch_laws(subject);
        } else {
            self.receive(subject, 1);
        }
        let (usage, otherwise) = match selector {
            Selector::CHOICES | Selector::RESULTS => {
                (Use::Every { labelled: selector == Selector::RESULTS }, Atom::Constant(Term::UNIT))
            }
            Selector::REDUCE if !system.roots.open => (Use::First(Destination::Return, true), Atom::Reg(subject)),
            _ => (Use::First(Destination::Return, reduces), Atom::Constant(Term::ABSENT)),
        };
        let matching = Matching::new(&system.rules, usage, true, vec![Slot { reg: subject, normal: false }], reduces);
        self.rules_then(&matching.whole_rows(), matching);
        match selector.as_call() {
            Some(_) => self.out.emit(Instruction::Fail { failure: Failure::NoRule, from: subject }),
            None => self.out.deliver(otherwise, Destination::Return),
        }
    }

    fn check_arguments(&mut self, system: &System) {
        let site = self.out.site;
        self.scoped(|this| {
            for (argument, annotation) in
                this.parameters(system.parameters.len(), false).1.into_iter().zip(&system.parameters)
            {
                this.out.at(annotation.span);
                this.scoped(|this| {
                    let argument = Operand::Atom(this.converted(Service::Plain, argument));
                    this.call_on_sort(Service::CheckSort, argument, annotation.sort, Destination::Nowhere);
                });
            }
        });
        self.out.site = site;
    }

    /// Tries the rules. What is emitted next runs if none is left.
    pub(super) fn rules_then<'r>(&mut self, rows: &[Row<'r>], matching: Matching<'r>) {
        let (unmatched, site) = (self.out.label(), self.out.site);
        self.scoped(|this| this.match_rules(rows, matching, unmatched));
        self.out.site = site;
        self.out.place(unmatched);
    }

    fn parameters(&mut self, arity: usize, normal: bool) -> (Vec<Slot>, Vec<Atom>) {
        (0..arity).map(|_| self.out.fresh()).map(|reg| (Slot { reg, normal }, Atom::Reg(reg))).unzip()
    }

    /// A call with several arguments, or none. Their tuple is built only if a rule looks at it whole.
    fn tuple_entry(&mut self, system: &'a System, arity: usize) {
        let (mut positions, arguments) = self.parameters(arity, false);
        self.receive(1, arity);
        let key = self.linker.store().key_of(sym::TUPLE, arity);
        if system.rules.iter().any(|rule| !matches!(rule.left, Pattern::Key(..) | Pattern::Any)) {
            let tuple = self.application(sym::TUPLE, &arguments, self.out.free());
            positions.push(Slot { reg: self.out.in_register(tuple), normal: false });
        }
        let matching = Matching::new(&system.rules, Use::First(Destination::Return, false), true, positions, false);
        let rows = system.rules.iter().enumerate().filter_map(|(index, rule)| match &rule.left {
            Pattern::Key(found, parts) => (*found == key).then(|| matching.row(index, parts)),
            whole => Some(matching.row(index, &[]).with(arity, whole)),
        });
        self.rules_then(&rows.collect::<Vec<Row>>(), matching);
        let tuple = self.application(sym::TUPLE, &arguments, self.out.free());
        let from = self.out.in_register(tuple);
        self.out.emit(Instruction::Fail { failure: Failure::NoRule, from });
    }

    fn functor_entry(&mut self, system: &'a System, key: u32) {
        self.normalizing.system = Some(system);
        if self.law_entry(system, key) {
            return;
        }
        let (head, arity) = self.signature(key).expect("a system rewrites only symbols and functors");
        let (positions, arguments) = self.parameters(arity, true);
        if head.computes() && (1..=2).contains(&arity) {
            self.scoped(|this| {
                let (to, stuck) = (this.out.fresh(), this.out.label());
                let fold = this.operate(head, &arguments, to, true);
                this.out.emit(fold);
                this.out.emit(Instruction::JumpImmediate { when: true, a: to, term: Term::ABSENT, target: stuck });
                this.out.emit(Instruction::Return { from: to });
                this.out.place(stuck);
            });
        }
        let matching = Matching::new(&system.rules, Use::First(Destination::Return, true), true, positions, true);
        self.rules_then(&matching.functor_rows(&system.roots.rules[&key]), matching);
        self.out.code.rare.push(self.out.code.instructions.len()..usize::MAX);
        let term = self.application(head, &arguments, self.out.free());
        self.out.deliver(term, Destination::Return);
    }

    /// Passes the children of the subject to the routine for its functor.
    fn dispatching_entry(&mut self, system: &System, subject: Reg) {
        let cases: Vec<(u32, Target)> = system.roots.rules.keys().map(|&key| (key, self.out.label())).collect();
        let inert = self.out.label();
        self.jump_table(subject, cases.clone(), inert);
        for (key, label) in cases {
            self.out.place(label);
            self.scoped(|this| {
                let arity = this.signature(key).map_or(0, |(_, arity)| arity);
                let first = this.unpack(subject, arity);
                let arguments: Vec<Operand> =
                    (0..arity).map(|index| Operand::Atom(Atom::Reg(first.wrapping_add(index as Reg)))).collect();
                this.call_own(Selector::functor(key), &arguments, Destination::Return);
            });
        }
        self.out.place(inert);
        self.fold_root(subject);
        self.out.emit(Instruction::Return { from: subject });
    }

    /// If the subject is an operator that computes, returns the normal form of its value.
    fn fold_root(&mut self, subject: Reg) {
        self.scoped(|this| {
            let (folded, stuck) = (this.out.free(), this.out.label());
            this.call_native(Service::Fold, &[Operand::Atom(Atom::Reg(subject))], Destination::Reg(folded));
            this.out.fresh();
            this.out.emit(Instruction::JumpSame { when: true, a: subject, b: folded, target: stuck });
            this.normalize(Atom::Reg(folded), Destination::Return);
            this.out.place(stuck);
        });
    }
}

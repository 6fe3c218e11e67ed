//! Calls: direct where the callee is known, and otherwise through its value.

use super::{Atom, Destination, FIRST_CAPTURE, Lowerer};
use crate::compile::Callee;
use crate::compile::code::{Address, Instruction, Reg, Selector, Service};
use crate::compile::expr::{Expr, Form};
use crate::compile::program::GlobalId;
use crate::compile::sorts::SortId;
use crate::syntax::Span;
use crate::term::{Symbol, Term, sym};

#[derive(Clone, Copy)]
pub(super) enum Operand<'e> {
    Atom(Atom),
    /// One of some expressions that are evaluated in order, and whether it is to be normal.
    Part(&'e [Expr], usize, bool),
}

pub(super) fn parts(exprs: &[Expr], normal: bool) -> Vec<Operand<'_>> {
    (0..exprs.len()).map(|index| Operand::Part(exprs, index, normal)).collect()
}

#[derive(Clone, Copy)]
enum Route {
    Direct(Address),
    /// An entry of the running function, which needs what it captured.
    Own(Address),
    Value(Reg, Selector),
}

impl Lowerer<'_> {
    /// The name that was defined at the prompt after this code used it as a symbol.
    pub(super) fn late_name(&mut self, head: Symbol) -> Option<GlobalId> {
        let module = self.request.definition.late_names?;
        let rewritten = self
            .own_system()
            .is_some_and(|system| system.roots.rules.keys().any(|&key| self.head_of(key) == Some(head)));
        self.linker.program().1.modules[module].names.get(&head).copied().filter(|_| !rewritten)
    }

    pub(super) fn call_late_name(&mut self, global: GlobalId, expr: &Expr, destination: Destination) {
        let to = self.out.free();
        let callee = self.result(Instruction::Global { to, global }, to);
        match expr.parts.len() {
            0 => self.out.deliver(callee, destination),
            arity => self.invoke(callee, Selector::call(arity), &parts(&expr.parts, false), destination),
        }
    }

    /// The service of the primitive that `expr` calls, and its arguments.
    pub(super) fn as_primitive_call<'e>(&mut self, expr: &'e Expr) -> Option<(Service, &'e [Expr])> {
        let (callee, arguments) = expr.parts.split_first().filter(|_| matches!(expr.form, Form::Call))?;
        let function = self.known_value(callee)?;
        match self.linker.callee(function, Selector::call(arguments.len()))? {
            Callee::Primitive { service, .. } => Some((service?, arguments)),
            Callee::Closed(_) => None,
        }
    }

    pub(super) fn known_value(&mut self, expr: &Expr) -> Option<Term> {
        match expr.form {
            Form::Constant(constant) => Some(constant.get(self.request.pool)),
            Form::Global(global) => self.linker.fixed_value(global),
            _ => None,
        }
    }

    pub(super) fn call(&mut self, expr: &Expr, destination: Destination) {
        let arguments = parts(&expr.parts[1..], false);
        let entry = match self.as_primitive_call(expr) {
            Some((marker, [leading @ .., body])) if marker.is_marker() => {
                return self.marker(marker, leading, body, destination);
            }
            Some((Service::MapPut, _)) if !self.request.hooks.follows => return self.put_entries(expr, destination),
            Some((Service::Enters(Selector::INNER_STEP), _)) if self.request.hooks.follows => Some(Selector::STEP),
            Some((Service::Enters(selector), _)) => Some(selector),
            _ => None,
        };
        let (callee, selector, arguments) = match entry {
            Some(selector) if arguments.len() > 1 => (self.operand(&expr.parts, 1, false), selector, &arguments[1..]),
            _ => (self.operand(&expr.parts, 0, false), Selector::call(arguments.len()), &arguments[..]),
        };
        self.out.at(expr.span);
        match selector {
            Selector::STEP | Selector::REDUCE if self.request.hooks.follows => {
                self.invoke_in_place(callee, selector, arguments, destination)
            }
            _ => self.invoke(callee, selector, arguments, destination),
        }
    }

    /// Calls a function of `core.apl`.
    pub(super) fn call_kernel(&mut self, name: &str, arguments: &[Operand], destination: Destination) {
        let callee = self.kernel(name);
        self.invoke(callee, Selector::call(arguments.len()), arguments, destination);
    }

    pub(super) fn kernel(&mut self, name: &str) -> Atom {
        let (store, program) = self.linker.program();
        let Some(global) = program.kernel(store.intern(name)) else { return Atom::Constant(store.string(name)) };
        let to = self.out.free();
        match self.linker.fixed_value(global) {
            Some(value) => Atom::Constant(value),
            None => self.result(Instruction::Global { to, global }, to),
        }
    }

    pub(super) fn call_native(&mut self, service: Service, arguments: &[Operand], destination: Destination) {
        let primitive = self.linker.service(service);
        self.invoke(Atom::Constant(primitive), Selector::call(arguments.len()), arguments, destination);
    }

    /// Calls a primitive on a term and the number of a sort.
    pub(super) fn call_on_sort(&mut self, service: Service, term: Operand, sort: SortId, destination: Destination) {
        let sort = Operand::Atom(self.number(sort.0 as usize));
        self.call_native(service, &[term, sort], destination);
    }

    /// Calls an entry of the running function.
    pub(super) fn call_own(&mut self, selector: Selector, arguments: &[Operand], destination: Destination) {
        let routine = self.linker.routine(self.request.prototype, selector);
        let route =
            if self.request.definition.captures.is_empty() { Route::Direct(routine) } else { Route::Own(routine) };
        self.scoped(|this| this.transfer_control(route, arguments, destination));
    }

    pub(super) fn invoke(&mut self, callee: Atom, selector: Selector, arguments: &[Operand], destination: Destination) {
        let known = match callee {
            Atom::Constant(function) => self.linker.callee(function, selector).map(|known| (function, known)),
            Atom::Reg(_) => None,
        };
        self.scoped(|this| match known {
            Some((_, Callee::Primitive { id, service })) => this.call_primitive(id, service, arguments, destination),
            Some((function, Callee::Closed(routine))) => {
                this.out.code.constants.push(function);
                this.transfer_control(Route::Direct(routine), arguments, destination);
            }
            None => {
                let callee = this.out.in_register(callee);
                this.transfer_control(Route::Value(callee, selector), arguments, destination);
            }
        });
    }

    pub(super) fn evaluate(&mut self, operand: Operand) -> Atom {
        match operand {
            Operand::Atom(atom) => atom,
            Operand::Part(exprs, index, normal) => self.operand(exprs, index, normal),
        }
    }

    /// Evaluates the operands into new registers in a row, and gives the first.
    fn evaluate_in_row(&mut self, operands: &[Operand]) -> Reg {
        let first = self.out.free();
        for &operand in operands {
            let (to, atom) = (self.out.free(), self.scoped(|this| this.evaluate(operand)));
            self.out.load(atom, to);
            self.out.fresh();
        }
        first
    }

    pub(super) fn call_primitive(
        &mut self,
        id: u32,
        service: Option<Service>,
        arguments: &[Operand],
        destination: Destination,
    ) {
        let (span, free) = (self.out.site.span, self.out.free());
        let value = if let (Some(Service::Computes(operation)), &[a, b]) = (service, arguments) {
            let (a, b) = (self.evaluate(a), self.evaluate(b));
            self.out.at(span);
            self.arithmetic(operation, a, b, free)
        } else {
            let first = match *arguments {
                [only] => {
                    let atom = self.evaluate(only);
                    self.out.in_register(atom)
                }
                _ => self.evaluate_in_row(arguments),
            };
            self.out.at(span);
            self.result(Instruction::Primitive { to: free, first, count: arguments.len() as u16, id }, free)
        };
        self.out.top = u32::from(free);
        match destination {
            Destination::Reg(to) => self.out.transfer(value, to),
            _ => {
                self.out.fresh();
                self.out.deliver(value, destination);
            }
        }
    }

    fn transfer_control(&mut self, route: Route, arguments: &[Operand], destination: Destination) {
        let span = self.out.site.span;
        if destination == Destination::Return {
            return self.tail_call(route, arguments, span);
        }
        let owner = self.request.hooks.times.then(|| self.hook(Service::ClockOwner, &[]));
        let base = self.out.free();
        if matches!(route, Route::Own(_)) {
            self.out.copy(Atom::Reg(0));
        }
        let [a, b] = self.leading(arguments);
        self.out.top = u32::from(base) + 3;
        self.evaluate_in_row(arguments.get(2..).unwrap_or(&[]));
        self.out.reserve(0);
        self.out.at(span);
        self.out.emit(match route {
            Route::Direct(routine) | Route::Own(routine) => Instruction::Call { base, a, b, routine },
            Route::Value(callee, selector) => Instruction::CallValue { base, a, b, callee, selector },
        });
        if let Some(owner) = owner {
            self.notify(Service::ResumeClock, &[owner]);
        }
        self.out.deliver(Atom::Reg(base), destination);
    }

    /// The registers of the first arguments. Where there are too few, the one before stands in.
    fn leading<const N: usize>(&mut self, arguments: &[Operand]) -> [Reg; N] {
        let mut reg = 0;
        std::array::from_fn(|index| {
            if let Some(&argument) = arguments.get(index) {
                let atom = self.evaluate(argument);
                reg = self.out.in_register(atom);
            }
            reg
        })
    }

    fn tail_call(&mut self, mut route: Route, arguments: &[Operand], span: Span) {
        let [a, b, c] = if arguments.len() <= 3 {
            self.leading(arguments)
        } else {
            let first = self.evaluate_in_row(arguments);
            if let Route::Value(callee, selector) = route {
                route = Route::Value(self.out.copy(Atom::Reg(callee)), selector);
            }
            self.out.emit(Instruction::Shift { to: 1, first, count: arguments.len() as u16 });
            [1, 2, 3]
        };
        self.out.at(span);
        self.out.emit(match route {
            Route::Direct(routine) | Route::Own(routine) => Instruction::TailCall { a, b, c, routine },
            Route::Value(callee, selector) => Instruction::TailCallValue { a, b, c, callee, selector },
        });
    }

    /// Calls `handler(itself, data, selector, argument)`, where several arguments are one tuple.
    pub(super) fn custom_entry(&mut self, selector: Selector) {
        let count = selector.as_call().unwrap_or(1);
        let first = self.out.reserve(count);
        let arguments: Vec<Atom> = (0..count).map(|index| Atom::Reg(first.wrapping_add(index as Reg))).collect();
        let argument =
            if count == 1 { arguments[0] } else { self.application(sym::TUPLE, &arguments, self.out.free()) };
        let [handler, data] = [0, 1].map(|index| {
            let to = self.out.free();
            self.result(Instruction::Child { to, from: 0, index: FIRST_CAPTURE as u32 + index }, to)
        });
        let request = Atom::Constant(self.linker.store().count(selector.0 as usize));
        self.invoke(
            handler,
            Selector::call(4),
            &[Atom::Reg(0), data, request, argument].map(Operand::Atom),
            Destination::Return,
        );
    }
}

//! Expressions that compute or build a term.

use super::call::Operand;
use super::record::flat_layout;
use super::{Atom, Destination, FIRST_CAPTURE, Lowerer};
use crate::compile::code::{Instruction, Operation, Reg, Service};
use crate::compile::expr::{Expr, Form};
use crate::syntax::quoted_form;
use crate::term::{Header, Symbol, Term, deeper, sym};

/// A list with more elements than this is built one element at a time.
pub(super) const LONG_LIST: usize = 200;

impl Lowerer<'_> {
    /// The value of an expression. It takes at most one more register.
    pub(super) fn atom(&mut self, expr: &Expr, normal: bool) -> Atom {
        let top = self.out.top;
        let atom = deeper(|| self.simple(expr, normal)).unwrap_or_else(|| {
            self.out.top = top;
            self.compound(expr, Destination::Reg(top as Reg), normal);
            Atom::Reg(top as Reg)
        });
        self.out.top = top;
        match atom {
            Atom::Reg(reg) if u32::from(reg) >= top => {
                self.out.transfer(atom, top as Reg);
                Atom::Reg(self.out.fresh())
            }
            _ => atom,
        }
    }

    pub(super) fn register(&mut self, expr: &Expr, normal: bool) -> Reg {
        let atom = self.atom(expr, normal);
        self.out.in_register(atom)
    }

    pub(super) fn put(&mut self, expr: &Expr, destination: Destination, normal: bool) {
        if self.focus.leads_to(expr) {
            return self.branch(expr, destination, normal);
        }
        self.scoped(|this| match deeper(|| this.simple(expr, normal)) {
            Some(atom) => this.out.deliver(atom, destination),
            None => this.compound(expr, destination, normal),
        });
    }

    /// The value of `parts[index]`, copied if it is a variable that a later part may assign.
    pub(super) fn operand(&mut self, parts: &[Expr], index: usize, normal: bool) -> Atom {
        let atom = match self.focus.path_of(&parts[index]) {
            Some(path) => self.at_path(&path, &parts[index], normal),
            None => self.atom(&parts[index], normal),
        };
        match parts[index].form {
            Form::Local(local) if self.request.definition.locals[local as usize].assigned => {
                let assigns = |later: &Expr| later.contains(&mut |expr| matches!(expr.form, Form::SetLocal(_)));
                if parts[index + 1..].iter().any(assigns) { Atom::Reg(self.out.copy(atom)) } else { atom }
            }
            _ => atom,
        }
    }

    pub(super) fn operands(&mut self, parts: &[Expr], normal: bool) -> Vec<Atom> {
        (0..parts.len()).map(|index| self.operand(parts, index, normal)).collect()
    }

    /// The value, if it needs no call and no jump of its own. Otherwise nothing is emitted.
    fn simple(&mut self, expr: &Expr, normal: bool) -> Option<Atom> {
        if let Some(reg) = self.computed_already(expr) {
            return Some(Atom::Reg(reg));
        }
        if self.is_rewritten(expr, normal) || normal && !self.passes_on_normality(expr) {
            return None;
        }
        let to = self.out.free();
        self.out.at(expr.span);
        let instruction = match expr.form {
            Form::Constant(constant) => return Some(Atom::Constant(constant.get(self.request.pool))),
            Form::Plain { .. } | Form::Canonical => return Some(self.conversion(expr)),
            Form::Itself => return Some(self.itself()),
            Form::Local(local) => {
                let (reg, variable) = (self.slots[&local].reg, &self.request.definition.locals[local as usize]);
                if variable.starts_empty {
                    self.out.emit(Instruction::Assigned { from: reg, name: variable.name });
                }
                return Some(Atom::Reg(reg));
            }
            Form::Captured(index) => Instruction::Child { to, from: 0, index: FIRST_CAPTURE as u32 + index },
            Form::Field(name) => {
                let subject = self.operand(&expr.parts, 0, false);
                self.out.at(expr.span);
                Instruction::Field { to, from: self.out.in_register(subject), guess: 0, name }
            }
            Form::Global(global) => match self.linker.fixed_value(global) {
                Some(value) => return Some(Atom::Constant(value)),
                None => Instruction::Global { to, global },
            },
            Form::Apply(head) if self.late_name(head).is_some() => return None,
            Form::Apply(head) => {
                let parts = self.operands(&expr.parts, normal);
                return Some(self.application(head, &parts, to));
            }
            Form::Collection(head) | Form::Quoted(head) => return Some(self.collection(expr, head, normal)),
            Form::Closure(prototype) if expr.parts.is_empty() => {
                return Some(Atom::Constant(prototype.get(self.request.pool)));
            }
            Form::Closure(prototype) => {
                let fields =
                    [vec![Atom::Constant(prototype.get(self.request.pool))], self.operands(&expr.parts, false)]
                        .concat();
                Instruction::Closure { to, first: self.consecutive(&fields), count: fields.len() as u16 }
            }
            Form::Operator(operator) if !self.is_test(expr) && !matches!(operator, sym::AND | sym::OR) => {
                let operands = self.operands(&expr.parts, normal);
                self.out.at(expr.span);
                return Some(self.operation(operator, &operands, to));
            }
            _ => return None,
        };
        Some(self.result(instruction, to))
    }

    /// Emits an instruction that writes `to`, which becomes the last register in use.
    pub(super) fn result(&mut self, instruction: Instruction, to: Reg) -> Atom {
        self.out.emit(instruction);
        self.out.top = u32::from(to);
        Atom::Reg(self.out.fresh())
    }

    /// The first of some registers in a row that hold these atoms.
    pub(super) fn consecutive(&mut self, atoms: &[Atom]) -> Reg {
        if let Some(&Atom::Reg(first)) = atoms.first()
            && (0..).zip(atoms).all(|(index, &atom)| atom == Atom::Reg(first.wrapping_add(index)))
        {
            return first;
        }
        let first = self.out.reserve(atoms.len());
        for (index, &atom) in atoms.iter().enumerate() {
            self.out.load(atom, first.wrapping_add(index as Reg));
        }
        first
    }

    pub(super) fn application(&mut self, head: Symbol, parts: &[Atom], to: Reg) -> Atom {
        if parts.is_empty() {
            return Atom::Constant(Term::symbol(head));
        }
        let header = self.linker.store().functor(head, parts.len());
        self.build(header, parts, to)
    }

    fn build(&mut self, header: Header, parts: &[Atom], to: Reg) -> Atom {
        if let Some(terms) = constants(parts) {
            return Atom::Constant(self.linker.store().node(header, &terms));
        }
        let instruction = match *parts {
            [a] => Instruction::Build1 { to, a: self.out.in_register(a), header },
            [a, b] => Instruction::Build2 { to, a: self.out.in_register(a), b: self.out.in_register(b), header },
            _ => Instruction::Build { to, first: self.consecutive(parts), count: parts.len() as u16, header },
        };
        self.result(instruction, to)
    }

    fn collection(&mut self, expr: &Expr, head: Symbol, normal: bool) -> Atom {
        let to = self.out.free();
        if head == sym::LIST && expr.parts.len() > LONG_LIST {
            return self.long_list(&expr.parts, normal);
        }
        let mut parts = self.operands(&expr.parts, normal);
        if let Some(terms) = constants(&parts) {
            return Atom::Constant(quoted_form(self.linker.store(), head, &terms));
        }
        match head {
            sym::LIST | sym::OPEN_LIST => {
                let rest = if head == sym::OPEN_LIST { parts.pop() } else { None };
                let partial = self.out.free();
                parts.into_iter().rfold(rest.unwrap_or(Atom::Constant(Term::NIL)), |rest, first| {
                    self.build(Header::CONS, &[first, rest], partial)
                })
            }
            sym::CALL
                if let [Atom::Constant(callee), arguments @ ..] = &parts[..]
                    && let Some(head) = callee.as_symbol() =>
            {
                self.application(head, arguments, to)
            }
            sym::MAP if let Some(fields) = flat_layout(&parts) => {
                self.build(Header::record(fields.len() / 2), &fields, to)
            }
            sym::MAP | sym::SET | sym::CALL => {
                let first = self.consecutive(&parts);
                self.result(Instruction::Compose { to, first, count: parts.len() as u16, head }, to)
            }
            _ => self.application(head, &parts, to),
        }
    }

    fn long_list(&mut self, elements: &[Expr], normal: bool) -> Atom {
        let reversed = self.out.copy(Atom::Constant(Term::NIL));
        for element in elements {
            let a = self.scoped(|this| this.register(element, normal));
            self.out.emit(Instruction::Build2 { to: reversed, a, b: reversed, header: Header::CONS });
        }
        self.call_native(Service::Reverse, &[Operand::Atom(Atom::Reg(reversed))], Destination::Reg(reversed));
        Atom::Reg(reversed)
    }

    /// An operator on evaluated operands, which builds its term where it does not compute.
    pub(super) fn operation(&mut self, operator: Symbol, operands: &[Atom], to: Reg) -> Atom {
        match (Operation::OPERATORS.iter().find(|row| row.1 == operator), operands) {
            (Some(&(operation, _)), &[a, b]) => self.arithmetic(operation, a, b, to),
            _ => {
                let instruction = self.operate(operator, operands, to, false);
                self.result(instruction, to)
            }
        }
    }

    pub(super) fn operate(&mut self, operator: Symbol, operands: &[Atom], to: Reg, or_absent: bool) -> Instruction {
        let a = self.out.in_register(operands[0]);
        let b = operands.get(1).map_or(a, |&b| self.out.in_register(b));
        Instruction::Operate { unary: operands.len() == 1, to, a, b, operator, or_absent }
    }

    pub(super) fn arithmetic(&mut self, operation: Operation, a: Atom, b: Atom, to: Reg) -> Atom {
        let a = self.out.in_register(a);
        let instruction = match b {
            Atom::Constant(term) if term.as_small().is_some() => {
                Instruction::ArithmeticImmediate { operation, to, a, term }
            }
            _ => Instruction::Arithmetic { operation, to, a, b: self.out.in_register(b) },
        };
        self.result(instruction, to)
    }
}

fn constants(atoms: &[Atom]) -> Option<Vec<Term>> {
    atoms.iter().map(|atom| if let Atom::Constant(term) = atom { Some(*term) } else { None }).collect()
}

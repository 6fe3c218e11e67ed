//! Instructions as they are laid down: labels, places in the source, and registers, which are handed out like a stack.

use crate::compile::code::{Address, Code, Failure, Instruction, NO_TARGET, Reg, Site, Target};
use crate::fault::{Fault, Outcome};
use crate::syntax::Span;
use crate::term::Term;

/// A value that takes no more work to get.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Atom {
    Constant(Term),
    Reg(Reg),
}

/// Where a value is to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// Written last, so it need not be reserved until then.
    Reg(Reg),
    Return,
    Nowhere,
}

pub struct Assembler {
    pub code: Code,
    /// Where the next instruction comes from.
    pub site: Site,
    /// The first free register.
    pub top: u32,
    /// Where each label stands. Label 0 is `NO_TARGET`.
    labels: Vec<usize>,
    /// The position of the label placed last.
    joined: usize,
    /// Failures, kept out of the way until the end.
    failures: Vec<(Target, Instruction, Site)>,
    collect_always: bool,
}

impl Assembler {
    pub fn new(span: Span, collect_always: bool) -> Self {
        let (code, site) = (Code::default(), Site { span, rule: None });
        Self { code, site, top: 1, labels: vec![0], joined: 0, failures: Vec::new(), collect_always }
    }

    /// The register that would be handed out next.
    pub fn free(&self) -> Reg {
        self.top as Reg
    }

    pub fn finish(mut self) -> Outcome<Code> {
        for (label, failure, site) in std::mem::take(&mut self.failures) {
            self.site = site;
            self.place(label);
            self.emit(failure);
        }
        // A call writes the first registers of its callee's frame.
        self.code.registers += 4;
        if self.code.registers > u32::from(Reg::MAX) {
            return Err(Fault::mistake("this function holds more than 65,000 values at once; split it"));
        }
        for (index, instruction) in self.code.instructions.iter_mut().enumerate() {
            for target in instruction.targets_mut().into_iter().flatten().filter(|target| **target != NO_TARGET) {
                *target = self.labels[*target as usize] as Target - index as Target;
            }
        }
        Ok(self.code)
    }

    pub fn emit(&mut self, instruction: Instruction) {
        let collect = (self.collect_always && instruction.allocates()).then_some(Instruction::Collect);
        for instruction in std::iter::once(instruction).chain(collect) {
            self.code.instructions.push(instruction);
            self.code.sites.push(self.site);
        }
    }

    pub fn at(&mut self, span: Span) {
        self.site.span = span;
    }

    pub fn label(&mut self) -> Target {
        self.labels.push(0);
        self.labels.len() as Target - 1
    }

    pub fn place(&mut self, label: Target) {
        let end = self.code.instructions.len();
        if self.joined < end
            && matches!(self.code.instructions[end - 1], Instruction::Jump { target } if target == label)
        {
            self.code.instructions.pop();
            self.code.sites.pop();
        }
        self.joined = self.code.instructions.len();
        self.labels[label as usize] = self.joined;
    }

    /// Jumps, unless control cannot be here.
    pub fn jump(&mut self, target: Target) {
        use Instruction::{Jump, Loop, Return, ReturnImmediate, TailCall, TailCallValue};
        let ended = matches!(
            self.code.instructions.last(),
            Some(
                Jump { .. }
                    | Loop { .. }
                    | Return { .. }
                    | ReturnImmediate { .. }
                    | TailCall { .. }
                    | TailCallValue { .. }
            )
        );
        if !ended || self.joined == self.code.instructions.len() {
            self.emit(Jump { target });
        }
    }

    /// A label that leads to this error.
    pub fn failure(&mut self, failure: Failure, from: Reg) -> Target {
        self.out_of_the_way(Instruction::Fail { failure, from })
    }

    /// A label that leads to an instruction from which control does not go on.
    pub fn out_of_the_way(&mut self, instruction: Instruction) -> Target {
        let label = self.label();
        self.failures.push((label, instruction, self.site));
        label
    }

    /// The first of `count` new registers. Their numbers may wrap; `finish` then refuses the code.
    pub fn reserve(&mut self, count: usize) -> Reg {
        let first = self.top;
        self.top += count as u32;
        self.code.registers = self.code.registers.max(self.top);
        first as Reg
    }

    pub fn fresh(&mut self) -> Reg {
        self.reserve(1)
    }

    pub fn load(&mut self, atom: Atom, to: Reg) {
        self.code.registers = self.code.registers.max(u32::from(to) + 1);
        match atom {
            Atom::Reg(from) if from == to => {}
            Atom::Reg(from) => self.emit(Instruction::Move { to, from }),
            Atom::Constant(term) if term.is_node() => {
                self.code.constants.push(term);
                self.emit(Instruction::Constant { to, cell: Address(self.code.constants.len() - 1) });
            }
            Atom::Constant(term) => self.emit(Instruction::Immediate { to, term }),
        }
    }

    /// Like `load`, but a value just computed into a free register is computed into `to` instead.
    pub fn transfer(&mut self, atom: Atom, to: Reg) {
        let straight = self.joined < self.code.instructions.len();
        if let Atom::Reg(from) = atom
            && straight
            && u32::from(from) >= self.top
            && let Some(result) = self.code.instructions.last_mut().and_then(Instruction::result_mut)
            && *result == from
        {
            *result = to;
        } else {
            self.load(atom, to);
        }
    }

    pub fn in_register(&mut self, atom: Atom) -> Reg {
        match atom {
            Atom::Reg(reg) => reg,
            Atom::Constant(_) => self.copy(atom),
        }
    }

    pub fn copy(&mut self, atom: Atom) -> Reg {
        let reg = self.fresh();
        self.load(atom, reg);
        reg
    }

    pub fn deliver(&mut self, atom: Atom, destination: Destination) {
        match (destination, atom) {
            (Destination::Nowhere, _) => {}
            (Destination::Reg(to), _) => self.load(atom, to),
            (Destination::Return, Atom::Constant(term)) if !term.is_node() => {
                self.emit(Instruction::ReturnImmediate { term })
            }
            (Destination::Return, _) => {
                let (top, from) = (self.top, self.in_register(atom));
                self.top = top;
                self.emit(Instruction::Return { from });
            }
        }
    }
}

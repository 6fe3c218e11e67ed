//! One entry of a function to instructions.
//!
//! Registers are handed out like a stack. A parameter called `normal` asks for the normal form of a value, which
//! happens only in the entries that serve `normalize`.

mod call;
mod control;
mod following;
mod inlining;
mod matching;
mod modulo;
mod observing;
mod sharing;
mod sketch;
mod system;
mod test;
mod value;

pub use observing::{Description, Hooks, Watch};

use super::Linker;
use super::code::{Address, Code, Failure, Instruction, NO_TARGET, Reg, Selector, Site, Target};
use super::expr::{Body, Definition, Local, System};
use crate::fault::{Fault, Outcome};
use crate::syntax::Span;
use crate::term::Term;
use rustc_hash::FxHashMap;

/// The child of a closure that holds its first captured value.
pub const FIRST_CAPTURE: usize = 3;

/// A value that takes no more work to get.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Atom {
    Constant(Term),
    Reg(Reg),
}

/// Where a value is to go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    /// Written last, so it need not be reserved until then.
    Reg(Reg),
    Return,
    Nowhere,
}

#[derive(Clone, Copy)]
struct Slot {
    reg: Reg,
    /// Whether it is known to hold a normal form.
    normal: bool,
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

struct Lowerer<'a> {
    linker: &'a mut dyn Linker,
    definition: &'a Definition,
    pool: &'a [Term],
    prototype: Term,
    /// The system whose symbols are normalised as soon as they are applied.
    normalizing: Option<&'a System>,
    collect_always: bool,
    code: Code,
    site: Site,
    /// Where each label stands. Label 0 is `NO_TARGET`.
    labels: Vec<usize>,
    /// The position of the label placed last.
    joined: usize,
    /// Failures, kept out of the way until the end.
    failures: Vec<(Target, Instruction, Site)>,
    top: u32,
    slots: FxHashMap<Local, Slot>,
    loops: Vec<Loop>,
    cleanups: Vec<Cleanup>,
    /// Where `return` leaves its value and goes on, if it does not end the routine.
    rule_exit: Option<(Reg, Target)>,
    /// The applications computed already; see `sharing`.
    computed: Vec<(Term, Reg)>,
    /// The size of the rules taken in so far; see `inlining`.
    inlined: usize,
    selector: Selector,
    hooks: Hooks,
    /// The expression whose place in the whole term is known; see `following`.
    focus: following::Focus,
}

pub struct Request<'a> {
    pub definition: &'a Definition,
    pub pool: &'a [Term],
    pub prototype: Term,
    pub selector: Selector,
    /// Whether to collect after every instruction that may allocate.
    pub collect_always: bool,
    pub hooks: Hooks,
}

/// The function must accept the selector.
pub fn lower(linker: &mut dyn Linker, request: Request) -> Outcome<Code> {
    let Request { definition, pool, prototype, selector, collect_always, hooks } = request;
    let mut lowerer = Lowerer {
        linker,
        definition,
        pool,
        prototype,
        normalizing: None,
        collect_always,
        code: Code::default(),
        site: Site { span: definition.span, rule: None },
        labels: vec![0],
        joined: 0,
        failures: Vec::new(),
        top: 1,
        slots: FxHashMap::default(),
        loops: Vec::new(),
        cleanups: Vec::new(),
        rule_exit: None,
        computed: Vec::new(),
        inlined: 0,
        selector,
        hooks,
        focus: following::Focus::default(),
    };
    lowerer.entry(selector);
    lowerer.finish()
}

impl Lowerer<'_> {
    fn entry(&mut self, selector: Selector) {
        match &self.definition.body {
            Body::Procedure { arity, body } => {
                let empty = self.definition.locals.iter().filter(|variable| variable.starts_empty).count();
                for local in 0..arity + empty {
                    let reg = self.fresh();
                    self.slots.insert(local as Local, Slot { reg, normal: false });
                    if local >= *arity {
                        self.emit(Instruction::Immediate { to: reg, term: Term::ABSENT });
                    }
                }
                self.put(body, Destination::Return, false);
            }
            // No tail call here, so that every error has a place in the file.
            Body::Statement(body) => {
                let value = self.atom(body, false);
                self.deliver(value, Destination::Return);
            }
            Body::System(system) => self.system_entry(system, selector),
            Body::Primitive(id) => {
                let count = selector.as_call().unwrap_or(0);
                let first = self.reserve(count);
                let to = self.fresh();
                self.emit(Instruction::Primitive { to, first, count: count as u16, id: *id });
                self.emit(Instruction::Return { from: to });
            }
            Body::Custom => self.custom_entry(selector),
        }
    }

    fn finish(mut self) -> Outcome<Code> {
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

    fn emit(&mut self, instruction: Instruction) {
        let collect = (self.collect_always && instruction.allocates()).then_some(Instruction::Collect);
        for instruction in std::iter::once(instruction).chain(collect) {
            self.code.instructions.push(instruction);
            self.code.sites.push(self.site);
        }
    }

    fn at(&mut self, span: Span) {
        self.site.span = span;
    }

    fn label(&mut self) -> Target {
        self.labels.push(0);
        self.labels.len() as Target - 1
    }

    fn place(&mut self, label: Target) {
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
    fn jump(&mut self, target: Target) {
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
    fn failure(&mut self, failure: Failure, from: Reg) -> Target {
        let label = self.label();
        self.failures.push((label, Instruction::Fail { failure, from }, self.site));
        label
    }

    /// The first of `count` new registers. Their numbers may wrap; `finish` then refuses the code.
    fn reserve(&mut self, count: usize) -> Reg {
        let first = self.top;
        self.top += count as u32;
        self.code.registers = self.code.registers.max(self.top);
        first as Reg
    }

    fn fresh(&mut self) -> Reg {
        self.reserve(1)
    }

    /// Runs `inside`, and frees the registers that it took.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (top, computed) = (self.top, self.computed.len());
        let result = inside(self);
        self.top = top;
        self.computed.truncate(computed);
        result
    }

    fn load(&mut self, atom: Atom, to: Reg) {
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
    fn transfer(&mut self, atom: Atom, to: Reg) {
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

    fn in_register(&mut self, atom: Atom) -> Reg {
        match atom {
            Atom::Reg(reg) => reg,
            Atom::Constant(_) => self.copy(atom),
        }
    }

    fn copy(&mut self, atom: Atom) -> Reg {
        let reg = self.fresh();
        self.load(atom, reg);
        reg
    }

    fn deliver(&mut self, atom: Atom, destination: Destination) {
        match (destination, atom) {
            (Destination::Nowhere, _) => {}
            (Destination::Reg(to), _) => self.load(atom, to),
            (Destination::Return, Atom::Constant(term)) if !term.is_node() => {
                self.emit(Instruction::ReturnImmediate { term })
            }
            (Destination::Return, _) => {
                let from = self.scoped(|this| this.in_register(atom));
                self.emit(Instruction::Return { from });
            }
        }
    }

    /// The function that is running.
    fn itself(&self) -> Atom {
        if self.definition.captures.is_empty() { Atom::Constant(self.prototype) } else { Atom::Reg(0) }
    }
}

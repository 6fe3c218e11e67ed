//! One entry of a function to instructions.
//!
//! A parameter called `normal` asks for the normal form of a value, which happens only in the entries that serve
//! `normalize`.

mod assembler;
mod call;
mod control;
mod following;
mod inlining;
mod matching;
mod modulo;
mod observing;
mod record;
mod sharing;
mod sketch;
mod system;
mod test;
mod value;

pub use observing::{Description, Hooks, Watch};

use super::Linker;
use super::code::{Code, Instruction, Reg, Selector};
use super::expr::{Body, Definition, Local, System};
use crate::fault::Outcome;
use crate::term::Term;
use assembler::{Assembler, Atom, Destination};
use rustc_hash::FxHashMap;

/// The child of a closure that holds its first captured value.
pub const FIRST_CAPTURE: usize = 3;

#[derive(Clone, Copy)]
struct Slot {
    reg: Reg,
    /// Whether it is known to hold a normal form.
    normal: bool,
}

/// What holds in an entry that serves `normalize`.
#[derive(Default)]
struct Normalizing<'a> {
    /// The system whose symbols are normalised as soon as they are applied. Other entries have none.
    system: Option<&'a System>,
    /// The applications computed already; see `sharing`.
    computed: Vec<(Term, Reg)>,
    /// The size of the rules taken in so far; see `inlining`.
    inlined: usize,
}

struct Lowerer<'a> {
    linker: &'a mut dyn Linker,
    request: Request<'a>,
    out: Assembler,
    slots: FxHashMap<Local, Slot>,
    around: control::Surroundings,
    normalizing: Normalizing<'a>,
    /// The expression whose place in the whole term is known; see `following`.
    focus: following::Focus,
}

#[derive(Clone, Copy)]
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
    let out = Assembler::new(request.definition.span, request.collect_always);
    let (slots, around, normalizing, focus) = Default::default();
    let mut lowerer = Lowerer { linker, request, out, slots, around, normalizing, focus };
    lowerer.entry(request.selector);
    lowerer.out.finish()
}

impl Lowerer<'_> {
    fn entry(&mut self, selector: Selector) {
        match &self.request.definition.body {
            Body::Procedure { arity, body } => {
                let empty = self.request.definition.locals.iter().filter(|variable| variable.starts_empty).count();
                for local in 0..arity + empty {
                    let reg = self.out.fresh();
                    self.slots.insert(local as Local, Slot { reg, normal: false });
                    if local >= *arity {
                        self.out.emit(Instruction::Immediate { to: reg, term: Term::ABSENT });
                    }
                }
                self.put(body, Destination::Return, false);
            }
            // No tail call here, so that every error has a place in the file.
            Body::Statement(body) => {
                let value = self.atom(body, false);
                self.out.deliver(value, Destination::Return);
            }
            Body::System(system) => self.system_entry(system, selector),
            Body::Primitive(id) => {
                let count = selector.as_call().unwrap_or(0);
                let first = self.out.reserve(count);
                let to = self.out.fresh();
                self.out.emit(Instruction::Primitive { to, first, count: count as u16, id: *id });
                self.out.emit(Instruction::Return { from: to });
            }
            Body::Custom => self.custom_entry(selector),
        }
    }

    /// Runs `inside`, and frees the registers that it took.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (top, computed) = (self.out.top, self.normalizing.computed.len());
        let result = inside(self);
        self.out.top = top;
        self.normalizing.computed.truncate(computed);
        result
    }

    /// The function that is running.
    fn itself(&self) -> Atom {
        if self.request.definition.captures.is_empty() { Atom::Constant(self.request.prototype) } else { Atom::Reg(0) }
    }
}

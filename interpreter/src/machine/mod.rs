//! The machine that runs compiled code.
//!
//! `execute` is the loop for the common instructions. It hands everything else to `drive`, which also polls: that is
//! where limits are checked and garbage is collected. Calls use the machine's own stacks, never the processor's.

mod console;
mod drive;
mod execute;
mod fields;
mod function;
mod host;
mod limits;
#[cfg_attr(not(feature = "native"), path = "no_native.rs")]
mod native;
pub mod observe;
mod perform;
mod primitive;
mod report;
mod stack;

pub use crate::signal::Signal;
pub use host::Host;
pub use limits::{GRACE_TIME, Limits};
pub use observe::{Observer, Selection};
pub use primitive::Primitive;
pub use stack::Catches;

use crate::compile::code::Service;
use crate::compile::program::Program;
use crate::term::{Draft, Store, Term};
use rustc_hash::FxHashMap;

/// When routines are translated to machine code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Policy {
    Never,
    #[default]
    WhenHot,
    /// For tests.
    AtOnce,
}

#[repr(C)]
pub struct Machine {
    pub store: Store,
    /// The steps left before the next poll.
    fuel: i32,
    /// How many assignments to top-level names, and calls of primitives that have effects, there have been.
    pub effects: u64,
    stack: stack::Stack,
    pub native: native::Tier,
    guesses: fields::Guesses,
    /// By `GlobalId`. A name with no value yet holds `ABSENT`.
    globals: Vec<Term>,
    /// The results that `ndcs` and its kin are gathering.
    pub choices: Vec<Term>,
    /// Terms that the caller of the machine wants kept.
    pub roots: Vec<Term>,
    pub draft: Draft,
    pub program: Program,
    pub host: Host,
    pub signal: Signal,
    pub budget: limits::Budget,
    /// Whether new code collects after every allocation, to test the collector.
    pub collect_always: bool,
    primitives: Vec<&'static Primitive>,
    primitive_ids: FxHashMap<&'static str, u32>,
    /// The function for each primitive, or `ABSENT` until one is needed.
    primitive_values: Vec<Term>,
    /// The primitive that gives each.
    services: FxHashMap<Service, u32>,
    /// The prototype of the functions that `rules::custom` makes, or `ABSENT` until one is needed.
    custom: Term,
    /// The instructions that were under way at the last fault, innermost first.
    trace: Vec<usize>,
    pub observer: Observer,
}

impl Machine {
    pub fn new(modules: &[&'static [Primitive]]) -> Self {
        let primitives: Vec<&Primitive> = modules.iter().copied().flatten().collect();
        let primitive_ids: FxHashMap<&str, u32> = primitives.iter().map(|primitive| primitive.name).zip(0..).collect();
        Self {
            store: Store::default(),
            fuel: 0,
            effects: 0,
            stack: stack::Stack::default(),
            native: native::Tier::default(),
            guesses: fields::Guesses::default(),
            globals: Vec::new(),
            choices: Vec::new(),
            roots: Vec::new(),
            draft: Draft::default(),
            program: Program::default(),
            host: Host::default(),
            signal: Signal::default(),
            budget: limits::Budget::default(),
            collect_always: false,
            primitive_values: vec![Term::ABSENT; primitives.len()],
            services: primitives.iter().zip(0..).filter_map(|(primitive, id)| Some((primitive.service?, id))).collect(),
            primitives,
            primitive_ids,
            custom: Term::ABSENT,
            trace: Vec::new(),
            observer: Observer::default(),
        }
    }

    pub fn global(&self, global: u32) -> Option<Term> {
        self.globals.get(global as usize).copied().filter(|&value| value != Term::ABSENT)
    }

    pub fn collect(&mut self) {
        self.stack.forget_dead_registers();
        let Self { store, stack, globals, choices, roots, primitive_values, custom, observer, .. } = self;
        let mut followed: Vec<Term> = observer.places.terms().map(|term| *term).collect();
        store.collect(&mut [
            &mut stack.values,
            globals,
            choices,
            roots,
            primitive_values,
            std::slice::from_mut(custom),
            &mut followed,
        ]);
        observer.places.terms().zip(followed).for_each(|(term, moved)| *term = moved);
    }
}

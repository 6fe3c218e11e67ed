//! The one intermediate form. The machine runs it as bytecode, and the native tier translates it.
//!
//! A routine works on a frame of registers. Register 0 holds the function, if it was called as a value, and the
//! arguments follow. A callee's frame starts at the caller's register `base`, and leaves its result there; all the
//! registers above `base` are lost. Every register holds a term at all times, so a collection may come between any two
//! instructions. A call and a `Loop` are one step each.

mod flow;
mod instruction;
mod operand;
mod service;
pub mod verify;

pub use flow::*;
pub use instruction::Instruction;
pub use operand::*;
pub use service::Service;

use crate::syntax::Span;
use crate::term::{Symbol, Term};

pub const CASE_MULTIPLIER: u32 = 0x9E37_79B1;

/// The first slot to try for a key in the table of a `Switch`.
#[inline(always)]
pub fn case_slot(key: u32, bits: u8) -> usize {
    (key.wrapping_mul(CASE_MULTIPLIER) >> (32 - bits)) as usize
}

/// Where an instruction comes from.
#[derive(Clone, Copy)]
pub struct Site {
    pub span: Span,
    /// The label of the rule that it belongs to, if that is a symbol.
    pub rule: Option<Symbol>,
}

#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub sites: Vec<Site>,
    pub constants: Vec<Term>,
    pub registers: u32,
    /// The instructions that run only when no rule applies to a symbol that has some.
    pub rare: Vec<std::ops::Range<usize>>,
}

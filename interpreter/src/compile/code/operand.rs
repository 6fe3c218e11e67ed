//! What instructions name: registers, places in code, entries of functions, operations and failures.

use crate::term::{Symbol, sym};

pub type Reg = u16;
/// A distance in instructions from the one that holds it. While lowering, the number of a label.
pub type Target = i32;
/// As the target for a condition that is neither `true` nor `false`: that is an error.
pub const NO_TARGET: Target = 0;

/// The place of a routine or a constant, which only the machine can follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address(pub usize);

/// Which entry of a function is meant. `rules.apl` knows these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selector(pub u32);

impl Selector {
    /// The result of the first rule that applies to the argument, or `ABSENT`.
    pub const STEP: Selector = Selector(0);
    /// Yields the result of every rule that applies.
    pub const CHOICES: Selector = Selector(1);
    /// Yields `(label, result)` for every rule that applies.
    pub const RESULTS: Selector = Selector(2);
    /// The normal form of a term whose parts are normal.
    pub const REDUCE: Selector = Selector(3);
    /// `STEP` of a system with laws, for its own next step: a long sum in the result stays a search tree.
    pub const INNER_STEP: Selector = Selector(4);
    const FIRST_CALL: u32 = 5;
    const FUNCTOR: u32 = 1 << 31;

    pub const fn call(arity: usize) -> Selector {
        Selector(Self::FIRST_CALL + arity as u32)
    }

    /// The normal form of the symbol or functor with this key, applied to normal arguments.
    pub const fn functor(key: u32) -> Selector {
        Selector(Self::FUNCTOR | key >> 1)
    }

    pub fn as_call(self) -> Option<usize> {
        (Self::FIRST_CALL..Self::FUNCTOR).contains(&self.0).then(|| (self.0 - Self::FIRST_CALL) as usize)
    }

    pub fn as_functor(self) -> Option<u32> {
        (self.0 >= Self::FUNCTOR).then_some(self.0 << 1)
    }
}

/// An operation with a fast path for two small integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Remainder,
    Quotient,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

impl Operation {
    /// Those that are operators. Primitives declare the others.
    pub const OPERATORS: [(Operation, Symbol); 4] = [
        (Self::Add, sym::PLUS),
        (Self::Subtract, sym::MINUS),
        (Self::Multiply, sym::TIMES),
        (Self::Remainder, sym::REMAINDER),
    ];
}

/// A set of outcomes of a comparison: 1 for less, 2 for equal, 4 for greater.
pub type Outcomes = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NoRule,
    NoArm,
    NoMatch,
    NotSequence,
    NotBoolean,
}

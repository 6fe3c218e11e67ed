//! What an instruction reads and writes, and where control may go after it.

use super::{Address, Instruction, NO_TARGET, Reg, Selector};
use std::ops::Range;

/// What a routine takes from its caller.
#[derive(Clone, Copy)]
pub struct Takes {
    /// The most arguments that it reads.
    pub arity: u16,
    /// Whether it needs its function in register 0.
    pub function: bool,
}

/// Registers, which may lie past the last that code can name.
pub type Row = Range<usize>;

pub struct Access {
    pub reads: [Row; 5],
    /// What it has written if it goes on to the next instruction. A call also spoils every register after that.
    pub writes: Row,
}

impl Selector {
    /// The most arguments that a call through a value passes.
    pub fn arity(self) -> u16 {
        self.as_call().unwrap_or(2) as u16
    }
}

impl Instruction {
    pub fn access(self, takes: impl Fn(Address) -> Takes) -> Access {
        use Instruction::*;
        let row = |first: Reg, count: u16| usize::from(first)..usize::from(first) + usize::from(count);
        let one = |reg: Reg| row(reg, 1);
        let later = |base: Reg, skipped: usize, arity: u16| {
            usize::from(base) + 1 + skipped..usize::from(base) + 1 + skipped.max(arity.into())
        };
        let access = |reads: &[Row], writes: Row| Access {
            reads: std::array::from_fn(|index| reads.get(index).cloned().unwrap_or_default()),
            writes,
        };
        match self {
            Immediate { to, .. } | Constant { to, .. } | Global { to, .. } => access(&[], one(to)),
            Move { to, from } | Child { to, from, .. } | Field { to, from, .. } => access(&[one(from)], one(to)),
            Match1 { to, from, .. } | NextChoice { to, mark: from, .. } => access(&[one(from)], one(to)),
            ArithmeticImmediate { to, a, .. } | Build1 { to, a, .. } => access(&[one(a)], one(to)),
            Arithmetic { to, a, b, .. } | Operate { to, a, b, .. } | Build2 { to, a, b, .. } => {
                access(&[one(a), one(b)], one(to))
            }
            Match2 { from, to, .. } => access(&[one(from)], row(to, 2)),
            Match { from, to, count, .. } | Unpack { from, to, count } => access(&[one(from)], row(to, count)),
            MatchHead { from, to, count, .. } => access(&[one(from)], usize::from(to)..row(to, count).end + 1),
            SetGlobal { from, .. } | Assigned { from, .. } | Switch { from, .. } | Branch { from, .. } => {
                access(&[one(from)], 0..0)
            }
            Return { from } | Yield { from } | Reraise { from } | Fail { from, .. } => access(&[one(from)], 0..0),
            JumpImmediate { a, .. } | JumpMasked { a, .. } | CompareImmediate { a, .. } => access(&[one(a)], 0..0),
            JumpSame { a, b, .. } | Compare { a, b, .. } => access(&[one(a), one(b)], 0..0),
            Build { to, first, count, .. }
            | Compose { to, first, count, .. }
            | Closure { to, first, count }
            | Primitive { to, first, count, .. } => access(&[row(first, count)], one(to)),
            Shift { to, first, count } => access(&[row(first, count)], row(to, count)),
            Call { base, a, b, routine } => {
                let Takes { arity, function } = takes(routine);
                access(&[one(a), one(b), later(base, 2, arity), row(base, function.into())], one(base))
            }
            CallValue { base, a, b, callee, selector } => {
                access(&[one(a), one(b), one(callee), later(base, 2, selector.arity())], one(base))
            }
            TailCall { a, b, c, routine } => access(&[one(a), one(b), one(c), later(0, 3, takes(routine).arity)], 0..0),
            TailCallValue { a, b, c, callee, selector } => {
                access(&[one(a), one(b), one(c), one(callee), later(0, 3, selector.arity())], 0..0)
            }
            Case { .. } | Jump { .. } | Loop { .. } | ReturnImmediate { .. } | Try { .. } | EndTry => access(&[], 0..0),
            Collect | Compile { .. } | Native { .. } | Halt { .. } => access(&[], 0..0),
        }
    }

    #[cfg(feature = "native")]
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call { .. } | Self::CallValue { .. })
    }

    /// Whether it ends its routine with a value.
    pub fn returns(self) -> bool {
        use Instruction::*;
        matches!(self, TailCall { .. } | TailCallValue { .. } | Return { .. } | ReturnImmediate { .. })
    }

    pub fn goes_on(self) -> bool {
        use Instruction::*;
        let jumps = matches!(self, Jump { .. } | Loop { .. } | Native { .. } | Switch { .. } | Case { .. });
        !(jumps || self.returns() || matches!(self, Fail { .. } | Reraise { .. }))
    }

    /// Where it may jump if it stands at `index`, leaving aside the cases of a `Switch`.
    pub fn targets(mut self, index: usize) -> impl Iterator<Item = usize> {
        // An empty loop jumps to itself.
        let is_loop = matches!(self, Self::Loop { .. });
        let distances = self.targets_mut().map(|target| target.copied()).into_iter().flatten();
        distances
            .filter(move |&target| target != NO_TARGET || is_loop)
            .map(move |target| index.wrapping_add_signed(target as isize))
    }
}

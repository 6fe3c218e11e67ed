//! The instructions.

use super::{Address, Failure, Operation, Outcomes, Reg, Selector, Target};
use crate::term::{Header, Symbol, Term};

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Instruction {
    Move {
        to: Reg,
        from: Reg,
    },
    Immediate {
        to: Reg,
        term: Term,
    },
    /// While lowering, `cell` is an index into the routine's constants.
    Constant {
        to: Reg,
        cell: Address,
    },
    Global {
        to: Reg,
        global: u32,
    },
    SetGlobal {
        from: Reg,
        global: u32,
    },
    /// Fails if a `loc` variable has no value yet.
    Assigned {
        from: Reg,
        name: Symbol,
    },
    Child {
        to: Reg,
        from: Reg,
        index: u32,
    },
    /// `from#name`. The machine fills in which of its guesses at the place of a field this one uses.
    Field {
        to: Reg,
        from: Reg,
        guess: u16,
        name: Symbol,
    },

    /// If the key of `from` is `key`, loads its children from `to` on.
    Match1 {
        from: Reg,
        to: Reg,
        key: u32,
        otherwise: Target,
    },
    Match2 {
        from: Reg,
        to: Reg,
        key: u32,
        otherwise: Target,
    },
    Match {
        from: Reg,
        to: Reg,
        count: u16,
        key: u32,
        otherwise: Target,
    },
    /// If `from` is an application of `count` arguments, loads its head and arguments from `to` on.
    MatchHead {
        from: Reg,
        to: Reg,
        count: u16,
        otherwise: Target,
    },
    /// Jumps by the key of `from`. An open-addressed table of `1 << bits` `Case`s follows; see `case_slot`.
    Switch {
        bits: u8,
        from: Reg,
        otherwise: Target,
    },
    /// An empty one has no target.
    Case {
        key: u32,
        target: Target,
    },
    Unpack {
        from: Reg,
        to: Reg,
        count: u16,
    },

    Jump {
        target: Target,
    },
    /// The machine fills in the routine that it belongs to.
    Loop {
        target: Target,
        routine: Address,
    },
    /// Jumps if the equality's truth is `when`.
    JumpSame {
        when: bool,
        a: Reg,
        b: Reg,
        target: Target,
    },
    JumpImmediate {
        when: bool,
        a: Reg,
        term: Term,
        target: Target,
    },
    /// The same for `math::bit_and(a, mask) == term`.
    JumpMasked {
        when: bool,
        a: Reg,
        mask: Term,
        term: Term,
        target: Target,
    },
    /// Jumps if `from` is `when`, and to `other` if it is no truth value.
    Branch {
        when: bool,
        from: Reg,
        target: Target,
        other: Target,
    },
    /// Jumps if the comparison has one of these outcomes, and to `other` unless both are numbers.
    Compare {
        outcomes: Outcomes,
        a: Reg,
        b: Reg,
        target: Target,
        other: Target,
    },
    CompareImmediate {
        outcomes: Outcomes,
        a: Reg,
        term: Term,
        target: Target,
        other: Target,
    },

    Arithmetic {
        operation: Operation,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    ArithmeticImmediate {
        operation: Operation,
        to: Reg,
        a: Reg,
        term: Term,
    },
    /// Computes an operator on `a`, and `b` unless `unary`. If it does not compute, gives the term, or `ABSENT`.
    Operate {
        unary: bool,
        to: Reg,
        a: Reg,
        b: Reg,
        operator: Symbol,
        or_absent: bool,
    },

    Build1 {
        to: Reg,
        a: Reg,
        header: Header,
    },
    Build2 {
        to: Reg,
        a: Reg,
        b: Reg,
        header: Header,
    },
    Build {
        to: Reg,
        first: Reg,
        count: u16,
        header: Header,
    },
    /// A map, a set or a quoted call.
    Compose {
        to: Reg,
        first: Reg,
        count: u16,
        head: Symbol,
    },
    /// `first` holds a prototype, and the captured values follow.
    Closure {
        to: Reg,
        first: Reg,
        count: u16,
    },

    /// `a` and `b` are the first two arguments. The others are in place.
    Call {
        base: Reg,
        a: Reg,
        b: Reg,
        routine: Address,
    },
    CallValue {
        base: Reg,
        a: Reg,
        b: Reg,
        callee: Reg,
        selector: Selector,
    },
    /// `a`, `b` and `c` are the first three arguments. `Shift` has put the others in place.
    TailCall {
        a: Reg,
        b: Reg,
        c: Reg,
        routine: Address,
    },
    TailCallValue {
        a: Reg,
        b: Reg,
        c: Reg,
        callee: Reg,
        selector: Selector,
    },
    /// Copies registers down to `to`.
    Shift {
        to: Reg,
        first: Reg,
        count: u16,
    },
    Primitive {
        to: Reg,
        first: Reg,
        count: u16,
        id: u32,
    },
    Return {
        from: Reg,
    },
    ReturnImmediate {
        term: Term,
    },

    /// Pushes on the machine's stack of choices.
    Yield {
        from: Reg,
    },
    /// Pops a choice, or jumps if the stack is no higher than `mark`.
    NextChoice {
        to: Reg,
        mark: Reg,
        done: Target,
    },
    /// Until `EndTry`, a raised term goes to `to`, and control to `handler`.
    Try {
        to: Reg,
        handler: Target,
    },
    EndTry,
    /// Raises again what no arm caught.
    Reraise {
        from: Reg,
    },
    Fail {
        failure: Failure,
        from: Reg,
    },

    /// Collects. Only code compiled to test the collector has it.
    Collect,
    /// The body of a routine that has not been lowered yet.
    Compile {
        routine: Address,
    },
    /// Stands for a whole routine that has native code, or for a `Loop` back to the instruction `entry`.
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    Native {
        entry: u32,
        routine: Address,
    },
    /// Ends the run with the value in register `base`. It follows the outermost call.
    Halt {
        base: Reg,
    },
}

const _: () = assert!(size_of::<Instruction>() == 16);

impl Instruction {
    pub fn targets_mut(&mut self) -> [Option<&mut Target>; 2] {
        use Instruction::*;
        match self {
            Match1 { otherwise: target, .. }
            | Match2 { otherwise: target, .. }
            | Match { otherwise: target, .. }
            | MatchHead { otherwise: target, .. }
            | Switch { otherwise: target, .. }
            | Case { target, .. }
            | Jump { target }
            | Loop { target, .. }
            | JumpSame { target, .. }
            | JumpImmediate { target, .. }
            | JumpMasked { target, .. }
            | NextChoice { done: target, .. }
            | Try { handler: target, .. } => [Some(target), None],
            Branch { target, other, .. } | Compare { target, other, .. } | CompareImmediate { target, other, .. } => {
                [Some(target), Some(other)]
            }
            _ => [None, None],
        }
    }

    /// The register that it writes, if that is all that it does to the frame.
    pub fn result_mut(&mut self) -> Option<&mut Reg> {
        use Instruction::*;
        match self {
            Move { to, .. }
            | Immediate { to, .. }
            | Constant { to, .. }
            | Global { to, .. }
            | Child { to, .. }
            | Field { to, .. }
            | Arithmetic { to, .. }
            | ArithmeticImmediate { to, .. }
            | Operate { to, .. }
            | Build1 { to, .. }
            | Build2 { to, .. }
            | Build { to, .. }
            | Compose { to, .. }
            | Closure { to, .. }
            | Primitive { to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn allocates(mut self) -> bool {
        use Instruction::*;
        let copies = matches!(
            self,
            Move { .. } | Immediate { .. } | Constant { .. } | Global { .. } | Child { .. } | Field { .. }
        );
        self.result_mut().is_some() && !copies
    }
}

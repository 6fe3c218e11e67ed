//! Which registers hold a value that is still needed, before each instruction.

use crate::compile::code::{Instruction, NO_TARGET, Reg, Selector};

/// A set of registers. A routine with more stays bytecode.
pub type Registers = u128;

pub fn one(reg: Reg) -> Registers {
    1 << reg
}

pub fn row(first: Reg, count: u16) -> Registers {
    ((1 << count) - 1) << first
}

pub fn members(mut set: Registers) -> impl Iterator<Item = Reg> {
    std::iter::from_fn(move || {
        let reg = (set != 0).then(|| set.trailing_zeros() as Reg)?;
        set &= set - 1;
        Some(reg)
    })
}

/// How many arguments a call passes.
pub fn arity(instruction: Instruction) -> u16 {
    let by_selector = |selector: Selector| selector.as_call().unwrap_or(2) as u16;
    match instruction {
        // SAFETY: the code that holds the instruction keeps its callees alive.
        Instruction::Call { routine, .. } | Instruction::TailCall { routine, .. } => unsafe { routine.routine() }.arity,
        Instruction::CallValue { selector, .. } | Instruction::TailCallValue { selector, .. } => by_selector(selector),
        _ => 0,
    }
}

/// The register in which a direct call passes on the function with what it captured, if it does.
pub fn passed_function(instruction: Instruction) -> Registers {
    match instruction {
        // SAFETY: as in `arity`.
        Instruction::Call { base, routine, .. } if unsafe { routine.routine() }.captures => one(base),
        _ => 0,
    }
}

/// The registers that an instruction reads, and those that it has written if it goes on to the next.
pub fn effect(instruction: Instruction) -> (Registers, Registers) {
    use Instruction::*;
    let later = |base: Reg, skipped: u16| row(base + 1 + skipped, arity(instruction).saturating_sub(skipped));
    match instruction {
        Immediate { to, .. } | Constant { to, .. } | Global { to, .. } => (0, one(to)),
        Move { to, from } | Child { to, from, .. } | Match1 { to, from, .. } | NextChoice { to, mark: from, .. } => {
            (one(from), one(to))
        }
        ArithmeticImmediate { to, a, .. } | Build1 { to, a, .. } => (one(a), one(to)),
        Arithmetic { to, a, b, .. } | Operate { to, a, b, .. } | Build2 { to, a, b, .. } => (one(a) | one(b), one(to)),
        Match2 { from, to, .. } => (one(from), row(to, 2)),
        Match { from, to, count, .. } | Unpack { from, to, count } => (one(from), row(to, count)),
        MatchHead { from, to, count, .. } => (one(from), row(to, count + 1)),
        SetGlobal { from, .. } | Assigned { from, .. } | Switch { from, .. } | Branch { from, .. } => (one(from), 0),
        Return { from } | Yield { from } | Reraise { from } | Fail { from, .. } => (one(from), 0),
        JumpImmediate { a, .. } | JumpMasked { a, .. } | CompareImmediate { a, .. } => (one(a), 0),
        JumpSame { a, b, .. } | Compare { a, b, .. } => (one(a) | one(b), 0),
        Build { to, first, count, .. } | Compose { to, first, count, .. } => (row(first, count), one(to)),
        Closure { to, first, count } | Primitive { to, first, count, .. } => (row(first, count), one(to)),
        Shift { to, first, count } => (row(first, count), row(to, count)),
        Call { base, a, b, .. } => {
            (one(a) | one(b) | later(base, 2) | passed_function(instruction), Registers::MAX << base)
        }
        CallValue { base, a, b, callee, .. } => {
            (one(a) | one(b) | one(callee) | later(base, 2), Registers::MAX << base)
        }
        TailCall { a, b, c, .. } => (one(a) | one(b) | one(c) | later(0, 3), 0),
        TailCallValue { a, b, c, callee, .. } => (one(a) | one(b) | one(c) | one(callee) | later(0, 3), 0),
        _ => (0, 0),
    }
}

pub fn goes_on(instruction: Instruction) -> bool {
    use Instruction::*;
    let jumps = matches!(instruction, Jump { .. } | Loop { .. } | Native { .. } | Switch { .. } | Case { .. });
    let returns =
        matches!(instruction, TailCall { .. } | TailCallValue { .. } | Return { .. } | ReturnImmediate { .. });
    !(jumps || returns || matches!(instruction, Fail { .. } | Reraise { .. }))
}

/// Where the instruction at `index` may jump.
pub fn jumps(code: &[Instruction], index: usize) -> Vec<usize> {
    let after = |index: usize, mut instruction: Instruction| {
        let targets = instruction.targets_mut().map(|target| target.copied()).into_iter().flatten();
        targets.filter(|&target| target != NO_TARGET).map(move |target| index.wrapping_add_signed(target as isize))
    };
    match code[index] {
        Instruction::Native { entry, .. } => vec![entry as usize],
        Instruction::Loop { target, .. } => vec![index.wrapping_add_signed(target as isize)],
        Instruction::Switch { bits, .. } => {
            (index..=index + (1 << bits)).flat_map(|case| after(case, code[case])).collect()
        }
        instruction => after(index, instruction).collect(),
    }
}

/// One more than there are instructions. A routine may end in a jump that nothing reaches, to its very end.
pub fn live_before(code: &[Instruction]) -> Vec<Registers> {
    let jumps: Vec<Vec<usize>> = (0..code.len()).map(|index| jumps(code, index)).collect();
    let mut live = vec![0; code.len() + 1];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (index, &instruction) in code.iter().enumerate().rev() {
            let (read, written) = effect(instruction);
            let onwards = if goes_on(instruction) { live[index + 1] & !written } else { 0 };
            let before = jumps[index].iter().fold(read | onwards, |set, &target| set | live[target]);
            changed |= std::mem::replace(&mut live[index], before) != before;
        }
    }
    live
}

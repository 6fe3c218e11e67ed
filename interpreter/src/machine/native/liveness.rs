//! Which registers hold a value that is still needed, before each instruction.

use crate::compile::code::{Access, Address, Instruction, Reg, Row, Takes};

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
    match instruction {
        Instruction::Call { routine, .. } | Instruction::TailCall { routine, .. } => takes(routine).arity,
        Instruction::CallValue { selector, .. } | Instruction::TailCallValue { selector, .. } => selector.arity(),
        _ => 0,
    }
}

fn takes(routine: Address) -> Takes {
    // SAFETY: the code that holds the instruction keeps its callees alive.
    unsafe { routine.routine() }.takes
}

/// The register in which a direct call passes on the function with what it captured, if it does.
pub fn passed_function(instruction: Instruction) -> Registers {
    match instruction {
        Instruction::Call { base, routine, .. } if takes(routine).function => one(base),
        _ => 0,
    }
}

/// The registers that an instruction reads, and those that it has written if it goes on to the next.
pub fn effect(instruction: Instruction) -> (Registers, Registers) {
    let set =
        |registers: Row| if registers.is_empty() { 0 } else { row(registers.start as Reg, registers.len() as u16) };
    let Access { reads, writes } = instruction.access(takes);
    let written = if instruction.is_call() { Registers::MAX << writes.start } else { set(writes) };
    (reads.into_iter().fold(0, |all, registers| all | set(registers)), written)
}

/// Where the instruction at `index` may jump.
pub fn jumps(code: &[Instruction], index: usize) -> Vec<usize> {
    match code[index] {
        Instruction::Native { entry, .. } => vec![entry as usize],
        Instruction::Switch { bits, .. } => {
            (index..=index + (1 << bits)).flat_map(|case| code[case].targets(case)).collect()
        }
        instruction => instruction.targets(index).collect(),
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
            let onwards = if instruction.goes_on() { live[index + 1] & !written } else { 0 };
            let before = jumps[index].iter().fold(read | onwards, |set, &target| set | live[target]);
            changed |= std::mem::replace(&mut live[index], before) != before;
        }
    }
    live
}

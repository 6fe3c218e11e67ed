//! Faulty routines, each with the instruction and the flaw that it is refused for.

use super::Flaw::*;
use super::*;
use crate::compile::code::Instruction::*;
use crate::compile::code::{Reg, Selector};

const PAIR: u32 = Header::CONS.0;
const END: Instruction = Return { from: 1 };
const EMPTY: Instruction = Case { key: 0, target: NO_TARGET };

/// A routine of one argument and eight registers, whose callees take three arguments and whose one primitive two.
fn verdict(instructions: &[Instruction]) -> Result<(), (usize, Flaw)> {
    let context = Context {
        store: &Store::default(),
        arity: 1,
        own_children: 4,
        globals: 1,
        takes: &|_| Takes { arity: 3, function: false },
        primitive: &|id| (id == 0).then_some((Some(2), None)),
    };
    verify(&Code { instructions: instructions.to_vec(), registers: 8, ..Code::default() }, &context)
}

#[track_caller]
fn refused(instructions: &[Instruction], index: usize, flaw: Flaw) {
    assert_eq!(verdict(instructions), Err((index, flaw)));
}

fn set(to: Reg) -> Instruction {
    Immediate { to, term: Term::ZERO }
}

fn skip(target: i32) -> Instruction {
    JumpImmediate { when: true, a: 1, term: Term::ZERO, target }
}

fn call(base: Reg) -> Instruction {
    CallValue { base, a: 1, b: 1, callee: 1, selector: Selector::call(1) }
}

fn back(target: i32) -> Instruction {
    Loop { target, routine: Address(0) }
}

fn switch(key: u32, then: Instruction) -> [Instruction; 5] {
    [Switch { bits: 1, from: 1, otherwise: 4 }, Case { key, target: 2 }, EMPTY, then, END]
}

#[test]
fn sound_code_passes() {
    let walk = [Match2 { from: 1, to: 2, key: PAIR, otherwise: 4 }, Move { to: 1, from: 3 }, call(3), back(-3), END];
    let guarded = [Try { to: 2, handler: 4 }, call(3), EndTry, END, Reraise { from: 2 }];
    let captured = [Child { to: 2, from: 0, index: 3 }, Return { from: 2 }];
    for code in [&walk[..], &guarded, &captured, &switch(PAIR, Unpack { from: 1, to: 2, count: 2 }), &[back(0)]] {
        assert_eq!(verdict(code), Ok(()));
    }
}

#[test]
fn registers_lie_inside_the_frame() {
    refused(&[set(8), END], 0, OutsideFrame);
    refused(&[Match2 { from: 1, to: 7, key: PAIR, otherwise: 1 }, END], 0, OutsideFrame);
    refused(&[Shift { to: 1, first: Reg::MAX, count: 2 }, END], 0, OutsideFrame);
    refused(&[call(6), END], 0, OutsideFrame);
    refused(&[call(0), END], 0, OutsideFrame);
}

#[test]
fn control_stays_inside_the_code() {
    refused(&[], 0, BadTarget);
    refused(&[set(2)], 1, BadTarget);
    refused(&[skip(2), END], 0, BadTarget);
    refused(&[skip(0), END], 0, BadTarget);
    refused(&[back(-1)], 0, BadTarget);
    refused(&[set(2), Jump { target: -1 }], 1, BadTarget);
    refused(&[skip(2), END, EMPTY], 2, BadTarget);
    refused(&[Halt { base: 1 }], 0, Misplaced);
}

#[test]
fn a_table_is_whole_and_has_an_empty_case() {
    let (switch, case) = (Switch { bits: 1, from: 1, otherwise: 3 }, |target| Case { key: 1, target });
    refused(&[switch, EMPTY], 0, BadTable);
    refused(&[switch, EMPTY, END, END], 0, BadTable);
    refused(&[switch, case(2), case(1), END], 0, BadTable);
    refused(&[switch, case(9), EMPTY, END], 0, BadTarget);
}

#[test]
fn operands_exist_and_counts_agree() {
    refused(&[Immediate { to: 1, term: Term::from_bits(16) }, END], 0, BadOperand);
    refused(&[Constant { to: 1, cell: Address(0) }, END], 0, BadOperand);
    refused(&[Global { to: 1, global: 1 }, END], 0, BadOperand);
    refused(&[Primitive { to: 1, first: 0, count: 2, id: 1 }, END], 0, BadOperand);
    refused(&[Primitive { to: 1, first: 1, count: 1, id: 0 }, END], 0, WrongCount);
    refused(&[Match { from: 1, to: 2, count: 3, key: PAIR, otherwise: 1 }, END], 0, WrongCount);
    refused(&[Build1 { to: 1, a: 1, header: Header::new(shape::STRING, 1) }, END], 0, WrongCount);
    refused(&[Build1 { to: 1, a: 1, header: Header::new(1000, 1) }, END], 0, WrongCount);
}

#[test]
fn a_register_is_written_on_every_way_to_its_use() {
    refused(&[Return { from: 2 }], 0, Unwritten);
    refused(&[skip(2), set(2), Return { from: 2 }], 2, Unwritten);
    refused(&[Match2 { from: 1, to: 2, key: PAIR, otherwise: 2 }, END, Return { from: 2 }], 2, Unwritten);
    refused(&[set(3), call(2), Return { from: 3 }], 2, Unwritten);
    refused(&[set(3), Yield { from: 3 }, call(2), back(-2)], 1, Unwritten);
    refused(&[Call { base: 2, a: 1, b: 1, routine: Address(0) }, END], 0, Unwritten);
}

#[test]
fn children_are_read_only_from_a_tested_node() {
    refused(&[Child { to: 2, from: 1, index: 0 }, END], 0, UntestedNode);
    refused(&[Child { to: 2, from: 0, index: 4 }, END], 0, UntestedNode);
    refused(&[set(0), Child { to: 2, from: 0, index: 3 }, END], 1, UntestedNode);
    refused(&switch(PAIR, Unpack { from: 1, to: 2, count: 3 }), 3, UntestedNode);
    refused(&switch(Term::ZERO.bits(), Unpack { from: 1, to: 2, count: 1 }), 3, UntestedNode);
}

#[test]
fn each_try_is_ended() {
    refused(&[Try { to: 2, handler: 2 }, END, END], 1, UnbalancedTry);
    refused(&[EndTry, END], 0, UnbalancedTry);
    refused(&[Try { to: 2, handler: 2 }, set(3), END], 2, UnbalancedTry);
}

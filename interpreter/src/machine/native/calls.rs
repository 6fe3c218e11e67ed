//! Calls and returns.
//!
//! Most recursion under a constructor, such as `s(add(x, y))`, is a routine that calls itself at one place. That call
//! becomes a jump with the frame moved up, and a return a jump back with the frame moved down, until the frame is the
//! one that the native call began with. It takes none of the processor's stack.

use super::liveness::{Registers, arity, one, passed_function, row};
use super::translate::{Places, Recursion, TRUSTED, Translator};
use crate::compile::code::{Address, Instruction, Reg, Selector};
use crate::machine::Machine;
use crate::machine::function::{QUICK_ENTRIES, Routine};
use crate::term::heap::shape;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind, Value};
use std::mem::offset_of;

impl Translator<'_, '_> {
    /// Whether it is a call of the function being built.
    fn calls_itself(&self, instruction: Instruction) -> bool {
        let (Instruction::Call { routine, .. } | Instruction::TailCall { routine, .. }) = instruction else {
            return false;
        };
        self.itself.is_some() && routine == self.routine.address()
    }

    pub fn plan_recursion(&mut self, frame: Value) {
        let mut sites = self.code.iter().enumerate().filter_map(|(index, &instruction)| match instruction {
            Instruction::Call { base, .. } if self.calls_itself(instruction) => Some((index, base)),
            _ => None,
        });
        let (Some((call, base)), None) = (sites.next(), sites.next()) else { return };
        let outermost = self.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3));
        let slot = self.builder.ins().stack_addr(I64, outermost, 0);
        self.builder.ins().store(TRUSTED, frame, slot, 0);
        let unwind = self.builder.create_block();
        self.builder.append_block_param(unwind, I32);
        self.recursion = Some(Recursion { call, base, outermost, unwind });
    }

    fn is_outermost(&mut self, recursion: Recursion) -> Value {
        let slot = self.builder.ins().stack_addr(I64, recursion.outermost, 0);
        let (outermost, frame) = (self.builder.ins().load(I64, TRUSTED, slot, 0), self.builder.use_var(self.frame));
        self.builder.ins().icmp(IntCC::Equal, frame, outermost)
    }

    /// Emits the way back into the level that made the recursive call. It comes before the body is translated.
    pub fn open_recursion(&mut self) {
        let Some(recursion) = self.recursion else { return };
        self.builder.switch_to_block(recursion.unwind);
        let (value, outermost) = (self.builder.block_params(recursion.unwind)[0], self.is_outermost(recursion));
        self.when(outermost, false, |this| this.give(value));
        self.move_frame(-i64::from(recursion.base));
        self.places = Places::FRAME;
        self.set(recursion.base, value);
        self.go(recursion.call + 1);
    }

    pub fn note_recursive_calls(&mut self) {
        let Some(recursion) = self.recursion else { return };
        let outermost = self.is_outermost(recursion);
        let inner = self.builder.ins().icmp_imm_u(IntCC::Equal, outermost, 0);
        self.rarely(inner, |this| this.note_call(recursion.call, recursion.base));
    }

    /// While leaving, with the frame of the callee: notes a call, and goes on with the frame of the caller.
    fn note_call(&mut self, index: usize, base: Reg) {
        let (place, call) = (self.field(I64, offset_of!(Machine, native.unwound)), self.address_of(index));
        self.builder.ins().store(TRUSTED, call, place, 0);
        let next = self.builder.ins().iadd_imm_s(place, 8);
        self.set_field(offset_of!(Machine, native.unwound), next);
        self.move_frame(-i64::from(base));
        self.builder.ins().jump(self.left, &[]);
    }

    fn move_frame(&mut self, registers: i64) {
        let frame = self.builder.use_var(self.frame);
        let frame = self.builder.ins().iadd_imm_s(frame, 4 * registers);
        self.builder.def_var(self.frame, frame);
    }

    pub fn return_value(&mut self, value: Value) {
        match self.recursion {
            Some(recursion) => _ = self.builder.ins().jump(recursion.unwind, &[value.into()]),
            None => self.give(value),
        }
    }

    fn leave_if_zero(&mut self, value: Value) {
        let zero = self.builder.ins().icmp_imm_u(IntCC::Equal, value, 0);
        self.rarely(zero, Self::leave);
    }

    /// The native code of the callee. Leaves if there is none.
    fn code_of(&mut self, instruction: Instruction) -> Value {
        let routine = match instruction {
            Instruction::CallValue { callee, selector, .. } | Instruction::TailCallValue { callee, selector, .. } => {
                self.entry_of(callee, selector)
            }
            Instruction::Call { routine: Address(address), .. }
            | Instruction::TailCall { routine: Address(address), .. } => self.pointer(address),
            _ => unreachable!("only calls have a callee"),
        };
        let code = self.builder.ins().load(I64, TRUSTED, routine, offset_of!(Routine, native.address) as i32);
        self.leave_if_zero(code);
        code
    }

    /// What `quick_entry` does.
    fn entry_of(&mut self, callee: Reg, selector: Selector) -> Value {
        let callee = self.get(callee);
        let tag = self.builder.ins().band_imm_u(callee, 3);
        let unlisted = self.builder.ins().bor_imm_u(tag, i64::from(selector.0 as usize >= QUICK_ENTRIES));
        self.rarely(unlisted, Self::leave);
        let header = self.read(callee, 0);
        let found = self.builder.ins().ushr_imm_u(header, 8);
        let other = self.builder.ins().icmp_imm_u(IntCC::NotEqual, found, i64::from(shape::CLOSURE));
        self.rarely(other, Self::leave);
        let [low, high] = [1, 2].map(|index| {
            let half = self.child(callee, index);
            let half = self.builder.ins().band_imm_s(half, -2);
            self.builder.ins().uextend(I64, half)
        });
        let high = self.builder.ins().ishl_imm_u(high, 31);
        let table = self.builder.ins().bor(low, high);
        let routine = self.builder.ins().load(I64, TRUSTED, table, 8 * selector.0 as i32);
        self.leave_if_zero(routine);
        routine
    }

    /// Calls with the frame as it is, and takes over the fuel and the frame that come back.
    fn call_code(&mut self, code: Option<Value>, arguments: [Value; 3]) -> Value {
        let arguments = [&[self.builder.use_var(self.frame), self.builder.use_var(self.fuel)][..], &arguments].concat();
        let call = match (code, self.itself) {
            (None, Some(itself)) => self.builder.ins().call(itself, &arguments),
            _ => self.builder.ins().call_indirect(self.routine_signature, code.unwrap_or(arguments[0]), &arguments),
        };
        let results = self.builder.inst_results(call).to_vec();
        self.builder.def_var(self.fuel, results[1]);
        self.builder.def_var(self.frame, results[2]);
        self.reload_heap();
        self.places = Places::FRAME;
        results[0]
    }

    /// Says whether control goes on to the next instruction from here.
    pub fn call(&mut self, instruction: Instruction, base: Reg, a: Reg, b: Reg) -> bool {
        let code = (!self.calls_itself(instruction)).then(|| self.code_of(instruction));
        let (count, a, b) = (arity(instruction), self.get(a), self.get(b));
        let arguments = [a, b, if count > 2 { self.get(base + 3) } else { b }];
        if let Instruction::CallValue { callee, .. } = instruction {
            let callee = self.get(callee);
            self.store(base, callee);
        }
        let below: Registers = one(base) - 1;
        self.spill(
            self.live[self.index + 1] & below | row(base + 4, count.saturating_sub(3)) | passed_function(instruction),
        );
        self.move_frame(base.into());
        if self.recursion.is_some_and(|recursion| recursion.call == self.index) {
            self.pass_arguments(&arguments);
            self.builder.ins().jump(self.prologue[0], &[]);
            return false;
        }
        let value = self.call_code(code, arguments);
        let left = self.builder.ins().icmp_imm_u(IntCC::Equal, value, 0);
        self.rarely(left, |this| this.note_call(this.index, base));
        self.move_frame(-i64::from(base));
        self.set(base, value);
        true
    }

    pub fn tail_call(&mut self, instruction: Instruction, arguments: [Reg; 3]) {
        let code = (!self.calls_itself(instruction)).then(|| self.code_of(instruction));
        let arguments = arguments.map(|reg| self.get(reg));
        self.spill(row(4, arity(instruction).saturating_sub(3)));
        let Some(code) = code else {
            self.pass_arguments(&arguments);
            self.builder.ins().jump(self.prologue[1], &[]);
            return;
        };
        if let Some(recursion) = self.recursion {
            // An inner level has to be resumed afterwards. Its function stays alive in the outermost frame.
            let outermost = self.is_outermost(recursion);
            let inner = self.builder.ins().icmp_imm_u(IntCC::Equal, outermost, 0);
            self.when(inner, false, |this| {
                this.replace_function(instruction);
                let value = this.call_code(Some(code), arguments);
                let left = this.builder.ins().icmp_imm_u(IntCC::Equal, value, 0);
                this.rarely(left, |this| _ = this.builder.ins().jump(this.left, &[]));
                this.return_value(value);
            });
        }
        self.replace_function(instruction);
        let arguments = [&[self.builder.use_var(self.frame), self.builder.use_var(self.fuel)][..], &arguments].concat();
        self.builder.ins().return_call_indirect(self.routine_signature, code, &arguments);
    }

    fn replace_function(&mut self, instruction: Instruction) {
        if let Instruction::TailCallValue { callee, .. } = instruction {
            let callee = self.get(callee);
            self.store(0, callee);
        }
    }
}

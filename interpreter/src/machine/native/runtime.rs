//! What native code calls. It has stored its frame, its fuel and its live registers first.

use crate::compile::code::{Instruction, Target};
use crate::fault::Outcome;
use crate::machine::Machine;
use crate::machine::execute::Frame;
use crate::machine::primitive::Run;
use crate::term::{Header, Term};

impl Machine {
    /// The value, or 0 to make native code leave with the fault.
    #[inline(always)]
    fn or_leave(&mut self, outcome: Outcome<u32>) -> u32 {
        outcome.unwrap_or_else(|fault| {
            self.native.fault = Some(fault);
            0
        })
    }

    /// Does something that may collect, and so must know where the stack ends.
    fn with_native_frame<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.stack.frame = (self.native.frame - self.stack.values.as_ptr() as usize) / size_of::<Term>();
        let result = work(self);
        self.set_native_limit();
        result
    }

    #[cold]
    fn poll_from_native(&mut self) -> Outcome<()> {
        self.with_native_frame(Self::poll_in_place)
    }

    #[inline(always)]
    fn poll_if_wanted(&mut self) -> Outcome<()> {
        if self.wants_poll() { self.poll_from_native() } else { Ok(()) }
    }
}

pub extern "C" fn poll(machine: &mut Machine) -> u32 {
    let outcome = machine.poll_from_native();
    machine.or_leave(outcome.map(|()| 1))
}

/// Gives the distance to the next instruction.
pub extern "C" fn perform(machine: &mut Machine, instruction: &Instruction) -> u32 {
    let outcome = match instruction {
        Instruction::Collect => {
            machine.with_native_frame(Machine::collect);
            Ok(1)
        }
        _ => machine.perform(Frame(machine.native.frame as *mut Term), instruction),
    };
    let outcome = outcome.and_then(|distance: Target| machine.poll_if_wanted().map(|()| distance as u32));
    machine.or_leave(outcome)
}

/// # Safety
/// The pointers lead into the running frame.
#[allow(improper_ctypes_definitions, reason = "native code only passes the function on")]
pub unsafe extern "C" fn primitive(
    machine: &mut Machine,
    run: Run,
    first: *const Term,
    count: usize,
    to: *mut Term,
) -> u32 {
    // SAFETY: the caller's promise.
    let outcome = run(machine, unsafe { std::slice::from_raw_parts(first, count) }).and_then(|value| {
        // SAFETY: the same. The value is in the frame before a collection can move it.
        unsafe { to.write(value) };
        machine.poll_if_wanted().map(|()| 1)
    });
    machine.or_leave(outcome)
}

pub extern "C" fn build1(machine: &mut Machine, header: Header, a: Term) -> Term {
    machine.store.node(header, &[a])
}

pub extern "C" fn build2(machine: &mut Machine, header: Header, a: Term, b: Term) -> Term {
    machine.store.node(header, &[a, b])
}

pub extern "C" fn build3(machine: &mut Machine, header: Header, a: Term, b: Term, c: Term) -> Term {
    machine.store.node(header, &[a, b, c])
}

//! How a command of the library says how it ends.

use crate::command::Complaint;
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::Term;
use crate::visible::visible;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::new("cli::complain", 1, |machine, arguments| {
        complain(machine, Complaint::new(visible(machine.bytes(arguments[0])?)));
        Ok(Term::UNIT)
    }),
    Primitive::new("cli::failed", 0, |machine, _| {
        machine.host.command.has_failed = true;
        Ok(Term::UNIT)
    }),
    // What was typed after `aplan`.
    Primitive::new("cli::words", 0, |machine, _| {
        let words = std::env::args_os().skip(1).map(|word| machine.store.string(word.as_encoded_bytes()));
        let words: Vec<Term> = words.collect();
        Ok(machine.store.list(&words))
    }),
    Primitive::new("cli::begin_reporting", 0, begin_reporting),
];

fn complain(machine: &mut Machine, complaint: Complaint) {
    machine.host.complain(format!("error: {}\n", complaint.message).as_bytes());
    machine.host.command.complaint = Some(complaint);
}

/// Shows an error, and gives the fault that ends the run with the exit code 2.
pub fn refuse(machine: &mut Machine, complaint: Complaint) -> Fault {
    complain(machine, complaint);
    Fault::exit(2)
}

fn begin_reporting(machine: &mut Machine, _: &[Term]) -> Outcome {
    if !std::mem::replace(&mut machine.host.command.is_reporting, true) && machine.budget.stopped.is_none() {
        machine.extend_budget();
    }
    Ok(Term::UNIT)
}

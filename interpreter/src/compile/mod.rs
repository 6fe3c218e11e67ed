//! From syntax to instructions.
//!
//! `load` finds and parses files, `resolve` gives every identifier its meaning, and `check` compares sorts. All
//! report their mistakes before anything runs.
//! `lower` turns one entry of one function into the instructions of `code` when it is first called.

mod check;
pub mod code;
mod decision;
mod declare;
pub mod expr;
pub mod library;
mod lint;
pub mod load;
pub mod lower;
mod meaning;
pub mod program;
pub mod reify;
pub mod resolve;
pub mod skimmed;
pub mod sorts;
mod units;

pub use meaning::Mention;

use crate::term::{Store, Term};
use code::{Address, Selector, Service};
use expr::Definition;
use program::{GlobalId, Program};

/// A function whose value is known while compiling.
#[derive(Clone, Copy)]
pub enum Callee {
    Primitive {
        id: u32,
        service: Option<Service>,
    },
    /// It captures nothing, so its routine can be entered without it.
    Closed(Address),
}

/// What the compiler needs from the machine that will run its output.
pub trait Linker {
    fn store(&mut self) -> &mut Store;

    fn program(&mut self) -> (&mut Store, &mut Program);

    /// The function that a definition describes, before it has captured anything.
    fn prototype(&mut self, definition: Definition, constants: Vec<Term>) -> Term;

    /// The function for the primitive of this name.
    fn primitive(&mut self, name: &str) -> Option<Term>;

    /// The function for the primitive that gives this service.
    fn service(&mut self, service: Service) -> Term;

    /// How many arguments the primitive of this name takes, if that is fixed, and whether it may return.
    fn primitive_shape(&self, name: &str) -> Option<(usize, bool)>;

    /// The value of a top-level name, if it has one and will never get another.
    fn fixed_value(&self, global: GlobalId) -> Option<Term>;

    /// Gives a top-level name this value, unless it has one.
    fn define(&mut self, global: GlobalId, value: Term);

    /// How to enter `function` directly, if that is possible.
    fn callee(&mut self, function: Term, selector: Selector) -> Option<Callee>;

    /// How a rule of this prototype is being observed, if it is.
    fn watch(&mut self, prototype: Term, rule: lower::Description) -> Option<lower::Watch>;

    /// The routine for one entry of a prototype. It is compiled when it is first entered.
    fn routine(&mut self, prototype: Term, selector: Selector) -> Address;
}

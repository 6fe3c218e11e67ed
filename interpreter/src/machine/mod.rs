//! The machine that runs compiled code.

mod console;
mod host;
mod primitive;

pub use host::{Host, Signal};
pub use primitive::Primitive;

pub struct Machine {
    pub store: crate::term::Store,
    pub host: Host,
    pub signal: Signal,
}

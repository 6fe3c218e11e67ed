//! An APLAN-like rewriting language.
//!
//! ```
//! let mut engine = aplan::Engine::new();
//! engine.eval("Peano := rs(x, y)(add(z, y) = y, add(s(x), y) = s(add(x, y)));")?;
//! assert_eq!(engine.eval("normalize(add(s(z), s(z)), Peano)")?.to_string(), "s(s(z))");
//! # Ok::<(), aplan::Error>(())
//! ```

#[doc(hidden)]
pub mod cli;
mod command;
mod compile;
mod engine;
mod fault;
mod files;
mod format;
mod machine;
mod primitives;
mod signal;
mod syntax;
mod term;
mod visible;

pub use engine::{Engine, Error, Value};
pub use machine::Limits;

/// Makes the Rust example of the manual a test.
#[cfg(doctest)]
#[doc = include_str!("../../docs/command-line.md")]
struct Manual;

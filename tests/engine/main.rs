//! The engine and its commands, seen from outside. It is one binary, since each takes long to link.

mod api;
mod bad_input;
mod configurations;
mod differential;
mod formatter;
mod lsp;
mod observation;
mod random;
mod rec;
mod reference;
mod repl;
mod scratch;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod terminal;
mod tiers;
mod tools;
mod well_sorted;

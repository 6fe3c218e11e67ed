//! The functions written in Rust: a file for each module of the library that has some.

mod array;
mod bdd;
pub mod cli;
mod core;
mod index;
pub mod io;
mod json;
mod list;
mod logic;
mod map;
mod math;
mod memo;
mod modulo;
mod observe;
mod parallel;
mod parse;
mod process;
mod random;
mod rows;
mod rules;
mod set;
mod sort;
mod string;
pub mod system;
mod table;
mod term;

use crate::machine::Primitive;

pub const MODULES: &[&[Primitive]] = &[
    bdd::PRIMITIVES,
    array::PRIMITIVES,
    cli::PRIMITIVES,
    core::PRIMITIVES,
    index::PRIMITIVES,
    rules::PRIMITIVES,
    system::PRIMITIVES,
    table::PRIMITIVES,
    term::PRIMITIVES,
    io::PRIMITIVES,
    json::PRIMITIVES,
    list::PRIMITIVES,
    logic::PRIMITIVES,
    map::PRIMITIVES,
    math::PRIMITIVES,
    memo::PRIMITIVES,
    modulo::PRIMITIVES,
    observe::PRIMITIVES,
    parallel::PRIMITIVES,
    parse::PRIMITIVES,
    process::PRIMITIVES,
    random::PRIMITIVES,
    rows::PRIMITIVES,
    set::PRIMITIVES,
    sort::PRIMITIVES,
    string::PRIMITIVES,
];

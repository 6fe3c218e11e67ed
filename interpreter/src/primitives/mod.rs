//! The functions written in Rust: a file for each module of the library that has some.

mod bdd;
mod io;
mod json;
mod list;
mod map;
mod math;
mod parse;
mod process;
mod random;
mod set;
mod string;

use crate::machine::Primitive;

pub const MODULES: &[&[Primitive]] = &[
    bdd::PRIMITIVES,
    io::PRIMITIVES,
    json::PRIMITIVES,
    list::PRIMITIVES,
    map::PRIMITIVES,
    math::PRIMITIVES,
    parse::PRIMITIVES,
    process::PRIMITIVES,
    random::PRIMITIVES,
    set::PRIMITIVES,
    string::PRIMITIVES,
];

//! The functions written in Rust: a file for each module of the library that has some.

use crate::machine::Primitive;

pub const MODULES: &[&[Primitive]] = &[];

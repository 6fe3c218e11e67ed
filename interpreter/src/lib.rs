#![allow(dead_code, unused_imports)]
mod fault;
mod machine;
mod primitives;
mod syntax;
mod term;

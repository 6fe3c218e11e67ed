//! Text to trees, terms to text, and the messages that point into text.

pub mod abridge;
mod construct;
pub mod diagnostic;
mod expression;
mod file;
pub mod layout;
pub mod lexer;
pub mod operator;
mod parser;
pub mod print;
pub mod rec;
mod tree;

pub use diagnostic::{Diagnostic, Severity, SourceId, Sources, Span};
pub use file::{File, Import, ImportSource, Item, parse_file};
pub use parser::parse_term;
pub use tree::{Kind, MOST_NESTING, NodeId, Tree, quoted_form};

/// Bytes that are not UTF-8 become U+FFFD, which the readers refuse outside comments.
pub fn read_text(path: &std::path::Path) -> std::io::Result<String> {
    std::fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

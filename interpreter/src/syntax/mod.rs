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
mod shorthand;
mod skim;
mod sort;
pub mod text;
mod tree;

pub use diagnostic::{Diagnostic, Severity, SourceId, Sources, Span};
pub use file::{File, Import, ImportSource, Item, parse_file, parse_past_errors, skim_file};
pub use parser::parse_term;
pub use skim::parse_skimmed;
pub use sort::{MOST_SORT_NESTING, SortDeclaration};
pub use text::read_text;
pub use tree::{Kind, MOST_NESTING, NodeId, Tree, quoted_form};

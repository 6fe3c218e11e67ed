//! How tightly each operator binds.

use super::lexer::{Token, sole_token};
use crate::term::{Store, Symbol, sym};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    Left,
    Right,
    None,
}

pub const PRODUCT: u8 = 10;
pub const PREFIX: u8 = 13;
/// A primary, with its calls and indexing.
pub const PRIMARY: u8 = 15;

/// The level, loosest first from 1, and the grouping of a binary operator.
pub fn infix(store: &Store, operator: Symbol) -> Option<(u8, Grouping)> {
    Some(match operator {
        sym::DOUBLE_ARROW => (1, Grouping::Right),
        sym::BOTH_WAYS => (2, Grouping::Left),
        sym::ARROW => (3, Grouping::Right),
        sym::OR => (4, Grouping::Left),
        sym::AND => (5, Grouping::Left),
        sym::EQUATION | sym::EQUAL | sym::UNEQUAL | sym::IS => (6, Grouping::None),
        sym::LESS | sym::AT_MOST | sym::GREATER | sym::AT_LEAST => (6, Grouping::None),
        sym::RANGE => (7, Grouping::None),
        sym::PLUS | sym::MINUS | sym::JOIN => (8, Grouping::Left),
        sym::PARALLEL => (9, Grouping::Left),
        sym::TIMES | sym::DIVIDE | sym::REMAINDER => (PRODUCT, Grouping::Left),
        sym::AT => (11, Grouping::Left),
        sym::DOT => (12, Grouping::Right),
        sym::POWER => (14, Grouping::Right),
        _ => {
            let name = store.name(operator);
            return (!name.is_ascii() && sole_token(name) == Some(Token::Operator)).then_some((11, Grouping::Left));
        }
    })
}

pub fn is_prefix(operator: Symbol) -> bool {
    matches!(operator, sym::MINUS | sym::NOT)
}

/// Whether an application of `head` to this many arguments is written with an operator.
pub fn is_operation(store: &Store, head: Symbol, arity: usize) -> bool {
    arity == 1 && is_prefix(head) || arity == 2 && infix(store, head).is_some()
}

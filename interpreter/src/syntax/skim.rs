//! Passing over the functions and the tests of a file that is known to be sound, to parse only those that are needed.

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::{File, Span};
use crate::term::{Store, Symbol};

/// A top-level `name := proc..` or `name := rs..` that was not parsed.
pub struct Skimmed {
    pub name: Symbol,
    pub exported: bool,
    /// From the name to the `;`.
    pub span: Span,
    /// The identifiers that stand before `::` in it.
    pub modules: Vec<(Symbol, Span)>,
    /// Those that it assigns, which may be locals.
    pub assigned: Vec<Symbol>,
}

/// A file of one item: a function that was skimmed.
pub fn parse_skimmed(store: &mut Store, text: &str, span: Span) -> Parsed<File> {
    let mut parser = Parser::over(store, text, span);
    let item = parser.item()?;
    Ok(File { tree: parser.tree, items: vec![item], ..File::default() })
}

fn hides_names(string: &str) -> bool {
    string.contains("\\(") && (string.contains("::") || string.contains(":="))
}

impl Parser<'_> {
    /// Passes over the item at hand if it is a test or defines a function, and says whether it did.
    pub(super) fn skim(&mut self, functions: &mut Vec<Skimmed>) -> bool {
        let (start, exported) = (self.position, self.take_word("export"));
        let (span, (token, name), next) = (self.span(), self.ahead(0), self.ahead(1).0);
        let is_test = name == "test" && next == Token::String;
        let is_function = token == Token::Name
            && matches!(next, Token::Colon | Token::Becomes)
            && (1..)
                .find(|&distance| matches!(self.ahead(distance).0, Token::Becomes | Token::End))
                .is_some_and(|sign| matches!(self.ahead(sign + 1).1, "proc" | "rs"));
        if !is_test && !is_function {
            self.position = start;
            return false;
        }
        let (mut modules, mut assigned, mut depth, mut previous) = (Vec::new(), Vec::new(), 0, Token::End);
        loop {
            let token = self.token();
            match token {
                Token::OpenRound => depth += 1,
                Token::CloseRound => depth -= 1,
                // Its tokens do not show what the code in a string names.
                Token::String if is_function && hides_names(self.ahead(0).1) => {
                    self.position = start;
                    return false;
                }
                Token::Name if is_function && previous != Token::Colons => match self.ahead(1).0 {
                    Token::Colons => modules.push((self.store.intern(self.ahead(0).1), self.span())),
                    Token::Becomes if depth > 0 => assigned.push(self.store.intern(self.ahead(0).1)),
                    _ => {}
                },
                _ => {}
            }
            self.advance();
            if token == Token::End || depth == 0 && token == if is_test { Token::CloseRound } else { Token::Semicolon }
            {
                break;
            }
            previous = token;
        }
        if is_test {
            self.take(Token::Semicolon);
        } else {
            functions.push(Skimmed {
                name: self.store.intern(name),
                exported,
                span: self.since(span),
                modules,
                assigned,
            });
        }
        true
    }
}

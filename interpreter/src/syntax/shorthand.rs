//! The short ways to write a value: records, comprehensions, and strings with values put in.

use super::lexer::{Token, interpolations};
use super::parser::{Parsed, Parser};
use super::{Kind, NodeId};
use crate::term::sym;

impl Parser<'_> {
    /// What follows the name of a sort in `Step{..old, action: a, changes}`.
    pub(super) fn record(&mut self, name: NodeId) -> Parsed {
        let start = self.tree.span(name);
        let sort = self.as_sort(name, start);
        let entries = self.nested(|parser| parser.separated(Token::OpenCurly, Self::entry))?;
        Ok(self.tree.form(sym::RECORD, &[&[sort], &entries[..]].concat(), self.since(start)))
    }

    fn entry(&mut self) -> Parsed {
        let start = self.span();
        let (head, parts) = if self.take_word("..") {
            (sym::REST, vec![self.expression()?])
        } else if self.token() == Token::Name && self.ahead(1).0 != Token::Colon {
            (sym::ENTRY, vec![self.name()?])
        } else {
            let name = self.word_as_symbol()?;
            self.expect(Token::Colon, "`:` and a value")?;
            (sym::ENTRY, vec![name, self.expression()?])
        };
        Ok(self.tree.form(head, &parts, self.since(start)))
    }

    /// The `for` and `if` clauses of a comprehension, as those constructs without their bodies.
    pub(super) fn clauses(&mut self) -> Parsed<Vec<NodeId>> {
        let mut clauses = Vec::new();
        loop {
            let start = self.span();
            let (head, parts) = if self.take_word("for") {
                (sym::FOR, vec![self.loop_pattern()?, self.expression()?])
            } else if self.take_word("if") {
                (sym::IF, vec![self.expression()?])
            } else {
                return Ok(clauses);
            };
            clauses.push(self.tree.form(head, &parts, self.since(start)));
        }
    }

    pub(super) fn string(&mut self) -> Parsed {
        let (span, text) = (self.span(), self.ahead(0).1);
        let (offset, mut from, mut parts) = (span.start as usize, 1, Vec::new());
        for code in interpolations(text) {
            parts.push(self.stretch(from..code.start - 1)?);
            from = code.end;
            let inside = offset + code.start..offset + code.end;
            parts.push(self.nested(|parser| parser.within(inside, Self::bracketed))?);
        }
        let last = self.stretch(from..text.len() - 1)?;
        self.advance();
        if parts.is_empty() {
            return Ok(last);
        }
        parts.push(last);
        Ok(self.tree.form(sym::TEXT, &parts, span))
    }

    /// A part of the string at hand that has no value put in.
    fn stretch(&mut self, range: std::ops::Range<usize>) -> Parsed {
        let string = self.store.string(self.unescaped_part(range)?);
        Ok(self.tree.add(Kind::Literal(string), self.span()))
    }
}

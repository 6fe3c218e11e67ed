//! Atoms, and the constructs that start with a keyword.

use super::expression::Extent;
use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::{Diagnostic, Kind, MOST_NESTING, NodeId};
use crate::term::{Symbol, Term, deeper, sym};

impl Parser<'_> {
    pub fn primary(&mut self, extent: Extent) -> Parsed {
        let start = self.span();
        match self.ahead(0) {
            (Token::Number, _) => self.number(),
            (Token::String, _) => {
                let string = self.store.string(self.unescaped()?);
                Ok(self.leaf(Kind::Literal(string)))
            }
            (Token::Operator, text) => {
                let symbol = self.store.symbol(text);
                Ok(self.leaf(Kind::Literal(symbol)))
            }
            (Token::Backticked, _) => {
                let symbol = self.any_word()?;
                Ok(self.tree.add(Kind::Literal(Term::symbol(symbol)), start))
            }
            (Token::Question, _) => self.binder(),
            (Token::Name, _) if self.ahead(1).0 != Token::Becomes => self.path(),
            (Token::Name | Token::Keyword | Token::Dollar, word) => {
                if self.depth >= MOST_NESTING {
                    return Err(Diagnostic::error(start, format!("code may nest {MOST_NESTING} deep at most")).into());
                }
                self.depth += 1;
                let (head, parts) = deeper(|| self.construct(word, extent)).map_err(|error| self.blame(word, error))?;
                self.depth -= 1;
                Ok(self.tree.form(head, &parts, self.since(start)))
            }
            _ => Err(self.unexpected("a term")),
        }
    }

    /// Reminds someone who wrote `if(c, a, b)` that the word is reserved.
    fn blame(&self, word: &str, error: Box<Diagnostic>) -> Box<Diagnostic> {
        let missing = [("if", "then"), ("while", "do"), ("for", "in"), ("case", "of"), ("try", "catch"), ("let", ":=")];
        let lacks_sequel =
            |&(first, next): &(&str, &str)| first == word && error.message.starts_with(&format!("expected `{next}`"));
        if error.hints.is_empty() && missing.iter().any(lacks_sequel) {
            return error.hint(format!("{word} is a keyword; it is a symbol only in backticks: `{word}`")).into();
        }
        error
    }

    /// `name`, `module::name`, and so on.
    fn path(&mut self) -> Parsed {
        let start = self.span();
        let mut node = self.name()?;
        while self.take(Token::Colons) {
            let member = self.word_as_name()?;
            node = self.tree.form(sym::MEMBER, &[node, member], self.since(start));
        }
        Ok(node)
    }

    pub fn word_as_name(&mut self) -> Parsed {
        let (span, word) = (self.span(), self.any_word()?);
        Ok(self.tree.add(Kind::Name(word), span))
    }

    /// `x` or `?x`.
    fn binder(&mut self) -> Parsed {
        let start = self.span();
        if !self.take(Token::Question) {
            return self.name();
        }
        let name = self.any_word()?;
        Ok(self.tree.add(Kind::Variable(name), self.since(start)))
    }

    fn binders(&mut self) -> Parsed {
        let start = self.span();
        let names = self.separated(Token::OpenRound, |parser, _| match parser.token() {
            Token::Dollar => parser.primary(Extent::Whole),
            _ => parser.binder(),
        })?;
        Ok(self.tree.form(sym::GROUP, &names, self.since(start)))
    }

    pub fn bracketed(&mut self) -> Parsed {
        if self.token() != Token::OpenRound {
            return Err(self.unexpected("`(`"));
        }
        self.expression_to(Extent::Bracket)
    }

    /// An expression, and the word after it.
    fn until(&mut self, word: &str) -> Parsed {
        let node = self.expression()?;
        self.expect_word(word).map(|()| node)
    }

    fn construct(&mut self, word: &str, extent: Extent) -> Parsed<(Symbol, Vec<NodeId>)> {
        if self.token() == Token::Name {
            let name = self.name()?;
            self.advance();
            return Ok((sym::ASSIGN, vec![name, self.expression_to(extent)?]));
        }
        if matches!(word, "then" | "else" | "do" | "in" | "of" | "catch") {
            return Err(self.unexpected("a term"));
        }
        self.advance();
        Ok(match word {
            "$" if self.token() == Token::OpenRound => (sym::SPLICE, vec![self.bracketed()?]),
            "$" if self.token() == Token::Question => (sym::SPLICE, vec![self.binder()?]),
            "$" => (sym::SPLICE, vec![self.path()?]),
            "let" => {
                let target = if self.ahead(1).0 == Token::Becomes && self.token() == Token::Name {
                    self.name()?
                } else {
                    self.expression()?
                };
                self.expect_word(":=")?;
                (sym::LET, vec![target, self.expression_to(extent)?])
            }
            "if" => {
                let mut parts = vec![self.until("then")?, self.expression_to(extent)?];
                if self.take_word("else") {
                    parts.push(self.expression_to(extent)?);
                }
                (sym::IF, parts)
            }
            "while" => (sym::WHILE, vec![self.until("do")?, self.expression_to(extent)?]),
            "for" => (sym::FOR, vec![self.until("in")?, self.until("do")?, self.expression_to(extent)?]),
            "break" => (sym::BREAK, vec![]),
            "continue" => (sym::CONTINUE, vec![]),
            "return" => match self.ahead(0) {
                (Token::Semicolon | Token::Comma | Token::CloseRound | Token::End, _) | (_, "else") => {
                    (sym::RETURN, vec![])
                }
                _ => (sym::RETURN, vec![self.expression_to(extent)?]),
            },
            "case" => (sym::CASE, [vec![self.until("of")?], self.rules()?].concat()),
            "try" => (sym::TRY, [vec![self.until("catch")?], self.rules()?].concat()),
            "rs" => (sym::RS, [vec![self.binders()?], self.rules()?].concat()),
            _ => {
                let parameters = self.binders()?;
                let locals =
                    if self.take_word("loc") { self.binders()? } else { self.tree.form(sym::GROUP, &[], self.span()) };
                (sym::PROC, vec![parameters, locals, self.bracketed()?])
            }
        })
    }

    fn rules(&mut self) -> Parsed<Vec<NodeId>> {
        let mut number = 0;
        self.separated(Token::OpenRound, |parser, _| parser.rule(&mut number))
    }

    /// `[label:] [condition ->] left = right`, or `modulo(..)`. `number` counts the rules.
    fn rule(&mut self, number: &mut i64) -> Parsed {
        let start = self.span();
        let mut label = None;
        let mut left = self.expression_to(Extent::RuleSide)?;
        if let Kind::Form(sym::CALL, [callee, laws @ ..]) = self.tree.kind(left)
            && self.tree.as_name(*callee) == Some(sym::MODULO)
            && matches!(self.token(), Token::Comma | Token::CloseRound)
        {
            let laws = laws.to_vec();
            return Ok(self.tree.form(sym::LAW, &laws, self.since(start)));
        }
        if self.take(Token::Colon) {
            label = Some(std::mem::replace(&mut left, self.expression_to(Extent::RuleSide)?));
        }
        *number += 1;
        let label = label.unwrap_or_else(|| self.tree.add(Kind::Literal(self.store.int(*number)), start));
        let condition = match self.take_word("->") {
            true => std::mem::replace(&mut left, self.expression_to(Extent::RuleSide)?),
            false => self.tree.add(Kind::Literal(Term::TRUE), start),
        };
        if !self.take_word("=") {
            let error = self.unexpected("`=` and a right side");
            return Err(error.hint("a rule is `left = right` or `condition -> left = right`").into());
        }
        let right = self.expression()?;
        Ok(self.tree.form(sym::ARM, &[label, condition, left, right], self.since(start)))
    }
}

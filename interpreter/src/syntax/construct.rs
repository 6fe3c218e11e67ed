//! Atoms, and the constructs that start with a keyword.

use super::expression::Extent;
use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::{Diagnostic, Kind, NodeId};
use crate::term::{Symbol, Term, sym};

impl Parser<'_> {
    pub fn primary(&mut self, extent: Extent) -> Parsed {
        let start = self.span();
        match self.ahead(0) {
            (Token::Number, _) => self.number(),
            (Token::String, _) => self.string(),
            (Token::Operator, text) => {
                let symbol = self.store.symbol(text);
                Ok(self.leaf(Kind::Literal(symbol)))
            }
            (Token::Backticked, _) => self.word_as_symbol(),
            (Token::Question, _) => self.binder(),
            (Token::Name, _) if self.ahead(1).0 != Token::Becomes => {
                let path = self.path()?;
                if self.token() == Token::OpenCurly { self.record(path) } else { Ok(path) }
            }
            (Token::Name | Token::Keyword | Token::Dollar, word) => {
                let (head, parts) =
                    self.nested(|parser| parser.construct(word, extent)).map_err(|error| self.blame(word, error))?;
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
    pub fn path(&mut self) -> Parsed {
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

    /// A word that is never a name, such as that of a field.
    pub fn word_as_symbol(&mut self) -> Parsed {
        let (span, word) = (self.span(), self.any_word()?);
        Ok(self.tree.add(Kind::Literal(Term::symbol(word)), span))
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

    /// A variable of a rule system, or a `loc`.
    fn variable(&mut self) -> Parsed {
        if self.token() == Token::Dollar { self.primary(Extent::Whole) } else { self.binder() }
    }

    /// Items in parentheses, each of which may have an annotation.
    fn group(&mut self, item: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.span();
        let items = self.separated(Token::OpenRound, |parser| {
            let (start, node) = (parser.span(), item(parser)?);
            parser.annotated(node, start)
        })?;
        Ok(self.tree.form(sym::GROUP, &items, self.since(start)))
    }

    /// What stands between `for` and `in`.
    pub fn loop_pattern(&mut self) -> Parsed {
        let (start, pattern) = (self.span(), self.expression()?);
        let pattern = self.annotated(pattern, start)?;
        self.expect_word("in").map(|()| pattern)
    }

    /// The parts of `target: sort := value`: the target, the value, and the sort if there is one.
    pub fn definition(&mut self, target: NodeId, extent: Extent) -> Parsed<Vec<NodeId>> {
        let sort = self.annotation()?;
        self.expect_word(":=")?;
        Ok([target, self.expression_to(extent)?].into_iter().chain(sort).collect())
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
                (sym::LET, self.definition(target, extent)?)
            }
            "if" => {
                let mut parts = vec![self.until("then")?, self.expression_to(extent)?];
                if self.take_word("else") {
                    parts.push(self.expression_to(extent)?);
                }
                (sym::IF, parts)
            }
            "while" => (sym::WHILE, vec![self.until("do")?, self.expression_to(extent)?]),
            "for" => (sym::FOR, vec![self.loop_pattern()?, self.until("do")?, self.expression_to(extent)?]),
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
            "rs" => (sym::RS, [vec![self.group(Self::variable)?], self.rules()?].concat()),
            _ => {
                let (parameters, result) = (self.group(Self::expression)?, self.result_annotation()?);
                let locals = match self.take_word("loc") {
                    true => self.group(Self::variable)?,
                    false => self.tree.form(sym::GROUP, &[], self.span()),
                };
                (sym::PROC, [parameters, locals, self.bracketed()?].into_iter().chain(result).collect())
            }
        })
    }

    fn rules(&mut self) -> Parsed<Vec<NodeId>> {
        let mut number = 0;
        self.separated(Token::OpenRound, |parser| parser.rule(&mut number))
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

//! The parser's state, its view of the tokens, and the smallest phrases.

use super::lexer::{Token, tokens, unescape};
use super::text::stray;
use super::{Diagnostic, Kind, MOST_NESTING, NodeId, SourceId, Span, Tree};
use crate::term::{Store, Symbol, Term, deeper};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use std::ops::Range;

pub(super) type Parsed<T = NodeId> = Result<T, Box<Diagnostic>>;

/// Room for up to this many tokens is made at once.
const USUAL_TOKENS: usize = 8_000;

pub(super) struct Parser<'a> {
    pub store: &'a mut Store,
    pub tree: Tree,
    text: &'a str,
    source: SourceId,
    /// It ends with `Token::End`.
    tokens: Vec<(Token, u32, u32)>,
    /// The index of the token at hand.
    pub position: usize,
    /// How many constructs are open.
    depth: usize,
    /// Whether a sort, an annotation or a record was read.
    pub has_sorts: bool,
}

/// The term that `text` spells, with nothing evaluated.
pub fn parse_term(store: &mut Store, text: &str, source: SourceId) -> Parsed<Term> {
    let mut parser = Parser::new(store, text, source)?;
    let node = parser.expression()?;
    parser.expect(Token::End, "the end of the term")?;
    Ok(parser.tree.to_term(node, parser.store))
}

impl<'a> Parser<'a> {
    pub fn new(store: &'a mut Store, text: &'a str, source: SourceId) -> Parsed<Self> {
        if u32::try_from(text.len()).is_err() {
            return Err(Diagnostic::error(Span::new(source, 0..1), "this text is longer than 4 GiB").into());
        }
        Ok(Self::over(store, text, Span::new(source, 0..text.len())))
    }

    pub fn over(store: &'a mut Store, text: &'a str, Span { source, start, end }: Span) -> Self {
        let tokens = placed_tokens(text, start as usize..end as usize);
        let tree = Tree::with_capacity(tokens.len().min(USUAL_TOKENS));
        Self { store, tree, text, source, tokens, position: 0, depth: 0, has_sorts: false }
    }

    /// Reads a stretch of the text that lies inside the token at hand.
    pub fn within(&mut self, range: Range<usize>, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let tokens = std::mem::replace(&mut self.tokens, placed_tokens(self.text, range));
        let position = std::mem::take(&mut self.position);
        let node = read(self).and_then(|node| self.expect(Token::End, "the rest of the string").map(|_| node));
        (self.tokens, self.position) = (tokens, position);
        node
    }

    /// Reads something that may hold more of its own kind.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MOST_NESTING {
            return Err(Diagnostic::error(self.span(), format!("code may nest {MOST_NESTING} deep at most")).into());
        }
        self.depth += 1;
        let result = deeper(|| read(self));
        self.depth -= 1;
        result
    }

    /// The token `distance` ahead, and its text.
    #[inline]
    pub fn ahead(&self, distance: usize) -> (Token, &'a str) {
        let (token, start, end) = self.tokens[(self.position + distance).min(self.tokens.len() - 1)];
        (token, &self.text[start as usize..end as usize])
    }

    pub fn token(&self) -> Token {
        self.tokens[self.position].0
    }

    pub fn span(&self) -> Span {
        let (_, start, end) = self.tokens[self.position];
        Span { source: self.source, start, end }
    }

    /// Whether the token at hand is a name in the first column.
    pub fn starts_line(&self) -> bool {
        self.token() == Token::Name && self.text[..self.span().start as usize].ends_with(['\n', '\r'])
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        Span { end: self.tokens[self.position.saturating_sub(1)].2, ..start }
    }

    pub fn advance(&mut self) -> Span {
        let span = self.span();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        span
    }

    pub fn take(&mut self, token: Token) -> bool {
        self.token() == token && {
            self.advance();
            true
        }
    }

    /// Takes a keyword, an operator or a word that is special only in its place.
    pub fn take_word(&mut self, word: &str) -> bool {
        self.ahead(0).1 == word && self.take(self.token())
    }

    pub fn expect(&mut self, token: Token, wanted: &str) -> Parsed<Span> {
        if self.token() == token { Ok(self.advance()) } else { Err(self.unexpected(wanted)) }
    }

    pub fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.take_word(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        let (token, text) = self.ahead(0);
        let error = |message: String| Diagnostic::error(self.span(), message);
        Box::new(match (token, text.chars().next().unwrap_or(' ')) {
            _ if self.ahead(1).1 == "\0" => not_text(self.span()),
            (Token::End, _) => error(format!("expected {wanted}, but the text ends")),
            (Token::OpenComment, _) => error("this comment has no end".into()).hint("close it with `*/`"),
            (Token::Invalid, '"') if text.lines().next().is_some_and(|line| line.contains(r"\(")) => {
                error("this \" has no partner".into())
                    .hint(r"`\(` puts in a value and needs its `)`; `\\(` is plain text")
            }
            (Token::Invalid, '"' | '`') => error(format!("this {} has no partner", &text[..1])),
            (Token::Invalid, char::REPLACEMENT_CHARACTER | '\0') => not_text(self.span()),
            (Token::Invalid, '!') => error("`!` is not an operator".into()).hint("negation is `~`"),
            (Token::Invalid, other) => error(stray(other)),
            (Token::Keyword, _) if text == "else" => {
                error(format!("expected {wanted}, found `else`")).hint("no `;` goes before `else`")
            }
            (Token::Keyword, _) => error(format!("expected {wanted}, found the keyword `{text}`"))
                .hint(format!("a keyword is a symbol only in backticks: `{text}`")),
            _ => error(format!("expected {wanted}, found `{}`", &text[..text.floor_char_boundary(40)])),
        })
    }

    pub fn leaf(&mut self, kind: Kind<&[NodeId]>) -> NodeId {
        let span = self.advance();
        self.tree.add(kind, span)
    }

    pub fn name(&mut self) -> Parsed {
        match self.ahead(0) {
            (Token::Name, text) => {
                let name = self.store.intern(text);
                Ok(self.leaf(Kind::Name(name)))
            }
            _ => Err(self.unexpected("a name")),
        }
    }

    /// Takes a name, a keyword or backticked text, as after `?` or `::`.
    pub fn any_word(&mut self) -> Parsed<Symbol> {
        let symbol = match self.ahead(0) {
            (Token::Name | Token::Keyword, text) | (Token::Operator, text @ "is") => self.store.intern(text),
            (Token::Backticked, _) => {
                let text = String::from_utf8(self.unescaped()?).map_err(|_| not_text(self.span()))?;
                self.store.intern(&text)
            }
            _ => return Err(self.unexpected("a name")),
        };
        self.advance();
        Ok(symbol)
    }

    /// The contents of the string or backticked symbol at hand.
    pub fn unescaped(&self) -> Parsed<Vec<u8>> {
        self.unescaped_part(1..self.ahead(0).1.len() - 1)
    }

    pub fn unescaped_part(&self, range: Range<usize>) -> Parsed<Vec<u8>> {
        let text = &self.ahead(0).1[range.clone()];
        unescape(text).map_err(|offset| {
            let start = self.span().start + (range.start + offset) as u32;
            let span = Span { source: self.source, start, end: start + 2 };
            Box::new(match text[offset..].starts_with('\\') {
                true => Diagnostic::error(span, "this is not an escape")
                    .hint(r#"the escapes are \n \t \r \0 \\ \" \` \xFF and \u{44F}"#),
                false => not_text(span),
            })
        })
    }

    pub fn number(&mut self) -> Parsed {
        let text = self.ahead(0).1;
        if text.len() > 1_000_000 {
            return Err(Diagnostic::error(self.span(), "this number has more than a million digits").into());
        }
        let term = match text.parse::<i64>() {
            Ok(value) => self.store.int(value),
            Err(_) => {
                let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
                let digits: IBig = [whole, fraction].concat().parse().map_err(|_| self.unexpected("a number"))?;
                self.store.number(RBig::from_parts(digits, UBig::from(10u8).pow(fraction.len())))
            }
        };
        Ok(self.leaf(Kind::Literal(term)))
    }

    /// Items in brackets, separated by commas.
    pub fn separated(&mut self, open: Token, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed<Vec<NodeId>> {
        let (opener, close, closer) = match open {
            Token::OpenCurly => ("`{`", Token::CloseCurly, "`,` or `}`"),
            Token::OpenSquare => ("`[`", Token::CloseSquare, "`,` or `]`"),
            _ => ("`(`", Token::CloseRound, "`,` or `)`"),
        };
        self.expect(open, opener)?;
        let mut items = Vec::new();
        while self.token() != close {
            items.push(item(self)?);
            if !self.take(Token::Comma) {
                break;
            }
        }
        self.expect(close, closer)?;
        Ok(items)
    }
}

/// The tokens of a stretch of the text, and then `Token::End`.
fn placed_tokens(text: &str, stretch: Range<usize>) -> Vec<(Token, u32, u32)> {
    let (offset, end) = (stretch.start, stretch.end as u32);
    let placed =
        |(token, range): (Token, Range<usize>)| (token, (offset + range.start) as u32, (offset + range.end) as u32);
    let mut all = Vec::with_capacity((stretch.len() / 2).min(USUAL_TOKENS) + 1);
    all.extend(tokens(&text[stretch]).map(placed));
    all.push((Token::End, end, end));
    all
}

fn not_text(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this is not UTF-8 text")
        .hint("if the file is in UTF-16, Latin-1 or the like, save it as UTF-8")
}

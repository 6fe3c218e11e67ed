//! Sorts as they are written, in declarations and in annotations.
//!
//! Their trees have the shape of the expressions that they look like, so the sort after `is` needs no other parser.

use super::lexer::Token;
use super::operator::{self, Grouping, PREFIX};
use super::parser::{Parsed, Parser};
use super::{Diagnostic, Kind, NodeId, Span};
use crate::term::{Term, deeper, sym};

/// How deeply a sort may nest.
pub const MOST_SORT_NESTING: usize = 200;

/// `sort Name[Parameters] = body`.
pub struct SortDeclaration {
    pub name: NodeId,
    pub parameters: Vec<NodeId>,
    pub body: NodeId,
    pub exported: bool,
    /// From the word `sort` to the end of the body.
    pub span: Span,
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// The body of a procedure follows, so a `(` after a name need not start arguments.
    before_body: bool,
}

impl Place {
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn in_brackets(self) -> Self {
        Self { before_body: false, ..self.deeper() }
    }
}

impl Parser<'_> {
    pub(super) fn sort_declaration(&mut self, exported: bool) -> Parsed<SortDeclaration> {
        let (start, name) = (self.advance(), self.name()?);
        let parameters = match self.token() {
            Token::OpenSquare => self.separated(Token::OpenSquare, Self::name)?,
            _ => Vec::new(),
        };
        self.expect_word("=")?;
        self.has_sorts = true;
        self.take_word("|");
        let body = self.alternatives(Place::default())?;
        Ok(SortDeclaration { name, parameters, body, exported, span: self.since(start) })
    }

    /// `: sort`, if a colon is at hand.
    pub(super) fn annotation(&mut self) -> Parsed<Option<NodeId>> {
        self.annotation_at(Place::default())
    }

    pub(super) fn result_annotation(&mut self) -> Parsed<Option<NodeId>> {
        self.annotation_at(Place { depth: 0, before_body: true })
    }

    fn annotation_at(&mut self, place: Place) -> Parsed<Option<NodeId>> {
        if !self.take(Token::Colon) {
            return Ok(None);
        }
        let (start, sort) = (self.span(), self.alternatives(place)?);
        Ok(Some(self.as_sort(sort, self.since(start))))
    }

    /// Marks a tree as a sort, whose names are neither values nor binders.
    pub(super) fn as_sort(&mut self, sort: NodeId, span: Span) -> NodeId {
        self.has_sorts = true;
        self.tree.form(sym::SORT, &[sort], span)
    }

    /// What was just read from `start` on, with the annotation that follows it, if one does.
    pub(super) fn annotated(&mut self, node: NodeId, start: Span) -> Parsed {
        Ok(match self.annotation()? {
            Some(sort) => self.tree.form(sym::SORTED, &[node, sort], self.since(start)),
            None => node,
        })
    }

    fn alternatives(&mut self, place: Place) -> Parsed {
        let (start, first) = (self.span(), self.sort_operation(0, place)?);
        if self.ahead(0).1 != "|" {
            return Ok(first);
        }
        let mut all = vec![first];
        while self.take_word("|") {
            all.push(self.sort_operation(0, place)?);
        }
        Ok(self.tree.form(sym::UNION, &all, self.since(start)))
    }

    /// Sorts joined by operators of at least this level, other than `|`.
    fn sort_operation(&mut self, loosest: u8, mut place: Place) -> Parsed {
        if place.depth > MOST_SORT_NESTING {
            let message = format!("a sort may nest {MOST_SORT_NESTING} deep at most");
            return Err(Diagnostic::error(self.span(), message).into());
        }
        let (start, mut left) = (self.span(), deeper(|| self.sort_operand(place))?);
        while let (Token::Operator, text) = self.ahead(0)
            && let operator = self.store.intern(text)
            && let Some((level, grouping)) = operator::infix(self.store, operator)
            && operator != sym::OR
            && level >= loosest
        {
            self.advance();
            place = place.deeper();
            let right = self.sort_operation(level + u8::from(grouping != Grouping::Right), place)?;
            left = self.tree.form(operator, &[left, right], self.since(start));
        }
        Ok(left)
    }

    fn sort_operand(&mut self, place: Place) -> Parsed {
        let start = self.span();
        let head = match self.ahead(0) {
            (Token::OpenRound, _) => return self.round_sort(place),
            (Token::OpenCurly, _) => {
                let fields = self.separated(Token::OpenCurly, |parser| parser.field_sort(place.in_brackets()))?;
                return Ok(self.tree.form(sym::FIELDS, &fields, self.since(start)));
            }
            (Token::Number, _) => return self.number(),
            (Token::Operator, text @ ("-" | "~")) => {
                self.advance();
                let (operator, operand) = (self.store.intern(text), self.sort_operation(PREFIX, place.deeper())?);
                return Ok(self.tree.form(operator, &[operand], self.since(start)));
            }
            (Token::Name, _) => self.path()?,
            (Token::Quote | Token::Backticked, _) => {
                self.take(Token::Quote);
                self.word_as_symbol()?
            }
            _ => return Err(self.unexpected("a sort")),
        };
        let (form, open) = match self.token() {
            Token::OpenSquare => (sym::INDEX, Token::OpenSquare),
            Token::OpenRound if !place.before_body || self.precedes_body() => (sym::CALL, Token::OpenRound),
            _ => return Ok(head),
        };
        let arguments = self.separated(open, |parser| parser.alternatives(place.in_brackets()))?;
        Ok(self.tree.form(form, &[&[head], &arguments[..]].concat(), self.since(start)))
    }

    /// Whether the bracket at hand holds a constructor's arguments: it touches the name, and more is to come.
    fn precedes_body(&self) -> bool {
        if self.since(self.span()).end != self.span().start {
            return false;
        }
        let mut open = 0;
        let closing = (0..).find(|&distance| {
            let token = self.ahead(distance).0;
            open += i32::from(token == Token::OpenRound) - i32::from(token == Token::CloseRound);
            open == 0 || token == Token::End
        });
        matches!(self.ahead(closing.unwrap_or(0) + 1).1, "(" | "|" | "loc")
    }

    /// A function, a tuple, or a sort in parentheses. There `|` is the operator, which has no other way to be written.
    fn round_sort(&mut self, place: Place) -> Parsed {
        let start = self.span();
        let mut items = self.separated(Token::OpenRound, |parser| match parser.ahead(0).1 {
            ".." => parser.field_sort(place),
            _ => parser.alternatives(place.in_brackets()),
        })?;
        if self.take_word("->") {
            items.push(self.alternatives(place.deeper())?);
            return Ok(self.tree.form(sym::FUNCTION, &items, self.since(start)));
        }
        let span = self.since(start);
        let &[only] = &items[..] else { return Ok(self.tree.form(sym::TUPLE, &items, span)) };
        match self.tree.kind(only) {
            Kind::Form(sym::UNION, &[left, right]) => {
                let bar = self.tree.add(Kind::Literal(Term::symbol(sym::OR)), span);
                Ok(self.tree.form(sym::CALL, &[bar, left, right], span))
            }
            Kind::Form(sym::UNION, _) => {
                Err(Diagnostic::error(span, "in parentheses, `|` is an operator of two sorts")
                    .hint("alternatives need no parentheses")
                    .into())
            }
            _ => Ok(only),
        }
    }

    /// `name: sort`, `name?: sort`, or `..` for any other keys.
    fn field_sort(&mut self, place: Place) -> Parsed {
        let start = self.span();
        if self.take_word("..") {
            return Ok(self.tree.form(sym::REST, &[], start));
        }
        let name = self.word_as_symbol()?;
        let head = if self.take(Token::Question) { sym::OPTIONAL } else { sym::ENTRY };
        self.expect(Token::Colon, "`:` and a sort")?;
        let sort = self.alternatives(place)?;
        Ok(self.tree.form(head, &[name, sort], self.since(start)))
    }
}

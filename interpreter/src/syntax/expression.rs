//! Operators and brackets. They wait on an explicit stack, so data of any depth can be read.

use super::lexer::Token;
use super::operator::{self, Grouping, PREFIX, PRIMARY};
use super::parser::{Parsed, Parser};
use super::{Diagnostic, Kind, NodeId, Span};
use crate::term::{Symbol, Term, sym};

#[derive(Clone, Copy)]
struct Operand {
    node: NodeId,
    /// With any parentheses around it.
    span: Span,
}

enum Pending {
    Prefix {
        operator: Symbol,
        level: u8,
        start: Span,
    },
    Infix {
        operator: Symbol,
        level: u8,
        left: Operand,
    },
    /// Its items so far are in `Stack::items`, from `first` on. A round bracket starts as a `GROUP`.
    Bracket {
        head: Symbol,
        start: Span,
        first: usize,
    },
}

#[derive(Default)]
struct Stack {
    pending: Vec<Pending>,
    items: Vec<NodeId>,
    brackets: usize,
}

impl Stack {
    fn open(&mut self, head: Symbol, start: Span, subject: Option<NodeId>) {
        self.pending.push(Pending::Bracket { head, start, first: self.items.len() });
        self.items.extend(subject);
        self.brackets += 1;
    }
}

/// Where an expression ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    /// At the first `->` or `=` outside brackets.
    RuleSide,
    /// With its first bracket.
    Bracket,
}

fn closer(head: Symbol) -> (Token, &'static str) {
    match head {
        sym::LIST | sym::INDEX => (Token::CloseSquare, "`,` or `]`"),
        sym::OPEN_LIST => (Token::CloseSquare, "`]` after the rest of the list"),
        sym::MAP | sym::SET => (Token::CloseCurly, "`,` or `}`"),
        sym::KEY => (Token::CloseRound, "`)` after the key"),
        sym::BLOCK => (Token::CloseRound, "`;` or `)`"),
        sym::GROUP => (Token::CloseRound, "`,`, `;` or `)`"),
        _ => (Token::CloseRound, "`,` or `)`"),
    }
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed {
        self.expression_to(Extent::Whole)
    }

    pub fn expression_to(&mut self, extent: Extent) -> Parsed {
        let mut stack = Stack::default();
        let mut current: Option<Operand> = None;
        loop {
            let inner = if stack.brackets == 0 { extent } else { Extent::Whole };
            let Some(operand) = current.take() else {
                current = self.operand_or_opening(&mut stack, inner)?;
                continue;
            };
            match self.ahead(0) {
                _ if inner == Extent::Bracket => return Ok(operand.node),
                (token @ (Token::OpenRound | Token::OpenSquare), _) => {
                    self.advance();
                    let head = if token == Token::OpenRound { sym::CALL } else { sym::INDEX };
                    stack.open(head, operand.span, Some(operand.node));
                    current = if head == sym::CALL { self.close(&mut stack) } else { None };
                }
                (Token::Hash, _) => {
                    self.advance();
                    if self.take(Token::OpenRound) {
                        stack.open(sym::KEY, operand.span, Some(operand.node));
                    } else {
                        let (name, span) = (self.word_as_symbol()?, self.since(operand.span));
                        current = Some(Operand { node: self.tree.form(sym::FIELD, &[operand.node, name], span), span });
                    }
                }
                (Token::Operator, text) if !(inner == Extent::RuleSide && matches!(text, "->" | "=")) => {
                    self.push_infix(&mut stack, operand, text)?;
                }
                _ => {
                    let operand = self.reduce(&mut stack, operand, 0);
                    if stack.brackets == 0 {
                        return Ok(operand.node);
                    }
                    stack.items.push(operand.node);
                    current = self.after_item(&mut stack)?;
                }
            }
        }
    }

    fn operand_or_opening(&mut self, stack: &mut Stack, extent: Extent) -> Parsed<Option<Operand>> {
        let (start, (token, text)) = (self.span(), self.ahead(0));
        let head = match token {
            Token::OpenRound => sym::GROUP,
            Token::OpenSquare => sym::LIST,
            Token::OpenCurly => sym::MAP,
            Token::OpenSet => sym::SET,
            Token::Quote => sym::QUOTE,
            Token::Operator if !self.operator_is_alone() => self.store.intern(text),
            _ => {
                let node = self.primary(extent)?;
                return Ok(Some(Operand { node, span: self.since(start) }));
            }
        };
        match (head, stack.pending.last_mut()) {
            (sym::GROUP | sym::LIST | sym::MAP | sym::SET, _) => {
                self.advance();
                stack.open(head, start, None);
                return Ok(self.close(stack));
            }
            (sym::RANGE, Some(Pending::Bracket { head: list @ sym::LIST, .. })) => *list = sym::OPEN_LIST,
            (sym::QUOTE, _) => stack.pending.push(Pending::Prefix { operator: head, level: PRIMARY, start }),
            _ if operator::is_prefix(head) => {
                stack.pending.push(Pending::Prefix { operator: head, level: PREFIX, start })
            }
            _ => return Err(self.unexpected("a term")),
        }
        self.advance();
        Ok(None)
    }

    fn operator_is_alone(&self) -> bool {
        use Token::{CloseCurly, CloseRound, CloseSquare, Colon, Comma, End, Semicolon};
        matches!(self.ahead(1).0, Comma | Semicolon | Colon | CloseRound | CloseSquare | CloseCurly | End)
    }

    fn push_infix(&mut self, stack: &mut Stack, operand: Operand, text: &str) -> Parsed<()> {
        let operator = self.store.intern(text);
        let Some((level, grouping)) = operator::infix(self.store, operator) else {
            return Err(self.unexpected("an operator between two terms"));
        };
        let left = self.reduce(stack, operand, if grouping == Grouping::Left { level } else { level + 1 });
        if let Some(&Pending::Infix { operator: earlier, level: same, .. }) = stack.pending.last()
            && same == level
            && grouping == Grouping::None
        {
            let message = format!("`{}` and `{text}` do not group", self.store.name(earlier));
            return Err(Diagnostic::error(self.span(), message).hint("add parentheses").into());
        }
        self.advance();
        if self.token() == Token::Operator && self.operator_is_alone() {
            return Err(self.unexpected("a term"));
        }
        stack.pending.push(Pending::Infix { operator, level, left });
        Ok(())
    }

    /// Applies the waiting operators of at least this level.
    fn reduce(&mut self, stack: &mut Stack, mut right: Operand, loosest: u8) -> Operand {
        loop {
            let (operator, left, span) = match stack.pending.last() {
                Some(&Pending::Prefix { operator, level, start }) if level >= loosest => {
                    (operator, None, start.to(right.span))
                }
                Some(&Pending::Infix { operator, level, left }) if level >= loosest => {
                    (operator, Some(left), left.span.to(right.span))
                }
                _ => return right,
            };
            stack.pending.pop();
            let node = match (self.spelled_number(operator, left, right), left) {
                (Some(number), _) => self.tree.add(Kind::Literal(number), span),
                (None, Some(left)) => self.tree.form(operator, &[left.node, right.node], span),
                (None, None) => self.tree.form(operator, &[right.node], span),
            };
            right = Operand { node, span };
        }
    }

    /// `-7` and an unspaced `1/3` are numbers, not operations.
    fn spelled_number(&mut self, operator: Symbol, left: Option<Operand>, right: Operand) -> Option<Term> {
        let bare = |operand: Operand| match self.tree.kind(operand.node) {
            Kind::Literal(term) if self.store.is_number(term) && self.tree.span(operand.node) == operand.span => {
                Some(term)
            }
            _ => None,
        };
        let operands = match (operator, left) {
            (sym::MINUS, None) => vec![bare(right)?],
            (sym::DIVIDE, Some(left)) if left.span.end + 1 == right.span.start => [bare(left)?, bare(right)?]
                .into_iter()
                .map(|term| self.store.is_integer(term).then_some(term))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        self.store.fold(operator, &operands).ok()?
    }

    /// Takes the separator or the closer after an item in brackets.
    fn after_item(&mut self, stack: &mut Stack) -> Parsed<Option<Operand>> {
        let Some(Pending::Bracket { head, start, first }) = stack.pending.last_mut() else { return Ok(None) };
        if *head == sym::MAP && (stack.items.len() - *first) % 2 == 1 {
            return self.expect(Token::Colon, "`:` and a value").map(|_| None);
        }
        if let (sym::LIST | sym::SET, 1) | (sym::MAP, 2) = (*head, stack.items.len() - *first)
            && self.ahead(0).1 == "for"
        {
            let head = *head;
            return self.comprehension(stack, head).map(Some);
        }
        let separated = match (self.token(), *head) {
            (Token::Semicolon, sym::GROUP | sym::BLOCK) => Some(sym::BLOCK),
            (Token::Comma, sym::GROUP) => Some(sym::TUPLE),
            (Token::Comma, other) if !matches!(other, sym::BLOCK | sym::KEY) => Some(other),
            _ => None,
        };
        if let Some(kind) = separated {
            *head = kind;
            self.advance();
        }
        let (head, start) = (*head, *start);
        match self.close(stack) {
            None if separated.is_none() || head == sym::OPEN_LIST => {
                let error = self.unexpected(closer(head).1);
                Err(if self.token() == Token::End { error.label(start, "this is still open").into() } else { error })
            }
            closed => Ok(closed),
        }
    }

    /// The rest of the innermost bracket, whose element is followed by `for`.
    fn comprehension(&mut self, stack: &mut Stack, head: Symbol) -> Parsed<Operand> {
        let clauses = self.nested(Self::clauses)?;
        let wanted = if head == sym::LIST { "`for`, `if` or `]`" } else { "`for`, `if` or `}`" };
        let Operand { node, span } = self.close(stack).ok_or_else(|| self.unexpected(wanted))?;
        Ok(Operand { node: self.tree.form(sym::GATHER, &[&[node], &clauses[..]].concat(), span), span })
    }

    /// Ends the innermost bracket, if its closer is at hand.
    fn close(&mut self, stack: &mut Stack) -> Option<Operand> {
        let Some(&Pending::Bracket { head, start, first }) = stack.pending.last() else { return None };
        self.take(closer(head).0).then_some(())?;
        let span = self.since(start);
        let node = match (head, &stack.items[first..]) {
            (sym::GROUP, []) => self.tree.form(sym::TUPLE, &[], span),
            (sym::GROUP | sym::TUPLE, &[only]) => match self.tree.kind(only) {
                Kind::Form(sym::LET, _) => self.tree.form(sym::BLOCK, &[only], span),
                _ => only,
            },
            (_, items) => self.tree.form(head, items, span),
        };
        stack.pending.pop();
        stack.items.truncate(first);
        stack.brackets -= 1;
        Some(Operand { node, span })
    }
}

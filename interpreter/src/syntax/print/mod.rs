//! Terms as text that reads back as the same term. The text is handed over in pieces, since it may be huge.

mod layer;

pub(super) use layer::{Piece, pieces};

use super::lexer::{Token, escape, sole_token};
use super::operator::{self, Grouping, PREFIX, PRIMARY};
use crate::fault::{Fault, Outcome};
use crate::term::{Store, Symbol, Term, View, sym};
use crate::visible::visible;
use std::io::Write;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As the language writes it.
    Source,
    /// Every application as `head(arguments)`, and every name as it is.
    Prefix,
    /// As the language writes it, but a [`verbatim`] symbol as its text.
    Sketch,
}

/// Starts the name of a verbatim symbol.
const VERBATIM: char = '\0';

/// A symbol that stands for some text in a term that is only shown.
pub fn verbatim(store: &mut Store, text: &str) -> Term {
    store.symbol(&format!("{VERBATIM}{}", visible(text.as_bytes())))
}

pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Outcome<()>;

#[derive(Clone, Copy)]
enum Task {
    /// A term between delimiters.
    Item(Term),
    /// An operand, which takes parentheses if it binds more loosely than this level.
    Operand(Term, u8),
    /// What follows an element of a list.
    Rest(Term),
    Infix(Symbol),
    Text(&'static str),
    /// So many `)`.
    Close(u32),
}

struct Printer<'a> {
    store: &'a Store,
    style: Style,
    tasks: Vec<Task>,
    out: Vec<u8>,
    /// The last symbols found to need no backticks.
    plain: [Option<Symbol>; 32],
    /// The most applications of one symbol that are written in one go.
    most_repeats: usize,
    /// The rest of a chain such as `1.2.3`, and how many of its first dots stand between digits.
    dots: Option<(Term, usize)>,
    /// Why a long number was not written.
    stopped: Option<Fault>,
}

const PIECE: usize = 1 << 15;
/// Tighter than any term: forces parentheses.
const ENCLOSED: u8 = PRIMARY + 1;

pub fn write(store: &Store, term: Term, style: Style, sink: Sink) -> Outcome<()> {
    let mut printer = Printer::new(store, style, PIECE);
    printer.tasks.push(Task::Item(term));
    while let Some(task) = printer.tasks.pop() {
        printer.perform(task);
        printer.stopped.take().map_or(Ok(()), Err)?;
        if printer.out.len() >= PIECE {
            sink(&printer.out)?;
            printer.out.clear();
        }
    }
    sink(&printer.out)
}

/// The start of a term's text, and whether that is all of it.
pub fn start(store: &Store, term: Term, style: Style, most_bytes: usize) -> (String, bool) {
    let mut bytes = Vec::new();
    let whole = write(store, term, style, &mut |piece| {
        bytes.extend(piece);
        if bytes.len() > most_bytes { Err(Fault::exit(0)) } else { Ok(()) }
    });
    let text = String::from_utf8_lossy(&bytes);
    match whole {
        Ok(()) => (text.into_owned(), true),
        Err(_) => (format!("{} …", &text[..text.floor_char_boundary(most_bytes)]), false),
    }
}

impl<'a> Printer<'a> {
    fn new(store: &'a Store, style: Style, most_repeats: usize) -> Self {
        Self {
            store,
            style,
            tasks: Vec::new(),
            out: Vec::new(),
            plain: [None; 32],
            most_repeats,
            dots: None,
            stopped: None,
        }
    }

    fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn perform(&mut self, task: Task) {
        match task {
            Task::Item(term) => self.item(term),
            Task::Operand(term, level) if self.level(term) < level => {
                self.text("(");
                self.close();
                self.item(term);
            }
            Task::Operand(term, _) => match term.as_symbol() {
                Some(symbol) if symbol != sym::TUPLE => self.word(symbol),
                _ => self.item(term),
            },
            Task::Rest(Term::NIL) => self.text("]"),
            Task::Rest(rest) => match self.store.as_cons(rest) {
                Some((first, rest)) => self.tasks.extend([Task::Rest(rest), Task::Item(first), Task::Text(", ")]),
                None => {
                    self.tasks.extend([Task::Text("]"), Task::Operand(rest, 0), Task::Text(".."), Task::Text(", ")])
                }
            },
            Task::Infix(operator @ (sym::DOT | sym::RANGE | sym::POWER)) => self.text(self.store.name(operator)),
            Task::Infix(operator) => [" ", self.store.name(operator), " "].into_iter().for_each(|text| self.text(text)),
            Task::Text(text) => self.text(text),
            Task::Close(count) => self.out.resize(self.out.len() + count as usize, b')'),
        }
    }

    fn close(&mut self) {
        match self.tasks.last_mut() {
            Some(Task::Close(count)) => *count += 1,
            _ => self.tasks.push(Task::Close(1)),
        }
    }

    /// How tightly the text of a term holds together.
    fn level(&self, term: Term) -> u8 {
        match self.store.view(term) {
            View::Number if !self.store.is_integer(term) || self.store.compare(term, Term::ZERO).is_lt() => 0,
            View::Application(head, [_]) if operator::is_prefix(head) => PREFIX,
            View::Application(head, [_, _]) => operator::infix(self.store, head).map_or(PRIMARY, |(level, _)| level),
            _ => PRIMARY,
        }
    }

    /// Whether the symbol is spelled as an identifier.
    fn is_plain(&mut self, symbol: Symbol) -> bool {
        let known = &mut self.plain[(Term::symbol(symbol).bits() >> 4) as usize % 32];
        if *known != Some(symbol) && sole_token(self.store.name(symbol)) == Some(Token::Name) {
            *known = Some(symbol);
        }
        *known == Some(symbol)
    }

    /// A symbol, in backticks unless it is an identifier.
    fn word(&mut self, symbol: Symbol) {
        let name = self.store.name(symbol);
        if self.style == Style::Prefix || self.is_plain(symbol) {
            self.text(name)
        } else if let Some(text) = name.strip_prefix(VERBATIM).filter(|_| self.style == Style::Sketch) {
            self.text(text)
        } else {
            escape(name.as_bytes(), '`', &mut self.out)
        }
    }

    fn separated(&mut self, items: &[Term]) {
        for (index, &item) in items.iter().enumerate().rev() {
            self.tasks.push(Task::Item(item));
            self.tasks.extend((index > 0).then_some(Task::Text(", ")));
        }
    }

    fn item(&mut self, term: Term) {
        let store = self.store;
        match store.view(term) {
            View::Number => match term.as_small() {
                Some(value) => drop(write!(self.out, "{value}")),
                None => store
                    .digits(term)
                    .map_or_else(|fault| self.stopped = Some(fault), |text| self.out.extend(text.bytes())),
            },
            View::String(bytes) => escape(bytes, '"', &mut self.out),
            View::Symbol(symbol) if self.style == Style::Prefix || self.is_plain(symbol) => {
                self.text(store.name(symbol))
            }
            View::Symbol(sym::TUPLE) => self.text("()"),
            View::Symbol(symbol) => {
                let operator = symbol == sym::NOT || symbol != sym::IS && operator::infix(store, symbol).is_some();
                if operator { self.text(store.name(symbol)) } else { self.word(symbol) }
            }
            View::Variable(name) => {
                self.text("?");
                self.word(name);
            }
            View::Application(head, arguments) => self.application(term, head, arguments),
            View::Nil => self.text("[]"),
            View::Cons(first, rest) => self.tasks.extend([Task::Rest(rest), Task::Item(first), Task::Text("[")]),
            View::Map => {
                self.text("{");
                self.tasks.push(Task::Text("}"));
                for (index, (key, value)) in store.map_entries(term).into_iter().enumerate().rev() {
                    self.tasks.extend([Task::Item(value), Task::Text(": "), Task::Item(key)]);
                    self.tasks.extend((index > 0).then_some(Task::Text(", ")));
                }
            }
            View::Set => {
                self.text("#{");
                self.tasks.push(Task::Text("}"));
                self.separated(&store.map_keys(term));
            }
            View::Function => drop(write!(self.out, "<{}>", store.noun(store.children(term)[0]))),
            View::Handle => drop(write!(self.out, "<{}>", store.noun(term))),
        }
    }

    fn application(&mut self, term: Term, head: Symbol, arguments: &[Term]) {
        match (head, arguments) {
            _ if self.style == Style::Prefix || self.is_plain(head) => self.prefix_form(term, head, arguments),
            (_, &[operand]) if operator::is_prefix(head) => {
                self.text(self.store.name(head));
                let reads_as_number = head == sym::MINUS && self.store.is_number(operand);
                self.tasks.push(Task::Operand(operand, if reads_as_number { ENCLOSED } else { PREFIX }));
            }
            (_, &[left, right]) if let Some((level, grouping)) = operator::infix(self.store, head) => {
                let side = |side: Grouping| if grouping == side { level } else { level + 1 };
                let reads_as_decimal = head == sym::DOT && self.must_part_digits(term);
                let left = Task::Operand(left, if reads_as_decimal { ENCLOSED } else { side(Grouping::Left) });
                self.tasks.extend([Task::Operand(right, side(Grouping::Right)), Task::Infix(head), left]);
            }
            (sym::INDEX, [subject, indices @ ..]) if !indices.is_empty() => {
                self.tasks.push(Task::Text("]"));
                self.separated(indices);
                self.tasks.extend([Task::Text("["), Task::Operand(*subject, PRIMARY)]);
            }
            (sym::CALL, [callee, rest @ ..]) if callee.as_variable().is_some() => {
                self.close();
                self.separated(rest);
                self.tasks.extend([Task::Text("("), Task::Item(*callee)]);
            }
            (sym::TUPLE, [_, _, ..]) => {
                self.text("(");
                self.close();
                self.separated(arguments);
            }
            _ => self.prefix_form(term, head, arguments),
        }
    }

    fn prefix_form(&mut self, term: Term, head: Symbol, arguments: &[Term]) {
        let start = self.out.len();
        self.word(head);
        self.text("(");
        self.close();
        let &[inner] = arguments else { return self.separated(arguments) };
        // Numerals such as `s(s(s(z)))` are most of what rewriting prints.
        let opening = self.out.len() - start;
        let (inner, repeats) = self.store.descend(inner, self.store.key(term), self.most_repeats / opening.max(1));
        let end = self.out.len() + repeats * opening;
        while self.out.len() < end {
            self.out.extend_from_within(start..self.out.len().min(start + end - self.out.len()));
        }
        if let Some(Task::Close(count)) = self.tasks.last_mut() {
            *count += repeats as u32;
        }
        self.tasks.push(Task::Item(inner));
    }

    /// Whether the left operand of this `.` takes parentheses, lest it read as a decimal point. In a chain of numbers
    /// every other one does, counted from the end.
    fn must_part_digits(&mut self, term: Term) -> bool {
        let after_digits = |term: Term| match *self.store.arguments_of(term, sym::DOT)? {
            [left, right] if self.ends_in_digit(left) && self.starts_with_digit(right) => Some(right),
            _ => None,
        };
        let Some(right) = after_digits(term) else { return false };
        let count = match self.dots {
            Some((rest, count)) if rest == term => count,
            _ => std::iter::successors(Some(right), |&rest| after_digits(rest)).count(),
        };
        self.dots = Some((right, count - 1));
        count % 2 == 1
    }

    /// Whether the left operand of `.` ends with a number.
    fn ends_in_digit(&self, mut term: Term) -> bool {
        let mut level = PREFIX;
        while self.level(term) >= level {
            (term, level) = match self.store.view(term) {
                View::Application(sym::MINUS, &[operand]) if self.store.is_number(operand) => return false,
                View::Application(sym::MINUS | sym::NOT, &[operand]) => (operand, PREFIX),
                View::Application(sym::POWER, &[_, exponent]) => (exponent, PREFIX + 1),
                view => return matches!(view, View::Number),
            };
        }
        false
    }

    /// Whether the first thing in the right operand of `.` is a number.
    fn starts_with_digit(&self, mut term: Term) -> bool {
        let mut level = PREFIX - 1;
        while self.level(term) >= level {
            (term, level) = match self.store.view(term) {
                View::Application(sym::DOT, &[left, _]) => (left, PREFIX),
                View::Application(sym::POWER, &[left, _]) | View::Application(sym::INDEX, &[left, _, ..]) => {
                    (left, PRIMARY)
                }
                view => return matches!(view, View::Number),
            };
        }
        false
    }
}

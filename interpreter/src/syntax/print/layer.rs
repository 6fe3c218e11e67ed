//! The printer, stopped after one layer, for those who decide themselves what to do with each part.

use super::{Printer, Style, Task, escape};
use crate::term::{Store, Term};
use dashu_base::BitTest;
use std::f64::consts::LOG10_2;

/// A piece of the text of a term's outermost layer.
#[derive(Clone)]
pub enum Piece<P> {
    /// A head, a bracket or another sign.
    Text(String),
    /// A term without parts, which may be cut short.
    Atom(String),
    Comma,
    /// A binary one, with its spaces.
    Operator(String),
    Part(P),
    /// Stands for something that is left out.
    Omitted(String),
}

/// The outermost layer of a term. Of one that is wider than `most`, only enough is given to show that it is.
pub fn pieces(store: &Store, term: Term, style: Style, most: usize) -> Vec<Piece<Term>> {
    let mut printer = Printer::new(store, style, 0);
    let bits = store.as_number(term).map_or(0, |number| number.numerator().bit_len() + number.denominator().bit_len());
    match store.as_string(term) {
        Some(bytes) => escape(&bytes[..bytes.len().min(4 * most + 4)], '"', &mut printer.out),
        None if bits > 4 * most + 64 => {
            return vec![Piece::Omitted(format!("<about {} digits>", (bits as f64 * LOG10_2).round()))];
        }
        None => printer.item(term),
    }
    let take = |out: &mut Vec<u8>| String::from_utf8_lossy(&std::mem::take(out)).into_owned();
    if printer.tasks.is_empty() {
        return vec![Piece::Atom(take(&mut printer.out))];
    }
    let mut pieces = Vec::new();
    loop {
        pieces.extend((!printer.out.is_empty()).then(|| Piece::Text(take(&mut printer.out))));
        if pieces.len() > 2 * most + 8 {
            printer.tasks.truncate(1);
        }
        match printer.tasks.pop() {
            None => return pieces,
            Some(Task::Rest(_)) if pieces.len() > 2 * most + 8 => printer.text("]"),
            Some(Task::Operand(part, level)) if printer.level(part) < level => {
                printer.tasks.extend([Task::Text(")"), Task::Item(part), Task::Text("(")]);
            }
            Some(task @ Task::Operand(part, _)) if part.as_symbol().is_some() => {
                printer.perform(task);
                pieces.push(Piece::Atom(take(&mut printer.out)));
            }
            Some(Task::Item(part) | Task::Operand(part, _)) => pieces.push(Piece::Part(part)),
            Some(Task::Text(", ")) => pieces.push(Piece::Comma),
            Some(task @ Task::Infix(_)) => {
                printer.perform(task);
                pieces.push(Piece::Operator(take(&mut printer.out)));
            }
            Some(task) => printer.perform(task),
        }
    }
}

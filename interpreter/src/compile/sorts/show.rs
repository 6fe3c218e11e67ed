//! A sort as it would be written, for a message.

use super::{BUILT_IN, Head, Sort, SortId, Sorts};
use crate::syntax::operator::is_operation;
use crate::term::{Store, Term, sym};

/// How many parts are shown in all. The others become `…`.
const MOST_PARTS: usize = 24;

impl Sorts {
    pub fn show(&self, store: &Store, sort: SortId) -> String {
        self.text(store, sort, &mut { MOST_PARTS })
    }

    /// The sort as a part of quoted code: its text for people, and its number.
    pub fn quoted(&self, store: &mut Store, sort: SortId) -> Term {
        let parts = [store.symbol(&self.show(store, sort)), store.count(sort.0 as usize)];
        store.apply(sym::SORT, &parts)
    }

    fn text(&self, store: &Store, sort: SortId, room: &mut usize) -> String {
        let Sort { head, parts } = &self[sort];
        let mut texts = Vec::new();
        for &part in parts.iter().filter(|&&part| part != SortId::UNREDUCED) {
            let Some(left) = room.checked_sub(1) else {
                texts.push("…".to_owned());
                break;
            };
            *room = left;
            texts.push(self.text(store, part, room));
        }
        let applied = |name: &str, open: char, close: char| match texts.is_empty() {
            true => name.to_owned(),
            false => format!("{name}{open}{}{close}", texts.join(", ")),
        };
        match (head, &texts[..]) {
            (Head::Integer(value), _) => value.to_string(),
            (Head::Tuples, [element]) => format!("({element}, ..)"),
            (Head::Constructor(sym::TUPLE), _) => format!("({})", texts.join(", ")),
            (&Head::Constructor(name), [operand]) if is_operation(store, name, parts.len()) => {
                format!("{}{operand}", store.name(name))
            }
            (&Head::Constructor(name), [left, right]) if is_operation(store, name, parts.len()) => {
                format!("({left} {} {right})", store.name(name))
            }
            (&Head::Constructor(name) | &Head::Parameter(name), _) => applied(store.name(name), '(', ')'),
            (Head::Record(fields), _) => {
                let field = |(index, text): (usize, &String)| {
                    let mark = if fields.optional[index] { "?" } else { "" };
                    format!("{}{mark}: {text}", store.name(fields.names[index]))
                };
                let all = texts.iter().enumerate().map(field).chain(fields.open.then(|| "..".to_owned()));
                format!("{{{}}}", all.collect::<Vec<String>>().join(", "))
            }
            (Head::Arrow | Head::Equations, [parameters @ .., result]) => {
                format!("({}) -> {result}", parameters.join(", "))
            }
            (Head::Union, []) => "_".to_owned(),
            (Head::Union, _) => texts.join(" | "),
            (&Head::Declared(declaration), _) => applied(store.name(self.declarations[declaration].name), '[', ']'),
            _ => applied(BUILT_IN.iter().find(|known| known.1 == *head).map_or("Any", |known| known.0), '[', ']'),
        }
    }
}

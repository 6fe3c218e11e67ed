//! What a traversal remembers, so that it works on a shared subterm once.
//!
//! A result is given again only if nothing had an effect from the start of its computation until now. So remembering
//! changes no meaning, whatever the rules call.

use crate::fault::Outcome;
use crate::machine::{Machine, Primitive};
use crate::term::{Object, Repeats, Table, Term, Visitor};

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("memo::pays", 1, |machine, arguments| Ok(Term::boolean(machine.store.is_repetitive(arguments[0])))),
    Primitive::pure("memo::new", 0, |machine, _| Ok(machine.store.new_object(Memo::default()))),
    Primitive::pure("memo::recall", 2, recall),
    Primitive::pure("memo::remember", 3, remember),
];

#[derive(Default)]
struct Memo {
    /// Nothing is kept until these are many.
    repeats: Repeats,
    /// `Machine::effects` when the table was last empty.
    effects: u64,
    /// A term that is being worked on has `ABSENT`.
    results: Table,
}

impl Object for Memo {
    fn noun(&self) -> &'static str {
        "memo"
    }

    fn bytes(&self) -> usize {
        self.results.bytes()
    }

    fn visit(&mut self, visitor: Visitor) {
        self.results.visit(visitor);
    }

    fn visit_recent(&mut self, visitor: Visitor) {
        self.results.visit_recent(visitor);
    }

    fn settle(&mut self) {
        self.results.settle();
    }
}

/// `recall(memo, t)` is the result for `t`, or else `ABSENT`, and then the work on `t` begins.
fn recall(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    if !arguments[1].is_node() {
        return Ok(Term::ABSENT);
    }
    let (key, effects) = (machine.store.hashed_key(arguments[1]), machine.effects);
    let memo = machine.object_mut::<Memo>(arguments[0], "a memo")?;
    if !memo.repeats.are_many() {
        memo.repeats.visit(|| key.identity);
        return Ok(Term::ABSENT);
    }
    if std::mem::replace(&mut memo.effects, effects) != effects {
        memo.results = Table::default();
    }
    memo.results.insert(key, Term::ABSENT, false);
    Ok(memo.results.get(key).unwrap_or(Term::ABSENT))
}

/// `remember(memo, t, result)` ends the work on `t`, and gives the result.
fn remember(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (key, effects) = (machine.store.hashed_key(arguments[1]), machine.effects);
    let memo = machine.object_mut::<Memo>(arguments[0], "a memo")?;
    if memo.effects == effects && memo.results.get(key) == Some(Term::ABSENT) {
        memo.results.insert(key, arguments[2], true);
    }
    Ok(arguments[2])
}

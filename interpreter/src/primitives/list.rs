//! The list functions that need no call back into the language.

use crate::compile::code::Service;
use crate::fault::Outcome;
use crate::machine::{Machine, Primitive};
use crate::term::Term;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("list::length", 1, length),
    Primitive::pure("list::get", 2, |machine, arguments| Ok(seek(machine, arguments[0], arguments[1], |_| {})?.0)),
    Primitive::pure("list::put", 3, put),
    Primitive::pure("list::reverse", 1, reverse).serves(Service::Reverse),
    Primitive::pure("list::sort", 1, sort),
];

fn length(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (mut rest, mut length) = (arguments[0], 0);
    while let Some((_, tail)) = machine.store.as_cons(rest) {
        (rest, length) = (tail, length + 1);
    }
    if rest == Term::NIL { Ok(machine.store.count(length)) } else { Err(machine.expected("a list", arguments[0])) }
}

/// The element at a position and the list after it. `pass` sees the elements before it.
fn seek(machine: &Machine, list: Term, position: Term, mut pass: impl FnMut(Term)) -> Outcome<(Term, Term)> {
    let (mut rest, mut remaining) = (list, machine.int(position)?);
    while let Some((element, tail)) = machine.store.as_cons(rest).filter(|_| remaining >= 0) {
        if remaining == 0 {
            return Ok((element, tail));
        }
        pass(element);
        (rest, remaining) = (tail, remaining - 1);
    }
    Err(machine.position(position, machine.list(list)?.len()).expect_err("the list is too short"))
}

fn put(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let mut front = Vec::new();
    let (_, rest) = seek(machine, arguments[0], arguments[1], |element| front.push(element))?;
    front.push(arguments[2]);
    Ok(machine.store.prepend(&front, rest))
}

fn reverse(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (mut rest, mut reversed) = (arguments[0], Term::NIL);
    while let Some((element, tail)) = machine.store.as_cons(rest) {
        (rest, reversed) = (tail, machine.store.cons(element, reversed));
    }
    if rest == Term::NIL { Ok(reversed) } else { Err(machine.expected("a list", arguments[0])) }
}

fn sort(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let mut elements = machine.list(arguments[0])?;
    elements.sort_unstable_by(|&left, &right| machine.store.compare(left, right));
    Ok(machine.store.list(&elements))
}

//! Immutable maps.

use crate::compile::code::Service;
use crate::fault::{Fault, Outcome};
use crate::machine::{Machine, Primitive};
use crate::term::Term;

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("map::get", 2, |machine, arguments| Ok(machine.store.option(find(machine, arguments)?)))
        .serves(Service::MapGet),
    Primitive::pure("map::get_or", 3, |machine, arguments| Ok(find(machine, arguments)?.unwrap_or(arguments[2]))),
    Primitive::pure("map::at", 2, at),
    Primitive::pure("map::has", 2, |machine, arguments| Ok(Term::boolean(find(machine, arguments)?.is_some()))),
    Primitive::pure("map::size", 1, size),
    Primitive::pure("map::put", 3, put).serves(Service::MapPut),
    Primitive::pure("map::remove", 2, remove),
    Primitive::pure("map::entries", 1, entries),
    Primitive::pure("map::from_list", 1, from_list).serves(Service::MapOfList),
];

fn find(machine: &Machine, arguments: &[Term]) -> Outcome<Option<Term>> {
    Ok(machine.store.map_get(machine.map(arguments[0])?, arguments[1]))
}

fn at(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let absent = || Fault::mistake(format!("the map has no key `{}`", machine.brief(arguments[1])));
    find(machine, arguments)?.ok_or_else(absent)
}

fn size(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    Ok(machine.store.count(machine.store.map_size(machine.map(arguments[0])?)))
}

fn put(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    Ok(machine.store.map_put_all(machine.map(arguments[0])?, arguments[1..].as_chunks().0))
}

fn remove(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    Ok(machine.store.map_remove(machine.map(arguments[0])?, arguments[1]))
}

fn entries(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let entries = machine.store.map_entries(machine.map(arguments[0])?);
    let pairs: Vec<Term> = entries.into_iter().map(|(key, value)| machine.store.tuple(&[key, value])).collect();
    Ok(machine.store.list(&pairs))
}

fn from_list(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let entry = |pair| machine.store.as_pair(pair).ok_or_else(|| machine.expected("a pair `(key, value)`", pair));
    let entries = machine.list(arguments[0])?.into_iter().map(entry).collect::<Outcome<Vec<_>>>()?;
    Ok(machine.store.map(&entries))
}

//! Immutable sets. An operation on two sets takes time for the smaller one.

use crate::compile::code::Service;
use crate::fault::Outcome;
use crate::machine::{Machine, Primitive};
use crate::term::{Store, Term};

pub const PRIMITIVES: &[Primitive] = &[
    Primitive::pure("set::has", 2, |machine, arguments| {
        Ok(Term::boolean(machine.store.map_get(machine.set(arguments[0])?, arguments[1]).is_some()))
    }),
    Primitive::pure("set::size", 1, |machine, arguments| {
        Ok(machine.store.count(machine.store.map_size(machine.set(arguments[0])?)))
    }),
    Primitive::pure("set::add", 2, |machine, arguments| {
        Ok(machine.store.set_add(machine.set(arguments[0])?, arguments[1]))
    }),
    Primitive::pure("set::remove", 2, |machine, arguments| {
        Ok(machine.store.map_remove(machine.set(arguments[0])?, arguments[1]))
    }),
    Primitive::pure("set::to_list", 1, |machine, arguments| {
        Ok(machine.store.list(&machine.store.map_keys(machine.set(arguments[0])?)))
    }),
    Primitive::pure("set::from_list", 1, |machine, arguments| Ok(machine.store.set(&machine.list(arguments[0])?)))
        .serves(Service::SetOfList),
    Primitive::pure("set::union", 2, union),
    Primitive::pure("set::intersection", 2, intersection),
    Primitive::pure("set::difference", 2, difference),
];

fn smaller_and_larger(machine: &Machine, arguments: &[Term]) -> Outcome<[Term; 2]> {
    let mut sets = [machine.set(arguments[0])?, machine.set(arguments[1])?];
    sets.sort_by_key(|&set| machine.store.map_size(set));
    Ok(sets)
}

/// The elements of `set` that are, or are not, in `other`.
fn select(store: &Store, set: Term, other: Term, present: bool) -> Vec<Term> {
    let elements = store.unordered_entries(set).into_iter().map(|entry| entry.0);
    elements.filter(|&element| store.map_get(other, element).is_some() == present).collect()
}

fn union(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let [smaller, larger] = smaller_and_larger(machine, arguments)?;
    let store = &mut machine.store;
    let mut added = select(store, smaller, larger, false);
    // Each single addition leaves a path of garbage, and nothing is collected here.
    if added.len() * 8 < store.map_size(larger) {
        return Ok(added.into_iter().fold(larger, |set, element| store.set_add(set, element)));
    }
    added.extend(store.unordered_entries(larger).into_iter().map(|entry| entry.0));
    Ok(store.set(&added))
}

fn intersection(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let [smaller, larger] = smaller_and_larger(machine, arguments)?;
    Ok(machine.store.set(&select(&machine.store, smaller, larger, true)))
}

fn difference(machine: &mut Machine, arguments: &[Term]) -> Outcome {
    let (set, other) = (machine.set(arguments[0])?, machine.set(arguments[1])?);
    let store = &mut machine.store;
    if store.map_size(other) * 8 < store.map_size(set) {
        return Ok(select(store, other, set, true)
            .into_iter()
            .fold(set, |set, element| store.map_remove(set, element)));
    }
    Ok(store.set(&select(store, set, other, false)))
}
